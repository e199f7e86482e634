"""A made-up movie of four cells, with one division and one fault of each kind, for the picture of the method."""

import numpy as np

from sctrack.detections import Detections
from sctrack.movie import Movie

SIDE, FRAMES, SHOWN = 240, 14, range(4, 10)
MISSED, CUT, FUSED, DIVIDED, SPECK = SHOWN[1:]
EVENTS = {MISSED: "missed cell", CUT: "cut cell", FUSED: "fused pair", DIVIDED: "division", SPECK: "false speck"}

# Where each cell is in the frame of the fusion, its step per frame, its radius, and the angle of its long axis.
CELLS = {
    "left": ((62, 52), (5, -1), 24, 1.2),
    "right": ((106, 56), (-2, 2), 23, 1.9),
    "loner": ((56, 142), (2, -3), 25, 0.4),
    "mother": ((182, 116), (-1, 2), 29, 1.3),
}
SPECK_PLACE = (120, 160)


def place(name, frame):
    start, step, *_ = CELLS[name]
    apart = {"left": -1, "right": 1}.get(name, 0) * 2.5 * min(abs(frame - FUSED), 3)  # they touch only once
    return np.add(start, np.multiply(step, frame - FUSED) * (0.4, 1)) + np.array([apart, 0])


def blob(centre, radius, angle, lumps):
    y, x = np.mgrid[:SIDE, :SIDE]
    turned = (x - centre[0] + 1j * (y - centre[1])) * np.exp(-1j * angle)
    bumps = sum(size * np.cos(order * np.angle(turned) + order) for order, size in enumerate(lumps, 3))
    return np.hypot(turned.real / 1.12, turned.imag * 1.12) < radius * (1 + bumps)


def faulty_movie(seed):
    rng = np.random.default_rng(seed)
    lumps = {name: rng.normal(0, 0.025, 3) for name in CELLS}
    frames = []
    for frame in range(FRAMES):
        objects = {}
        for name, (_, _, radius, angle) in CELLS.items():
            centre, shape = place(name, frame) + rng.normal(0, 0.7, 2), lumps[name] + rng.normal(0, 0.005, 3)
            if name == "mother" and frame >= DIVIDED:
                age = frame - DIVIDED
                away = (25 + 6 * age**0.5) * np.array([np.cos(angle), np.sin(angle)])
                for side in (-1, 1):
                    objects[side] = blob(centre + side * away, 0.66 * radius + 0.4 * age, angle + 1.5, side * shape)
            else:
                objects[name] = blob(centre, radius, angle + 0.03 * (frame - FUSED), shape)
        mask = np.zeros((SIDE, SIDE), np.uint16)
        for label, pixels in enumerate(_spoilt(objects, frame).values(), 1):
            mask[pixels] = label
        frames.append(Detections.from_mask(frame, mask))
    return Movie(Detections.concatenate(frames), FRAMES, SIDE, SIDE)


def _spoilt(objects, frame):
    if frame == MISSED:
        del objects["right"]
    elif frame == CUT:
        y, x = np.mgrid[:SIDE, :SIDE] - place("loner", frame)[::-1, None, None]
        objects["piece"] = objects["loner"] & (x + 0.4 * y > 2)
    elif frame == FUSED:
        objects["left"] |= objects.pop("right")
    elif frame == SPECK:
        objects["speck"] = blob(SPECK_PLACE, 8, 0, [0.1])
    return objects

"""Films a colony: the true outlines, links and classes."""

from dataclasses import replace

import numpy as np

from sctrack.arrays import Array, spans
from sctrack.detections import Detections
from sctrack.graph import TrackGraph
from sctrack.movie import Movie
from sctrack.simulate.colony import HARMONICS, Colony
from sctrack.simulate.culture import Culture

PHASES = np.array(["G1", "S", "G2", "M"], object)
PHASE_ENDS = [0.6, 0.8]  # of G1 and S, as shares of the cycle
LABEL_BITS = 20
ANGLES = 64


def film(culture: Culture, rng: np.random.Generator) -> TrackGraph:
    colony, frames, parents, count = Colony(culture, rng), [], [], 0
    for frame in colony.frames():
        seen = Detections.from_mask(frame, _draw(colony))
        seen = seen.take(np.flatnonzero(seen.area >= 0.08 * np.pi * culture.radius**2))
        cells, index = colony.cells, seen.label - 1
        phase = np.where(colony.mitotic > 0, 3, np.searchsorted(PHASE_ENDS, cells["age"] / cells["cycle"]))
        glow = np.exp(cells["glow"]) * culture.mitosis.brightness ** np.maximum(colony.mitotic, colony.newborn)
        frames.append(replace(seen, raw_class=PHASES[phase[index]], measurements={"mean_1": 1000 * glow[index]}))
        parents.append(cells["seen_as"][index])
        cells["seen_as"] = -1
        cells["seen_as"][index] = count + np.arange(len(seen))
        count += len(seen)
    parent = np.concatenate(parents)
    movie = Movie(Detections.concatenate(frames), culture.frames, culture.width, culture.height, parent)
    truth = TrackGraph(movie, {"method": "imported"})
    truth.link(parent[parent >= 0], np.flatnonzero(parent >= 0), "imported")
    return truth


def _draw(colony: Colony) -> Array:
    """A label image. Each pixel goes to the cell that it lies deepest in."""
    culture, (axis, lumps) = colony.culture, colony.shapes
    centre = (colony.cells["at"] + colony.stage) * culture.radius

    # How far each outline reaches in each direction: an ellipse, with lumps.
    angle = (np.arange(ANGLES) + 0.5) * 2 * np.pi / ANGLES - np.pi
    turned, ratio = angle - np.angle(axis)[:, None] / 2, np.exp(np.minimum(abs(axis), 2.3))[:, None]
    reach = (colony.radii * culture.radius * culture.reach)[:, None]
    reach = reach / np.sqrt(np.cos(turned) ** 2 / ratio + np.sin(turned) ** 2 * ratio)
    reach *= np.exp((lumps @ np.exp(1j * HARMONICS[:, None] * angle)).real)

    rim = centre[:, None] + reach * np.exp(1j * angle)
    left, right = np.clip([rim.real.min(axis=1), rim.real.max(axis=1) + 2], 0, culture.width).astype(int)
    top, bottom = np.clip([rim.imag.min(axis=1), rim.imag.max(axis=1) + 2], 0, culture.height).astype(int)
    cell, y = spans(top, bottom - top)
    row, x = spans(left[cell], (right - left)[cell])
    cell, y = cell[row], y[row]
    dx, dy = (x - centre.real[cell]).astype(np.float32), (y - centre.imag[cell]).astype(np.float32)
    sector = ((np.arctan2(dy, dx) / (2 * np.pi) + 0.5) * ANGLES).astype(int) % ANGLES
    depth = np.sqrt(dx * dx + dy * dy) / reach.take(cell * ANGLES + sector)
    inside = np.flatnonzero(depth < 1)

    best = np.full(culture.height * culture.width, 1 << 30, np.int32)
    claim = (depth[inside] * 1023).astype(np.int32) << LABEL_BITS | (cell[inside] + 1).astype(np.int32)
    np.minimum.at(best, y[inside] * culture.width + x[inside], claim)
    mask = (best & (1 << LABEL_BITS) - 1).reshape(culture.height, culture.width)
    if culture.seams:
        for here, there in ((mask[1:], mask[:-1]), (mask[:, 1:], mask[:, :-1])):
            here[(here != there) & (there > 0)] = 0
    return mask

"""Movies of perfect discs, which have none of the jitter that a tracker could calibrate itself by."""

import numpy as np

SIDE = 160


def discs(frames, radius=10):
    """Each frame lists (x, y, radius) in cell radii about the centre. Labels are places in that list, from 1."""
    side = SIDE * radius // 10
    y, x = np.ogrid[:side, :side]
    masks = np.zeros((len(frames), side, side), np.uint16)
    for mask, cells in zip(masks, frames, strict=True):
        for label, (cx, cy, size) in enumerate(cells, 1):
            mask[np.hypot(x - side // 2 - cx * radius, y - side // 2 - cy * radius) < size * radius] = label
    return masks


def bystanders(count):
    return [(-5.5, -5.5, 1), (5.5, 5, 1), (-5, 5.5, 1)][:count]

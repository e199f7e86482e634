"""Shares a fused object's pixels out between the cells in it."""

import numpy as np

from sctrack.arrays import Array, group_mean, offsets
from sctrack.detections import Detections
from sctrack.measure.connectivity import first_runs
from sctrack.outlines import Outlines

MOST_PARTS = 4
SETTLING_TURNS = 2
SMALLEST_SHARE = 0.04


def part(cells: Detections, objects: Array, models: Array) -> tuple[Array, Outlines]:
    """Each part's object, as a row of `objects`, and the parts. An object that will not part has none.

    `models` are the cells as they looked in a nearby frame. Each is an ellipse that claims the pixels deepest in it.
    """
    fused, count = cells.outlines.take(objects), len(objects)
    owner, x, y = fused.pixels()
    pixels = np.column_stack([x, y]) - cells.position[objects][owner]
    centre, spread, used = _ellipses(cells, fused, models)
    for _ in range(SETTLING_TURNS + 1):
        claim = _deepest(pixels, owner, centre, spread, used)
        centre = (centre + group_mean(owner * MOST_PARTS + claim, pixels, used.size).reshape(centre.shape)) / 2
    claim = _by_piece(fused, used.sum(axis=1), claim)

    slot = owner * MOST_PARTS + claim
    area = np.bincount(slot, minlength=used.size).reshape(count, MOST_PARTS)
    sound = (~used | (area > SMALLEST_SHARE * area.sum(axis=1, keepdims=True))).all(axis=1)
    made, keep = (used & sound[:, None]).ravel(), sound[owner]
    outlines = Outlines.from_pixels(int(made.sum()), (np.cumsum(made) - 1)[slot[keep]], x[keep], y[keep])
    return np.flatnonzero(made) // MOST_PARTS, outlines


def _ellipses(cells: Detections, fused: Outlines, models: Array) -> tuple[Array, Array, Array]:
    """Centres about the object's own, covariances, and which slots are in use. Lacking models, its two halves."""
    used = (models >= 0) & (cells.outlines.counts[models] > 0)
    area = np.where(used, cells.area[models], 1e-9)[..., None]
    centre = cells.position[models]
    centre = centre - (area * centre).sum(axis=1, keepdims=True) / area.sum(axis=1, keepdims=True)
    spread = cells.outlines.take(models.ravel() % len(cells)).moments()[2].reshape(*models.shape, 3) + np.array(
        [1, 0, 1]
    )

    blind = used.sum(axis=1) < 2
    xx, xy, yy = fused.moments()[2][blind].T
    angle = np.arctan2(2 * xy, xx - yy) / 2
    half = np.sqrt(xx + yy)[:, None] * np.column_stack([np.cos(angle), np.sin(angle)]) * 0.7
    centre[blind, 0], centre[blind, 1], spread[blind], used[blind] = half, -half, [1, 0, 1], np.arange(MOST_PARTS) < 2
    return centre, spread, used


def _deepest(pixels: Array, owner: Array, centre: Array, spread: Array, used: Array) -> Array:
    claim, least = np.zeros(len(owner), np.int64), np.full(len(owner), np.inf)
    for slot in np.flatnonzero(used.any(axis=0)):
        xx, xy, yy = spread[:, slot].T
        a, b, c = (np.array([yy, -2 * xy, xx]) / (xx * yy - xy * xy))[:, owner]
        dx, dy = (pixels - centre[:, slot].take(owner, axis=0)).T
        depth = a * dx * dx + b * dx * dy + c * dy * dy
        deeper = used[:, slot][owner] & (depth < least)
        claim[deeper], least[deeper] = slot, depth[deeper]
    return claim


def _by_piece(fused: Outlines, cells: Array, claim: Array) -> Array:
    """An object that is already in as many sizeable pieces as it has cells parts along them."""
    owner, _, first, stop = fused.unpacked()
    heads, piece = np.unique(first_runs(fused), return_inverse=True)
    whose, area = owner[heads], np.bincount(piece, stop - first)
    sizeable = area > 2 * SMALLEST_SHARE * np.bincount(whose, area)[whose]
    count = np.bincount(whose[sizeable], minlength=len(fused))
    place = np.maximum(np.cumsum(sizeable) - 1 - offsets(count)[whose], 0)
    return np.where(np.repeat((count == cells)[owner], stop - first), np.repeat(place[piece], stop - first), claim)

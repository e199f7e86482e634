"""Runs of pixels to shapely geometries that follow the pixels' edges."""

import numpy as np
import shapely

from sctrack.arrays import Array, follow, offsets, pixel_keys


def trace(count: int, owner: Array, y: Array, first: Array, stop: Array) -> Array:
    """One valid geometry per owner, whose area is its pixel count. Pixel centres are at whole numbers."""
    geometries = np.full(count, shapely.Polygon(), object)
    if not len(owner):
        return geometries
    ring, ring_owner, corners = _rings(owner, y, first, stop)
    polygons = shapely.polygons(shapely.linearrings(corners - 0.5, indices=ring))
    alone = np.bincount(ring_owner)[ring_owner] == 1
    geometries[ring_owner[alone]] = polygons[alone]

    # Holes, pieces, and pixels that touch only by a corner are rare: shapely works those out from the runs.
    starts = offsets(np.bincount(owner, minlength=count))
    for index in np.unique(ring_owner[~alone | ~shapely.is_valid(polygons)]):
        own = slice(starts[index], starts[index + 1])
        boxes = shapely.box(first[own] - 0.5, y[own] - 0.5, stop[own] - 0.5, y[own] + 0.5)
        geometries[index] = shapely.simplify(shapely.union_all(boxes), 0)
    return geometries


def _rings(owner: Array, y: Array, first: Array, stop: Array) -> tuple[Array, Array, Array]:
    """Each corner's ring, each ring's owner, and the corners in walking order.

    The boundary goes up each run's left side and down its right side. Along any line between two rows,
    the ends of those sides pair off from left to right, which says what side comes next.
    """
    sides = 2 * len(owner)
    owner, x = np.tile(owner, 2), np.concatenate([first, stop])
    y_from, y_to = np.concatenate([y + 1, y]), np.concatenate([y, y + 1])
    ends = np.concatenate([pixel_keys(owner, y_from, x), pixel_keys(owner, y_to, x)])
    order = np.argsort(ends, kind="stable")
    leaving, arriving = order[order < sides], order[order >= sides] - sides
    following = np.empty(sides, np.int64)
    following[arriving] = leaving

    lowest, jump = np.arange(sides), following
    while not np.array_equal(lower := np.minimum(lowest, lowest[jump]), lowest):
        lowest, jump = lower, jump[jump]
    _, to_go = follow(np.where(following == lowest, -1, following))
    walk = np.argsort(lowest << 28 | (to_go.max() - to_go))
    walk = walk[x[walk] != x[following[walk]]]  # a side that goes straight on has no corner
    heads, ring = np.unique(lowest[walk], return_inverse=True)
    corners = np.stack([x[walk], y_to[walk], x[following[walk]], y_to[walk]], axis=1).reshape(-1, 2)
    return np.repeat(ring, 2), owner[heads], corners

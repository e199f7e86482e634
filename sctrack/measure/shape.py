"""The shape of every outline, from its runs of pixels."""

import numpy as np

from sctrack.arrays import Array, distinct
from sctrack.measure.connectivity import touching
from sctrack.outlines import Outlines

SHAPES = ("perimeter", "major_axis", "minor_axis", "circularity", "solidity")


def measure_shapes(outlines: Outlines) -> dict[str, Array]:
    """A column for each of SHAPES, in pixels; NaN for a bare point."""
    columns = np.full((len(SHAPES), len(outlines)), np.nan)
    outlined = Outlines(distinct(outlines.starts), outlines.runs)
    columns[:, outlines.counts > 0] = np.hstack(
        [_measure(block) if len(block) else columns[:, :0] for block in outlined.blocks()]
    )
    return dict(zip(SHAPES, columns, strict=True))


def _measure(outlines: Outlines) -> list[Array]:
    area, _, covariance = outlines.moments()
    xx, xy, yy = covariance.T
    middle, spread = (xx + yy) / 2, np.hypot((xx - yy) / 2, xy)
    runs = outlines.unpacked()
    perimeter = _perimeter(area, *runs)
    circularity = np.minimum(4 * np.pi * area / perimeter**2, 1)
    axes = 4 * np.sqrt(middle + spread), 4 * np.sqrt(middle - spread)
    return [perimeter, *axes, circularity, area / _hull_pixels(len(outlines), *runs)]


def _perimeter(area: Array, owner: Array, y: Array, first: Array, stop: Array) -> Array:
    """Crofton's formula: pi/4 times the times that lines in four directions enter the shape, per unit of spacing.

    A line enters at each pixel whose neighbour in that direction is outside.
    """
    upper, lower = touching(owner, y, first, stop)
    whose, left, right, left_below, right_below = owner[upper], first[upper], stop[upper], first[lower], stop[lower]

    def entries(dx: int) -> Array:
        shared = np.minimum(right + dx, right_below) - np.maximum(left + dx, left_below)
        return area - np.bincount(whose, np.maximum(shared, 0), len(area))

    return np.pi / 4 * (np.bincount(owner) + entries(0) + (entries(-1) + entries(1)) / np.sqrt(2))


def _hull_pixels(count: int, owner: Array, y: Array, first: Array, stop: Array) -> Array:
    """The pixels within the convex hull of the pixels' centres, by Pick's theorem: area + boundary / 2 + 1."""
    new_row = np.diff(owner << 17 | y, prepend=-1, append=-1) != 0
    begins, ends = np.flatnonzero(new_row[:-1]), np.flatnonzero(new_row[1:])
    owner, y, left, right = owner[begins], y[begins], first[begins], stop[ends] - 1
    new_owner = np.diff(owner, prepend=-1, append=-1) != 0
    twice = (right - left)[new_owner[:-1]] + (right - left)[new_owner[1:]] + 2.0
    for side in (right, -left):
        whose, row, x = _convex_chain(owner, y, side)
        dx, dy = np.diff(x), np.diff(row)
        twice += np.bincount(whose[1:], ((x[1:] + x[:-1]) * dy + np.gcd(dx, dy)) * (whose[1:] == whose[:-1]), count)
    return twice / 2


def _convex_chain(owner: Array, y: Array, x: Array) -> tuple[Array, Array, Array]:
    """Drop the points that do not bulge towards larger x, until all that are left do."""
    while True:
        dx, dy = x[1:] - x[:-1], y[1:] - y[:-1]
        keep = np.ones(len(x), bool)
        keep[1:-1] = (dx[:-1] * dy[1:] > dx[1:] * dy[:-1]) | (owner[:-2] != owner[2:])
        kept = np.flatnonzero(keep)
        if len(kept) == len(x):
            return owner, y, x
        owner, y, x = owner[kept], y[kept], x[kept]

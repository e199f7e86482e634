"""Outlines as lists of corners, for formats that know no other shape."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np
import polars as pl
import shapely

from sctrack.arrays import Array
from sctrack.outlines import Outlines


@dataclass(frozen=True)
class Rings:
    """The closed boundaries of some outlines: one for each piece, and one for each hole."""

    corners: Array  # rows of (x, y); a ring ends with its first corner again
    ring: Array  # per corner
    owner: Array  # per ring

    @classmethod
    def of(cls, outlines: Outlines) -> "Rings":
        pieces, owner = shapely.get_parts(outlines.polygons(), return_index=True)
        rings, piece = shapely.get_rings(pieces, return_index=True)
        corners, ring = shapely.get_coordinates(rings, return_index=True)
        return cls(corners, ring, owner[piece])


def paths(outlines: Outlines) -> pl.DataFrame:
    """A row per corner, of `owner`, `x` and `y`, making one open path per outline. A bare point has none.

    Holes and further pieces are reached from the first corner and left by the same line, which encloses nothing.
    """
    rings = Rings.of(outlines)
    owner = rings.owner[rings.ring]
    ring_ends = np.flatnonzero(np.diff(rings.ring, append=-1))
    further = ring_ends[np.diff(rings.owner, prepend=-1) == 0]
    order = np.insert(np.arange(len(owner)), further + 1, np.searchsorted(owner, owner[further]))
    order = order[np.diff(owner[order], append=-1) == 0]  # the reader closes the path
    return pl.DataFrame({"owner": owner[order], "x": rings.corners[order, 0], "y": rings.corners[order, 1]})


def corner_lists(outlines: Outlines) -> list[tuple[list[float], list[float]]]:
    """The path of each outline, as its xs and its ys."""
    corners = paths(outlines)
    starts = np.searchsorted(corners["owner"].to_numpy(), np.arange(len(outlines) + 1)).tolist()
    x, y = corners["x"].to_list(), corners["y"].to_list()
    return [(x[start:stop], y[start:stop]) for start, stop in pairwise(starts)]

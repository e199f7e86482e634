"""Which runs of pixels touch. Pixels that meet at a corner are connected."""

import numpy as np

from sctrack.arrays import Array, follow, spans
from sctrack.outlines import Outlines


def touching(owner: Array, y: Array, first: Array, stop: Array) -> tuple[Array, Array]:
    """Every pair of one outline's runs that touch, as (the upper, the lower)."""
    row = owner << 34 | y << 17
    below = row + (1 << 17)
    begin = np.searchsorted(row + stop, below + first)
    return spans(begin, np.searchsorted(row + first, below + stop, "right") - begin)


def pieces(outlines: Outlines) -> Outlines:
    """The connected pieces of each outline in turn, by first pixel."""
    owner, y, first, stop = outlines.unpacked()
    upper, lower = touching(owner, y, first, stop)
    root = np.arange(len(owner))
    while (apart := root[upper] != root[lower]).any():
        upper, lower = upper[apart], lower[apart]
        np.minimum.at(root, np.maximum(root[upper], root[lower]), np.minimum(root[upper], root[lower]))
        root, _ = follow(np.where(root == np.arange(len(root)), -1, root))
    roots, piece = np.unique(root, return_inverse=True)
    order = np.argsort(piece, kind="stable")
    return Outlines.from_runs(len(roots), piece, y[order], first[order], stop[order])

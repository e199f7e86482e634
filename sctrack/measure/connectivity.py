"""Which runs of pixels touch. Pixels that meet at a corner are connected."""

import numpy as np

from sctrack.arrays import Array, follow, pixel_keys, spans
from sctrack.outlines import Outlines


def touching(owner: Array, y: Array, first: Array, stop: Array) -> tuple[Array, Array]:
    """Every pair of one outline's runs that touch, as (the upper, the lower)."""
    row, below = pixel_keys(owner, y, 0), pixel_keys(owner, y + 1, 0)
    begin = np.searchsorted(row + stop, below + first)
    return spans(begin, np.searchsorted(row + first, below + stop, "right") - begin)


def euler_numbers(outlines: Outlines) -> Array:
    """Each outline's pieces less its holes: its runs, less the pairs of runs that touch."""

    def joins(block: Outlines) -> Array:
        runs = block.unpacked()
        return np.bincount(runs[0][touching(*runs)[0]], minlength=len(block))

    return outlines.counts - np.concatenate([joins(block) for block in outlines.blocks()])


def first_runs(outlines: Outlines) -> Array:
    """For each run, the first run of the connected piece that it is in."""
    upper, lower = touching(*outlines.unpacked())
    root = np.arange(len(outlines.runs))
    while (apart := root[upper] != root[lower]).any():
        upper, lower = upper[apart], lower[apart]
        np.minimum.at(root, np.maximum(root[upper], root[lower]), np.minimum(root[upper], root[lower]))
        root, _ = follow(np.where(root == np.arange(len(root)), -1, root))
    return root


def pieces(outlines: Outlines) -> Outlines:
    """The connected pieces of each outline in turn, by first pixel."""
    _, y, first, stop = outlines.unpacked()
    roots, piece = np.unique(first_runs(outlines), return_inverse=True)
    order = np.argsort(piece, kind="stable")
    return Outlines.from_runs(len(roots), piece, y[order], first[order], stop[order])

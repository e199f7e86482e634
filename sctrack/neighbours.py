"""Nearest-neighbour search over a whole movie at once."""

import numpy as np
from pykdtree.kdtree import KDTree
from threadpoolctl import ThreadpoolController

from sctrack.arrays import Array, distinct

FRAME_SPACING = 1e7  # frames lie this far apart along an extra axis, so a search never leaves its frame
_OPENMP = ThreadpoolController().select(user_api="openmp")


class Neighbours:
    def __init__(self, frame: Array, position: Array) -> None:
        self._count = len(frame)
        points = np.column_stack([frame * FRAME_SPACING, position])
        points[:, 1] += np.arange(len(frame)) * 1e-13  # the tree takes quadratic time over points that coincide
        self._tree = KDTree(points) if len(frame) else None

    def nearest(self, frame: Array, position: Array, count: int) -> tuple[Array, Array]:
        """The distances and indices of the nearest points in each given frame; inf and -1 where there are too few."""
        if self._tree is None or not len(frame):
            return np.full((len(frame), count), np.inf), np.full((len(frame), count), -1)
        points = np.column_stack([frame * FRAME_SPACING, position])
        with _OPENMP.limit(limits=1):  # its threads spin while they wait, which stalls a busy machine
            distance, index = self._tree.query(points, count, distance_upper_bound=FRAME_SPACING / 2)
        found = (index < self._count).reshape(-1, count)
        index = index.astype(np.int64).reshape(-1, count)
        return np.where(found, distance.reshape(-1, count), np.inf), np.where(found, index, -1)


def pairs_among(nearest: Array) -> tuple[Array, Array]:
    """Each pair of a point and one of its listed neighbours, once, with the lower index first."""
    own, other = np.repeat(np.arange(len(nearest)), nearest.shape[1]), nearest.ravel()
    some = (other >= 0) & (other != own)
    keys = distinct(np.minimum(own, other)[some] << 32 | np.maximum(own, other)[some])
    return keys >> 32, keys & 0xFFFFFFFF

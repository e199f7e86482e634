"""Index arithmetic that stands in for Python loops over detections."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

type Array = NDArray[Any]


def offsets(counts: Array) -> Array:
    """Where each group starts, then the total: [2, 3] gives [0, 2, 5]."""
    return np.concatenate([[0], np.cumsum(counts, dtype=np.int64)])


def spans(first: Array, counts: Array) -> tuple[Array, Array]:
    """All the ranges first[i] .. first[i] + counts[i], end to end, as (i, value)."""
    owner = np.repeat(np.arange(len(counts)), counts)
    return owner, np.arange(len(owner)) + (first - offsets(counts)[:-1])[owner]


def follow(step: Array) -> tuple[Array, Array]:
    """Follow `step` from every index until it is -1. Gives the last index reached and the steps taken."""
    reached = np.where(step < 0, np.arange(len(step)), step)
    taken = (step >= 0).astype(np.int64)
    while (more := taken[reached]).any():
        taken, reached = taken + more, reached[reached]
    return reached, taken


def nearest_ancestor(parent: Array, eligible: Array) -> Array:
    """Each index's nearest ancestor that is eligible, or -1."""
    reached, _ = follow(np.where(eligible, -1, parent))
    return np.where((parent >= 0) & eligible[reached[parent]], reached[parent], -1)


def texts(count: int, value: str = "") -> Array:
    """A column of text. The empty text means none."""
    column = np.empty(count, object)
    column.fill(value)
    return column


def pixel_keys(group: Array, y: Array, x: Array | int) -> Array:
    """One integer for each pixel, which sorts by group, row and column. Neighbours in a row differ by 1."""
    return np.asarray(group, np.int64) << 34 | np.asarray(y, np.int64) << 17 | x


def from_pixel_keys(keys: Array) -> tuple[Array, Array, Array]:
    return keys >> 34, keys >> 17 & 0x1FFFF, keys & 0x1FFFF


def distinct(values: Array) -> Array:
    """The distinct values in order. For many integers, sorting is several times faster than np.unique's hashing."""
    values = np.sort(values)
    return values[np.diff(values, prepend=values[:1] - 1) != 0]


def length(vectors: Array) -> Array:
    return np.sqrt(np.einsum("...i,...i->...", vectors, vectors))


def group_mean(group: Array, values: Array, count: int, weights: Array | None = None) -> Array:
    """The mean row of `values` in each group; zeros for an empty group."""
    weights = np.ones(len(group)) if weights is None else weights
    sums = np.stack([np.bincount(group, column * weights, count) for column in values.T], axis=1)
    return sums / np.maximum(np.bincount(group, weights, count), 1e-9)[:, None]


def rank_within(group: Array, score: Array) -> Array:
    """Each item's place in its group: 0 for the highest score, and for the earlier of two that tie."""
    order = np.lexsort((-score, group))
    rank = np.empty(len(group), np.int64)
    rank[order] = np.arange(len(group)) - offsets(np.bincount(group))[group[order]]
    return rank


def median(values: Array, otherwise: float) -> float:
    """The lower median, or `otherwise` of nothing."""
    return float(np.partition(values, (len(values) - 1) // 2)[(len(values) - 1) // 2]) if len(values) else otherwise


def group_median(group: Array, values: Array, count: int) -> Array:
    """The median in each group, for groups that are sorted; 0 for an empty one."""
    ends, medians = np.searchsorted(group, np.arange(count + 1)), np.zeros(count)
    for index in np.flatnonzero(np.diff(ends)):
        ordered = np.sort(values[ends[index] : ends[index + 1]])
        medians[index] = (ordered[(len(ordered) - 1) // 2] + ordered[len(ordered) // 2]) / 2
    return medians


class Podium:
    """The `first` and `second` item of each group by a score that is not negative, or -1."""

    def __init__(self, group: Array, score: Array, count: int) -> None:
        self._group = group
        keys = score.astype(np.float32).view(np.int32).astype(np.int64) << 32 | np.arange(1, len(group) + 1)
        self.first = self._top(keys, count)
        keys[self.first[self.first >= 0]] = 0
        self.second = self._top(keys, count)

    def _top(self, keys: Array, count: int) -> Array:
        top = np.zeros(count, np.int64)
        np.maximum.at(top, self._group, keys)
        return (top & 0xFFFFFFFF) - 1

    def other(self) -> Array:
        """For each item, the best of the others in its group, or -1."""
        first = self.first[self._group]
        return np.where(first == np.arange(len(first)), self.second[self._group], first)

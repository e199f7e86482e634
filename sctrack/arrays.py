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


def texts(count: int, value: str = "") -> Array:
    """A column of text. The empty text means none."""
    column = np.empty(count, object)
    column.fill(value)
    return column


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

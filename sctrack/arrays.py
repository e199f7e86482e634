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

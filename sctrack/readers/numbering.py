"""Which frame each file of a series is, from the numbers in its name."""

import logging
import math
import re
from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from sctrack import limits
from sctrack.arrays import Array
from sctrack.errors import DataError

NUMBER = re.compile(r"[0-9]+")
CLOCK = re.compile(r"\d+d_?\d+h\d+m|(19|20)\d\d[-_.]?[01]\d[-_.]?[0-3]\d[-_T ]+[0-2]\d[-_.:h]?[0-5]\d")

log = logging.getLogger(__name__)


def pattern(name: str) -> str:
    """What the names of one series have in common."""
    return NUMBER.sub("*", name)


def in_order(names: Sequence[str]) -> list[int]:
    """The indices that sort names of one pattern by their numbers: t1, t2, t10."""
    return sorted(range(len(names)), key=lambda i: _numbers(names[i]))


def frame_numbers(series: object, names: Sequence[str]) -> list[int]:
    """Each name's frame. The lowest is 0, and a number that is skipped stays a frame."""
    fields = [field for field in zip(*map(_numbers, names), strict=True) if len(set(field)) > 1]
    counters = [field for field in fields if len(set(field)) == len(names)]
    order = in_order(names)
    for a, b in pairwise(order):
        if _numbers(names[a]) == _numbers(names[b]):
            raise DataError(f"{series}: {names[a]} and {names[b]} have the same frame number")
    if len(names) == 1 or (all(map(CLOCK.search, names)) and _one_clock(names)):
        return sorted(range(len(names)), key=order.__getitem__)
    if not counters:
        raise DataError(
            f"{series}: more than one number changes from {names[order[0]]} to {names[order[-1]]}, as with several "
            "positions, slices or channels; give one series at a time (of files, as a pattern in quotes)"
        )
    counter = min(counters, key=lambda field: max(field) - min(field))
    first = min(counter)
    step = math.gcd(*(number - first for number in counter)) if len(names) > 3 else 1
    if step > 1:
        log.warning(f"{series}: the files are numbered in steps of {step}; each step is read as one frame")
    frames = [(number - first) // step for number in counter]
    check_gaps(series, frames)
    if missing := sorted(set(range(max(frames))) - set(frames)):
        listed = ", ".join(str(first + frame * step) for frame in missing[:5]) + ", ..." * (len(missing) > 5)
        log.warning(f"{series}: missing from the series, and kept as an empty frame: number {listed}")
    return frames


def count_within(frame: Array) -> Array:
    """Labels for cells that have none: 1, 2, 3 within each frame, in the order given."""
    order = np.argsort(frame, kind="stable")
    return (np.arange(len(frame)) - np.searchsorted(frame[order], frame[order]) + 1)[np.argsort(order)]


def check_gaps(name: object, frames: Sequence[int]) -> None:
    ordered = sorted(frames)
    for before, after in pairwise(ordered):
        limits.check_count(name, after - before - 1, limits.MOST_MISSING_FRAMES, "missing frames in a row")
    limits.check_count(name, ordered[-1] + 1, limits.MOST_FRAMES, "frames")


def _one_clock(names: Sequence[str]) -> bool:
    """Whether the names differ only in a date and time."""
    return len({re.sub(rf"(?:{CLOCK.pattern})[-_.:\dms]*|(\d+y\d+m)", "", name) for name in names}) == 1


def _numbers(name: str) -> list[int]:
    return [int(digits) for digits in NUMBER.findall(name)]

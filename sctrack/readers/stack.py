"""A movie's pictures, whatever they are kept in, decoded one frame at a time."""

from __future__ import annotations

import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass, replace

import numpy as np

from sctrack import limits
from sctrack.arrays import Array
from sctrack.errors import DataError
from sctrack.progress import progress

MOST_THREADS = 4
PIXELS_AT_ONCE = 40_000_000

type Index = tuple[int | slice, ...]


@dataclass(frozen=True)
class Stack:
    name: str
    frames: int
    channels: tuple[str, ...]
    height: int
    width: int
    frame: Callable[[int], Array | None]  # as (channel, y, x); None for one that is missing from a series
    files: Sequence[object] = ()  # each frame's own file, if it has one
    minutes_per_frame: float | None = None
    microns_per_pixel: float | None = None
    close: Callable[[], None] = lambda: None

    @classmethod
    def of(cls, name: str, shape: Sequence[int], axes: str, take: Callable[[Index], Array]) -> Stack:
        """`axes` has a letter for each axis, as in OME; `take` indexes the data and is only asked for whole frames."""
        time, channel = _time_and_channel(name, shape, axes)
        y, x = axes.index("Y"), axes.index("X")
        frames, channels = (1 if axis is None else shape[axis] for axis in (time, channel))
        limits.check_images(name, frames, channels, shape[y], shape[x])
        kept = [axis for axis in (channel, y, x) if axis is not None]
        order = [sorted(kept).index(axis) for axis in kept]

        def frame(number: int) -> Array:
            index = tuple(slice(None) if a in kept else number if a == time else 0 for a in range(len(shape)))
            return np.asarray(take(index)).transpose(order).reshape(channels, shape[y], shape[x])

        return cls(name, frames, numbered_channels(channels), shape[y], shape[x], frame)

    def with_channel_names(self, names: tuple[str, ...]) -> Stack:
        return replace(self, channels=names) if len(names) == len(self.channels) and all(names) else self

    def name_of(self, number: int) -> str:
        return str(self.files[number]) if self.files else f"{self.name}, frame {number}"

    def map[T](self, work: Callable[[int, Array | None], T], numbers: Sequence[int], what: str) -> Iterable[T]:
        """Decode these frames and work on them, a few at once. Results come in order."""
        return progress(self._in_threads(work, numbers), what, len(numbers))

    def _in_threads[T](self, work: Callable[[int, Array | None], T], numbers: Sequence[int]) -> Iterator[T]:
        fitting = PIXELS_AT_ONCE // (len(self.channels) * self.height * self.width)
        threads = max(1, min(os.cpu_count() or 1, MOST_THREADS, fitting))
        waiting: deque[Future[T]] = deque()
        with ThreadPoolExecutor(threads) as pool:
            for number in numbers:
                waiting.append(pool.submit(lambda n: work(n, self.frame(n)), number))
                if len(waiting) > 2 * threads:
                    yield waiting.popleft().result()
            while waiting:
                yield waiting.popleft().result()


def numbered_channels(count: int) -> tuple[str, ...]:
    return tuple(str(number) for number in range(1, count + 1))


def _time_and_channel(name: str, shape: Sequence[int], axes: str) -> tuple[int | None, int | None]:
    """Programs save frames as slices, channels or colour planes, so a lone axis before y and x is time by any name."""
    if "Y" not in axes or "X" not in axes or 0 in shape:
        raise DataError(f"{name}: an array of shape {tuple(shape)} holds no images")
    others = [axis for axis, letter in enumerate(axes) if letter not in "YX" and shape[axis] > 1]
    if not others:
        return None, None
    if len(others) == 1:
        is_colour = others[0] > axes.index("X") and axes[others[0]] != "T"
        return (None, others[0]) if is_colour else (others[0], None)
    if len(others) == 2:
        for time, channel in (others, others[::-1]):
            if axes[channel] in "CS":
                return time, channel
        if axes[others[1]] == "Q":
            return others[0], others[1]
    raise DataError(f"{name}: this is a 3D movie (axes {axes}, shape {tuple(shape)}), and sctrack tracks in 2D only")


def guess_axes(shape: Sequence[int]) -> str:
    """Axes for an array that names none: y and x come last, but for a short last axis of colours."""
    if len(shape) > 2 and shape[-1] == 1 and (len(shape) > 3 or shape[0] > 1):
        return guess_axes(shape[:-1]) + "Q"
    if len(shape) > 2 and shape[-1] <= 4 and min(shape[-3:-1]) > (4 if len(shape) > 3 else 16):
        return "Q" * (len(shape) - 3) + "YXS"
    return ("Q" * len(shape) + "YX")[-len(shape) :]

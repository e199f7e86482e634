"""Arrays in memory or lazy (dask, zarr), sequences of frames, and .npy files."""

from functools import reduce
from itertools import takewhile
from operator import getitem
from pathlib import Path
from threading import Lock
from typing import Any

import numpy as np

from sctrack.arrays import Array
from sctrack.errors import DataError
from sctrack.readers.failures import reading
from sctrack.readers.stack import Index, Stack, guess_axes


def open_array(array: Any, name: str) -> Stack:
    lock = Lock()  # a caller's own lazy array need not be safe for threads, nor take more than one index at once

    def take(index: Index) -> Array:
        if type(array) is np.ndarray:
            return array[index]
        leading = list(takewhile(lambda item: isinstance(item, int), index))
        with lock:
            return np.array(reduce(getitem, leading, array))[index[len(leading) :]]

    return Stack.of(name, array.shape, guess_axes(array.shape), take)


def open_npy(path: Path) -> Stack:
    """The file is mapped anew for each frame, so that frames already read do not stay in memory."""
    with reading(path, "a numpy array"):
        shape = np.lib.format.open_memmap(path, "r").shape
    return Stack.of(str(path), shape, guess_axes(shape), lambda index: np.lib.format.open_memmap(path, "r")[index])


def holds_objects(path: Path) -> bool:
    """Whether a .npy file is a pickle, as Cellpose's are."""
    with path.open("rb") as file:
        return b"'descr': '|O'" in file.read(64)


def check_sequence(frames: Any, name: str) -> None:
    if not hasattr(frames, "__getitem__") or not hasattr(frames, "__len__"):
        raise DataError(f"{name}: a {type(frames).__name__} is not a path, an array or a sequence of frames")
    if not len(frames):
        raise DataError(f"{name}: there are no frames")

"""Cellpose's NAME_seg.npy: a pickled dict whose `masks` is the label image.

A pickle can name any function to be called. Here none is: the few plain ones are swapped for a class that
only records its arguments, and any other name is refused.
"""

import pickle
from pathlib import Path
from typing import Any

import numpy as np

from sctrack import limits
from sctrack.arrays import Array
from sctrack.errors import DataError
from sctrack.readers.failures import reading
from sctrack.readers.stack import Stack, guess_axes

PLAIN = {
    "numpy": ("_reconstruct", "ndarray", "dtype", "scalar"),
    "builtins": ("set", "frozenset", "complex"),
    "pathlib": ("PosixPath", "WindowsPath"),  # the image's name
}


class Recorded:
    def __init__(self, *arguments: Any) -> None:
        self.arguments = arguments

    def __setstate__(self, state: Any) -> None:
        self.state = state


class Recorder(pickle.Unpickler):
    def find_class(self, module: str, name: str) -> Any:
        if name not in PLAIN.get(module.partition(".")[0], ()):
            raise Forbidden(f"{module}.{name}")
        return lambda *arguments: Recorded(*arguments)


class Forbidden(Exception):
    pass


def open_seg(path: Path) -> Stack:
    limits.check_file(path, limits.LARGEST_PICKLE)
    with reading(path, "a Cellpose _seg.npy file"), path.open("rb") as file:
        np.lib.format.read_magic(file)
        np.lib.format.read_array_header_1_0(file)
        try:
            *_, (saved,) = Recorder(file).load().state
        except Forbidden as asked:
            raise DataError(
                f"{path}: loading this would run {str(asked)!r}; only arrays and plain values are read"
            ) from None
        masks = _array(saved["masks"])
    if masks.ndim == 3 and len(masks) > 1:
        raise DataError(f"{path}: these masks are 3D, of shape {masks.shape}, and sctrack tracks in 2D only")
    return Stack.of(str(path), masks.shape, guess_axes(masks.shape), masks.__getitem__)


def _array(recorded: Recorded) -> Array:
    """As ndarray.__setstate__ would make it. frombuffer refuses arrays of objects."""
    _, shape, dtype, column_major, data = recorded.state
    return np.frombuffer(data, dtype.state[1] + dtype.arguments[0]).reshape(shape, order="F" if column_major else "C")

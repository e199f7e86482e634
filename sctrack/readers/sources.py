"""Opens pictures from wherever they are: an array, a file, a folder or a glob pattern."""

import os
from collections.abc import Callable, Iterable
from pathlib import Path
from threading import Lock
from typing import Any

import numpy as np

from sctrack.errors import DataError
from sctrack.readers.array import check_sequence, holds_objects, open_array, open_npy
from sctrack.readers.folder import Series, files_in, image_files, mask_files
from sctrack.readers.ome_zarr import labels_in, open_zarr
from sctrack.readers.series import join, side_by_side
from sctrack.readers.stack import Stack


def open_masks(source: Any) -> Stack:
    if (path := as_path(source)) and _is_zarr(path):
        source = labels_in(path)
    return _open(source, "the masks", mask_files)


def open_images(source: Any) -> Stack:
    return _open(source, "the images", image_files)


def as_path(source: Any) -> Path | None:
    return Path(source).expanduser() if isinstance(source, str | os.PathLike) else None


def _open(source: Any, name: str, choose: Callable[[object, Iterable[Path]], list[Series]]) -> Stack:
    if (path := as_path(source)) is None:
        return open_array(source, name) if hasattr(source, "shape") else _open_sequence(source, name)
    if _is_zarr(path):
        return open_zarr(path)
    if path.is_file():
        return _open_file(path)
    found = files_in(path)
    if not found and not path.is_dir():
        raise DataError(f"{path}: there is no such file or folder")
    channels = [_open_series(path, files) for files in choose(path, found)]
    return channels[0] if len(channels) == 1 else side_by_side(channels)


def _open_series(path: Path, files: Series) -> Stack:
    if len(files) == 1 and files[0]:
        return _open_file(files[0])
    return join(str(path), len(files), lambda number: _open_file(file) if (file := files[number]) else None, files)


def _is_zarr(path: Path) -> bool:
    return any((path / name).is_file() for name in ("zarr.json", ".zgroup", ".zarray"))


def _open_sequence(frames: Any, name: str) -> Stack:
    check_sequence(frames, name)
    lock = Lock()  # a caller's own lazy sequence need not be safe for threads

    def open_frame(number: int) -> Stack:
        with lock:
            frame = frames[number]
            path = as_path(frame)
            return _open_file(path) if path else open_array(np.array(frame), f"{name}, frame {number}")

    return join(name, len(frames), open_frame)


def _open_file(path: Path) -> Stack:
    match path.suffix.lower():
        case ".tif" | ".tiff" | ".btf" | ".tf8":
            from sctrack.readers.tiff import open_tiff

            return open_tiff(path)
        case ".png" | ".jpg" | ".jpeg":
            from sctrack.readers.picture import open_picture

            return open_picture(path)
        case ".npy" if holds_objects(path):
            from sctrack.readers.cellpose import open_seg

            return open_seg(path)
        case ".npy":
            return open_npy(path)
    raise DataError(f"{path}: sctrack does not read this kind of file; save it as TIFF")

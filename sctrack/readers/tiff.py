"""TIFF files: plain, BigTIFF, ImageJ and OME."""

import math
import struct
from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
from tifffile import TiffFile

from sctrack import limits
from sctrack.arrays import Array
from sctrack.errors import DataError
from sctrack.readers.failures import reading
from sctrack.readers.stack import Index, Stack, guess_axes
from sctrack.readers.tiff_metadata import described


def open_tiff(path: Path) -> Stack:
    with reading(path, "TIFF"), ExitStack() as on_failure:
        tiff = on_failure.enter_context(TiffFile(path, _multifile=False))
        tiff.filehandle.set_lock(True)
        _check_whole(path, tiff)
        shape, axes, page = _pages(path, tiff)
        take = _indexer(path, shape, tiff.pages.first.size, page)
        stack = described(Stack.of(str(path), shape, axes, take), tiff)
        return replace(stack, close=on_failure.pop_all().close)


def _check_whole(path: Path, tiff: TiffFile) -> None:
    """tifffile reads what is left of a cut file. A whole one ends with no next page, and has its description."""

    def number_at(offset: int, format: str) -> int:
        tiff.filehandle.seek(offset)
        return struct.unpack(format, tiff.filehandle.read(struct.calcsize(format)))[0]

    first = tiff.pages.first
    limits.check_images(path, 1, 1, first.imagelength, first.imagewidth)
    if number_at(tiff.pages.next_page_offset or 0, tiff.tiff.offsetformat):
        raise _cut_short(path)
    if number_at(first.offset, tiff.tiff.tagnoformat) > len(first.tags) and not first.description:
        raise _cut_short(path)


def _cut_short(path: Path) -> DataError:
    return DataError(f"{path}: this TIFF is cut short; copy or save it again")


def _pages(path: Path, tiff: TiffFile) -> tuple[tuple[int, ...], str, Callable[[int], Array]]:
    """The shape and axes of the whole, and a function that decodes one page of it."""
    first, handle = tiff.pages.first, tiff.filehandle
    declared = (tiff.imagej_metadata or {}).get("images", 1)
    most_pages = limits.MOST_FRAMES * (limits.MOST_CHANNELS if first.description else 1)
    limits.check_count(path, max(declared, len(tiff.pages)), most_pages, "pages")

    def decode(pages: Any, number: int) -> Array:
        with handle.lock:
            page = pages[number]
        if page is None or max(map(sum, zip(page.dataoffsets, page.databytecounts, strict=True))) > handle.size:
            raise _cut_short(path)
        return page.asarray(maxworkers=1)

    if len(tiff.pages) == 1 and declared == 1 and "truncated" not in first.description:
        return first.shape, first.axes, lambda number: decode([first], number)
    if tiff.is_ome and len(tiff.series) > 1:
        raise DataError(f"{path}: this file holds {len(tiff.series)} movies; save each position as a file of its own")
    series = tiff.series[0]
    if len(tiff.series) > 1:  # saved a frame at a time
        pages = [tiff.pages.get(number) for number in range(len(tiff.pages))]
        if sizes := {page.shape for page in pages} - {first.shape}:
            raise DataError(f"{path}: the frames are of different sizes, {first.shape} and {sizes.pop()}")
        shape = series.shape if {s.shape for s in tiff.series} == {series.shape} else first.shape
        count = len(pages) * math.prod(first.shape) // math.prod(shape)
        return (count, *shape), "T" + (series.axes if shape == series.shape else first.axes), lambda n: decode(pages, n)
    if series.size < declared * first.size:
        raise _cut_short(path)
    axes = guess_axes(series.shape) if series.kind == "shaped" and series.axes[0] == "Q" else series.axes
    if series.is_truncated:  # ImageJ saves a stack of over 4 GB as one page followed by bare pixels
        dtype, start = series.dtype.newbyteorder(tiff.byteorder), series.dataoffset or 0
        return series.shape, axes, lambda n: np.fromfile(path, dtype, first.size, offset=start + n * first.nbytes)
    return series.shape, axes, lambda number: decode(series, number)


def _indexer(
    path: Path, shape: tuple[int, ...], page_size: int, page: Callable[[int], Array]
) -> Callable[[Index], Array]:
    """Indexes an array whose last axes lie within pages, decoding only the pages that are needed."""
    split = next(axis for axis in range(len(shape) + 1) if math.prod(shape[axis:]) == page_size)
    limits.check_count(path, math.prod(shape[:split]), limits.MOST_FRAMES * limits.MOST_CHANNELS, "pages")
    all_numbers = np.arange(math.prod(shape[:split])).reshape(shape[:split])

    def take(index: Index) -> Array:
        numbers = np.asarray(all_numbers[index[:split]])
        with reading(path, "TIFF"):
            parts = [page(number).reshape(shape[split:])[index[split:]] for number in numbers.ravel().tolist()]
        return np.stack(parts).reshape(numbers.shape + parts[0].shape) if numbers.ndim else parts[0]

    return take

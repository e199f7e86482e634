"""Label images to detections."""

import logging
from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from sctrack import limits
from sctrack.arrays import Array
from sctrack.detections import Detections
from sctrack.errors import DataError
from sctrack.measure.connectivity import pieces
from sctrack.movie import Movie
from sctrack.outlines import Outlines
from sctrack.readers.labels import as_labels, check_objects, check_values
from sctrack.readers.numbering import count_within
from sctrack.readers.stack import Stack

BINARY_VALUES = {1, 255, 65_535}
MOST_PIECES_OF_ONE_CELL = 3  # on average; any other lone value in more pieces than this is binary too

log = logging.getLogger(__name__)


def read_masks(stack: Stack, frames: int | None = None) -> Movie:
    """A movie in which every object has one and the same value is binary: its connected components are the cells."""
    movie = read_labels(stack, frames)
    found = movie.detections
    if not len(found) or np.ptp(found.label):
        return movie
    parts = (
        Detections.from_outlines(frame, 0, pieces(found.outlines.take(np.array([index]))))
        for index, frame in enumerate(found.frame.tolist())
    )
    cells = _gathered(stack.name, parts)
    if len(cells) <= len(found) * (1 if found.label[0] in BINARY_VALUES else MOST_PIECES_OF_ONE_CELL):
        return movie
    log.warning(f"{stack.name}: the mask is binary, so each connected region is read as one cell")
    return replace(movie, detections=replace(cells, label=count_within(cells.frame)))


def read_labels(stack: Stack, frames: int | None = None) -> Movie:
    if (planes := len(stack.channels)) > 1:
        raise DataError(
            f"{stack.name}: a mask has one plane a frame, and this has {planes}: "
            "it is an RGB rendering, a raw image with channels, or a 3D movie (sctrack tracks in 2D only)"
        )

    def detect(number: int, picture: Array | None) -> Detections:
        if picture is None:
            return Detections.from_outlines(number, 0, Outlines.none(0))
        name = stack.name_of(number)
        mask = as_labels(name, picture[0])
        labels, outlines = Outlines.from_mask(mask)
        check_values(name, labels)
        found = Detections.from_outlines(number, labels.astype(np.int64), outlines)
        check_objects(name, mask, outlines, found.area)
        return found

    numbers = range(stack.frames)[:frames]
    return Movie(
        _gathered(stack.name, stack.map(detect, numbers, "reading")),
        len(numbers),
        stack.width,
        stack.height,
        minutes_per_frame=stack.minutes_per_frame,
        microns_per_pixel=stack.microns_per_pixel,
    )


def _gathered(name: str, frames: Iterable[Detections]) -> Detections:
    parts, count, runs = [], 0, 0
    for part in frames:
        parts.append(part)
        count, runs = count + len(part), runs + len(part.outlines.runs)
        limits.check_count(name, len(part), limits.MOST_DETECTIONS_IN_A_FRAME, "objects in a frame")
        limits.check_count(name, count, limits.MOST_DETECTIONS, "objects")
        limits.check_count(name, runs, limits.MOST_RUNS, "runs of pixels")
    return Detections.concatenate(parts)

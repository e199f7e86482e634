"""Label images to detections."""

import logging
from dataclasses import replace

import numpy as np

from sctrack import limits
from sctrack.arrays import Array
from sctrack.detections import Detections
from sctrack.errors import DataError
from sctrack.movie import Movie
from sctrack.outlines import Outlines
from sctrack.readers.labels import as_labels, check_objects, check_values, pieces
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

    def painted(number: int) -> Array:
        outline = found.outlines.take(np.arange(*np.searchsorted(found.frame, [number, number + 1])))
        return pieces(outline.paint(np.ones(1, np.uint8), np.zeros((stack.height, stack.width), np.uint8)))[None]

    cells = read_labels(replace(stack, frame=painted), frames).detections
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
        limits.check_count(name, len(labels), limits.MOST_DETECTIONS_IN_A_FRAME, "objects in a frame")
        found = Detections.from_outlines(number, labels.astype(np.int64), outlines)
        check_objects(name, mask, outlines, found.area)
        return found

    parts, count, runs = [], 0, 0
    for part in stack.map(detect, range(stack.frames)[:frames], "reading"):
        parts.append(part)
        count, runs = count + len(part), runs + len(part.outlines.runs)
        limits.check_count(stack.name, count, limits.MOST_DETECTIONS, "objects")
        limits.check_count(stack.name, runs, limits.MOST_RUNS, "runs of pixels")
    return Movie(
        Detections.concatenate(parts),
        len(parts),
        stack.width,
        stack.height,
        minutes_per_frame=stack.minutes_per_frame,
        microns_per_pixel=stack.microns_per_pixel,
    )

"""Cells as a tracker's file lists them: each with a position, and perhaps a size, an outline, a label and a class."""

from dataclasses import replace

import numpy as np

from sctrack.arrays import Array
from sctrack.detections import Detections
from sctrack.errors import DataError
from sctrack.outlines import Outlines
from sctrack.readers.numbering import count_within
from sctrack.readers.polygons import drawn_detections, polygons_of


def listed_cells(
    name: object, frame: Array, position: Array, area: Array, label: Array, classes: Array, rings: list[Array]
) -> Detections:
    """Numbers are NaN where the file has none. `rings` are outlines relative to the positions, or an empty list."""
    if not _whole(frame).all():
        raise DataError(f"{name}: a cell's frame must be a whole number from 0, not {frame[~_whole(frame)][0]:g}")
    frame = frame.astype(np.int64)
    label = np.where(_whole(label), label, count_within(frame)).astype(np.int64)
    found = Detections(frame, label, position, np.where(area > 0, area, np.nan), classes, Outlines.none(len(frame)))
    if not any(len(ring) for ring in rings):
        return found
    polygons = polygons_of(name, [ring + centre for ring, centre in zip(rings, position, strict=True)])
    drawn = drawn_detections(name, frame, label, polygons)
    return replace(found, outlines=drawn.outlines, area=np.where(np.isnan(drawn.area), found.area, drawn.area))


def _whole(numbers: Array) -> Array:
    return (numbers >= 0) & (numbers < 2**53) & (numbers == np.floor(numbers))

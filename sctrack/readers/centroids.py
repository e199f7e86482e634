"""A table of cells as points: frame, x and y, and perhaps area, class and label."""

import logging
from pathlib import Path

import numpy as np

from sctrack.detections import Detections
from sctrack.errors import DataError
from sctrack.movie import Movie
from sctrack.outlines import Outlines
from sctrack.readers.numbering import count_within
from sctrack.readers.table import read_table
from sctrack.readers.unframed import check_flat, listed_movie

log = logging.getLogger(__name__)


def read_centroids(path: Path) -> Movie:
    table = read_table(path, ("frame", "x", "y"), ("z", "area", "class", "label"))
    frame = table.whole_numbers("frame")
    if "z" in table:
        check_flat(path, table.optional_numbers("z"))
    area = table.optional_numbers("area") if "area" in table else np.full(len(frame), np.nan)
    if (area <= 0).any():
        raise DataError(f"{path}, line {table.cells['line'][int(np.argmax(area <= 0))]}: area must be above 0")
    labelled = "label" in table and table.cells["label"].str.contains(r"^\d+([.,]0*)?$").all()
    label = table.whole_numbers("label") if labelled else count_within(frame)
    position = np.stack([table.numbers("x"), table.numbers("y")], axis=1)
    first = int(len(frame) and frame.min() == 1)
    movie = listed_movie(
        path, Detections(frame - first, label, position, area, table.text("class"), Outlines.none(len(frame)))
    )
    if first:
        log.warning(f"{path}: the table starts at frame 1, which is read as the first frame, 0")
    return movie

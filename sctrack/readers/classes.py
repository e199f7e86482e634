"""Adds classes to detections, from a table of frame, label and class."""

import logging
from dataclasses import replace
from pathlib import Path

import numpy as np
import polars as pl

from sctrack.errors import DataError
from sctrack.movie import Movie
from sctrack.readers.table import read_table

log = logging.getLogger(__name__)


def with_classes(movie: Movie, path: Path) -> Movie:
    table, found = read_table(path, ("frame", "label", "class")), movie.detections
    table = replace(table, cells=table.cells.filter(pl.col("class") != "", pl.col("label") != ""))
    keys = ["frame", "label"]
    rows = table.cells.with_columns(pl.Series(key, table.whole_numbers(key)) for key in keys)
    rows = rows.with_row_index("row").unique([*keys, "class"], keep="first", maintain_order=True)
    if len(clash := rows.filter(~pl.struct(keys).is_first_distinct())):
        line, frame, label = clash.select("line", *keys).row(0)
        raise DataError(f"{path}, line {line}: label {label} of frame {frame} already has another class")

    cells = pl.DataFrame({"id": np.arange(len(found)), "frame": found.frame, "label": found.label})
    matches, shifted = rows.join(cells, keys), rows.with_columns(pl.col("frame") - 1).join(cells, keys)
    unmatched = len(rows) - matches["row"].n_unique()
    if unmatched and shifted["row"].n_unique() == len(rows) and rows["frame"].min() == 1:
        log.warning(f"{path}: the frames count from 1, so frame 1 is read as the first frame, 0")
        matches = shifted
    elif not len(matches):
        raise DataError(f"{path}: no row matches a detection by its frame (counted from 0) and label")
    elif unmatched and rows["frame"].min() == 1 and rows["frame"].max() == movie.frames:
        raise DataError(f"{path}: the frames run from 1 to {movie.frames}, but must count from 0")
    elif unmatched:
        log.warning(f"{path}: {unmatched:,} of {len(rows):,} rows match no detection")
    classes = found.raw_class.copy()
    classes[matches["id"].to_numpy()] = table.text("class")[matches["row"].to_numpy()]
    return replace(movie, detections=replace(found, raw_class=classes))

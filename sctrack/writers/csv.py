"""A row for each detection in a track."""

from pathlib import Path

import polars as pl

from sctrack.experiment import Experiment
from sctrack.writers.rows import detection_rows, write_csv


def write(experiment: Experiment, path: Path) -> None:
    rows = detection_rows(experiment)
    if (rows["area"] % 1 == 0).all():  # pixel counts
        rows = rows.cast({"area": pl.Int64})
    write_csv(rows, path)

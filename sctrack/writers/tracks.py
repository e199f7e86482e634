"""A row for each track."""

from pathlib import Path

import polars as pl

from sctrack.experiment import Experiment
from sctrack.writers.rows import detection_rows, write_csv


def write(experiment: Experiment, path: Path) -> None:
    step = (pl.col("x").diff() ** 2 + pl.col("y").diff() ** 2).sqrt()
    summary = (
        detection_rows(experiment)
        .group_by("track")
        .agg(detections=pl.len(), filled=pl.sum("filled"), mean_area=pl.mean("area"), path_length=step.sum())
    )
    table = experiment.tables.tracks().join(summary, on="track", maintain_order="left")
    write_csv(table.select(pl.lit(experiment.info.name).alias("experiment"), pl.all()), path)

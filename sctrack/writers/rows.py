"""The table of tracked detections that several formats write."""

from pathlib import Path

import polars as pl

from sctrack.experiment import Experiment
from sctrack.spreadsheet import as_text


def detection_rows(experiment: Experiment) -> pl.DataFrame:
    """A row for each detection in a track, by track and frame. The confidence is that of the link leading to it."""
    graph = experiment.graph
    table = experiment.tables.detections().drop("id", "rejected", "reason")
    rows = table.select(
        pl.lit(experiment.info.name).alias("experiment"),
        pl.exclude("origin"),
        "origin",
        pl.Series("confidence", graph.confidence, nan_to_null=True),
    )
    return rows[graph.tracks.members]


def write_csv(table: pl.DataFrame, path: Path) -> None:
    """Text that a spreadsheet would run, in a cell or a heading, is marked as text."""
    for column in table.select(pl.col(pl.String)):
        if marked := {text: as_text(text) for text in column.unique().drop_nulls() if as_text(text) != text}:
            table = table.with_columns(column.replace(marked))
    with path.open("wb") as file:
        table.rename(as_text).write_csv(file)

"""The tables of tracked detections and their links that several formats write."""

import re
from collections.abc import Iterable
from pathlib import Path

import polars as pl

from sctrack.experiment import Experiment
from sctrack.spreadsheet import as_text


def detection_rows(experiment: Experiment) -> pl.DataFrame:
    """A row for each detection in a track, by track and frame. The confidence is that of the link leading to it."""
    graph = experiment.graph
    rows = experiment.tables.detections().select(
        pl.lit(experiment.info.name).alias("experiment"),
        pl.exclude("id", "rejected", "reason", "origin"),
        "origin",
        pl.Series("confidence", graph.confidence, nan_to_null=True),
    )
    return rows[graph.tracks.members]


def node_rows(experiment: Experiment) -> pl.DataFrame:
    """A row for each detection in a track, by frame, with its id."""
    table = experiment.tables.detections()
    return table.filter(~pl.col("rejected")).drop("rejected", "reason").sort("frame", "id")


def plain_names(names: Iterable[str], taken: Iterable[str]) -> dict[str, str]:
    """For each measurement, a name of its own that can be an XML attribute or a folder on any disk."""
    used, plain = {name.lower() for name in taken}, {}
    for name in names:
        new = re.sub(r"\W|^(?=\d)", "_", name, flags=re.ASCII)
        while new.lower() in used:
            new += "_"
        used.add(new.lower())
        plain[name] = new
    return plain


def write_csv(table: pl.DataFrame, path: Path) -> None:
    """Text that a spreadsheet would run, in a cell or a heading, is marked as text."""
    for column in table.select(pl.col(pl.String)):
        if marked := {text: as_text(text) for text in column.unique().drop_nulls() if as_text(text) != text}:
            table = table.with_columns(column.replace(marked))
    with path.open("wb") as file:
        table.rename(as_text).write_csv(file)

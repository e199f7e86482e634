"""The Graph Exchange File Format. Positions are in pixels and frames; the axes carry the calibration."""

from pathlib import Path
from typing import Any

import numpy as np
import polars as pl
from geff import GeffMetadata
from geff.core_io import write_arrays
from geff_spec import Axis, DisplayHint

from sctrack.experiment import Experiment
from sctrack.writers.rows import node_rows, plain_names


def write(experiment: Experiment, path: Path) -> None:
    info, movie, measured = experiment.info, experiment.movie, experiment.graph.detections.measurements
    nodes, links = node_rows(experiment), experiment.tables.links()
    own = [name for name in nodes.columns if name not in measured]
    nodes = nodes.rename({"frame": "t"} | plain_names(measured, [*own, "t"]))
    metadata = GeffMetadata(
        directed=True,
        axes=[
            _axis("t", "time", "frame", info.minutes_per_frame, "minute"),
            _axis("y", "space", "pixel", info.microns_per_pixel, "micrometer"),
            _axis("x", "space", "pixel", info.microns_per_pixel, "micrometer"),
        ],
        display_hints=DisplayHint(display_horizontal="x", display_vertical="y", display_time="t"),
        track_node_props={"tracklet": "track", "lineage": "lineage"},
        node_props_metadata={},
        edge_props_metadata={},
        extra={"sctrack": {"name": info.name, "frames": movie.frames, "width": movie.width, "height": movie.height}},
    )
    path.rmdir()  # geff takes an empty folder for a graph that it must not overwrite
    write_arrays(
        path,
        nodes["id"].to_numpy().astype(np.uint64),
        _properties(nodes.drop("id")),
        links.select("source", "target").to_numpy(order="c").astype(np.uint64),
        _properties(links.drop("source", "target")),
        metadata,
    )


def _axis(name: str, kind: Any, unit: str, scale: float | None, scaled_unit: str) -> Axis:
    return Axis(name=name, type=kind, unit=unit, scale=scale, scaled_unit=scaled_unit if scale else None)


def _properties(table: pl.DataFrame) -> dict[str, Any]:
    """Each column that holds anything, as its values and where they are missing."""
    properties = {}
    for column in table:
        if column.has_nulls() and column.null_count() == len(column):
            continue
        is_text = column.dtype == pl.String
        values = (
            column.fill_null("").to_numpy().astype(str) if is_text else column.fill_null(strategy="zero").to_numpy()
        )
        properties[column.name] = {
            "values": values,
            "missing": column.is_null().to_numpy() if column.has_nulls() else None,
        }
    return properties

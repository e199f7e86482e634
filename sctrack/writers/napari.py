"""napari's tracks layer, in frames and pixels, so that it lies over the images."""

from pathlib import Path
from typing import Any

import numpy as np
import polars as pl

from sctrack.experiment import Experiment
from sctrack.graph import TrackGraph
from sctrack.writers import as_experiment
from sctrack.writers.rows import detection_rows, plain_names


def tracks_layer(tracked: Experiment | TrackGraph) -> dict[str, Any]:
    """The arguments for `viewer.add_tracks(**layer)`. A class is a number, an index into the metadata's classes."""
    experiment = as_experiment(tracked)
    rows, measured = detection_rows(experiment), experiment.graph.detections.measurements
    classes = ["", *rows["class"].drop_nulls().unique().sort()]
    # napari cannot colour by NaN, so a gap takes the value before it, and a column that still has any is left out.
    features = rows.select(
        "lineage",
        "generation",
        pl.col("filled").cast(pl.Int64),
        pl.col("class").fill_null("").cast(pl.Enum(classes)).to_physical().cast(pl.Int64),
        pl.selectors.by_name("area", *measured).forward_fill().backward_fill().over("track"),
    )
    mothers = experiment.graph.tracks.parent.tolist()
    return {
        "data": rows.select("track", "frame", "y", "x").cast(pl.Float64).to_numpy(order="c"),
        "graph": {track: [mother] for track, mother in enumerate(mothers, 1) if mother},
        "features": {column.name: column.to_numpy() for column in features if not column.has_nulls()},
        "name": experiment.info.name,
        "metadata": {"classes": classes},
    }


def write(experiment: Experiment, path: Path) -> None:
    layer = tracks_layer(experiment)
    arrays = {
        "data": layer["data"],
        "graph": np.array([(track, *mother) for track, mother in layer["graph"].items()], np.int64).reshape(-1, 2),
        "classes": np.array(layer["metadata"]["classes"]),
    }
    names = plain_names(layer["features"], [*arrays, "file", "allow_pickle"])
    with path.open("wb") as file:
        np.savez(file, **arrays, **{names[name]: values for name, values in layer["features"].items()})

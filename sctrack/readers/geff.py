"""The Graph Exchange File Format: nodes with a time and a position, and the edges between them."""

import logging
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from sctrack import limits
from sctrack.arrays import Array, texts
from sctrack.errors import DataError
from sctrack.movie import Movie
from sctrack.readers import units
from sctrack.readers.cells import listed_cells
from sctrack.readers.failures import needing, reading
from sctrack.readers.links import parents, rows_of
from sctrack.readers.unframed import check_flat, listed_movie

TRACKMATE_OUTLINE = "roi_coords"  # geff's converter does not declare it as the polygon
WANTED = ("frame", "area", "label", "seg_id", "class", TRACKMATE_OUTLINE)


def read_geff(path: Path) -> Movie:
    with needing("geff", path):
        from geff import GeffReader

    with reading(path, "GEFF"):
        reader = GeffReader(path)
        limits.check_count(path, reader.nodes.shape[0], limits.MOST_DETECTIONS, "objects")
        limits.check_count(path, reader.edges.shape[0], 2 * limits.MOST_DETECTIONS, "links")
        metadata = reader.metadata
        named = [axis.name for axis in metadata.axes or ()] + [metadata.sphere, metadata.polygon]
        reader.read_node_props([name for name in reader.node_prop_names if name in named or name.lower() in WANTED])
        return _movie(path, reader.build())


def _movie(path: Path, graph: Any) -> Movie:
    metadata, count = graph["metadata"], len(graph["node_ids"])
    properties = {name.lower(): values for name, values in graph["node_props"].items()}

    def column(name: str | None, absent: Any = np.nan) -> Array:
        if name is None or name.lower() not in properties:
            return np.full(count, absent)
        values, missing = (properties[name.lower()][key] for key in ("values", "missing"))
        return values if missing is None else np.where(missing, absent, values)

    time, space, x, y = _axes(path, metadata)
    for axis in space:
        if axis not in (x, y):
            check_flat(path, column(axis.name))
    frame, interval = _frames(path, column(time.name), column("frame"), units.minutes(1, time.unit) is not None)
    position = np.stack([column(x.name), column(y.name)], axis=1).astype(float)
    area = column("area") if "area" in properties else np.pi * column(metadata.sphere) ** 2.0
    classes = texts(count)
    classes[:] = [str(name) for name in column("class", "").tolist()]
    no_ring, xy = np.zeros((0, 2)), [space.index(x), space.index(y)]
    rings = [
        no_ring if ring is None or not ring.size else ring[:, xy]
        for ring in column(metadata.polygon or TRACKMATE_OUTLINE, None)
    ]
    label = column("label" if "label" in properties else "seg_id")
    found = listed_cells(path, frame, position, area, label, classes, rings)
    parent = parents(path, found.frame, rows_of(path, graph["node_ids"], graph["edge_ids"]))
    if units.microns(1, x.unit):
        logging.getLogger(__name__).warning(f"{path}: no pixel size is stated, so one {x.unit} is read as one pixel")
    ours = metadata.extra.get("sctrack", {})
    frames, width, height = (int(ours.get(key, 0)) for key in ("frames", "width", "height"))
    return replace(
        listed_movie(path, found, parent, (frames, width, height)),
        minutes_per_frame=units.minutes(interval * (time.scale or 1), time.scaled_unit or time.unit),
        microns_per_pixel=units.microns(x.scale or 1, x.scaled_unit or x.unit),
    )


def _axes(path: Path, metadata: Any) -> tuple[Any, list[Any], Any, Any]:
    """The time axis, all those of space, x and y. Where nothing else tells, the last two are y and x."""
    axes, hints = metadata.axes or [], metadata.display_hints
    times = [axis for axis in axes if axis.type == "time" or (not axis.type and axis.name.lower() in ("t", "time"))]
    space = [axis for axis in axes if axis.type in ("space", None) and axis not in times]
    if len(times) != 1 or len(space) < 2:
        raise DataError(f"{path}: this graph needs one axis of time and two of space")
    by_name = {axis.name: axis for axis in space}
    by_letter = {axis.name.lower().removeprefix("position_"): axis for axis in space}
    if "x" in by_letter and "y" in by_letter:
        return times[0], space, by_letter["x"], by_letter["y"]
    if hints:
        return times[0], space, by_name[hints.display_horizontal], by_name[hints.display_vertical]
    return times[0], space, space[-1], space[-2]


def _frames(path: Path, time: Array, stated: Array, is_clock: bool) -> tuple[Array, float]:
    """Each node's frame, and the step in time from one frame to the next."""
    moments = np.unique(time)
    if len(moments) > 1 and np.isfinite(stated).all() and np.ptp(stated):
        return stated, float(np.ptp(time) / np.ptp(stated))
    if len(moments) < 2 or not is_clock:
        return (np.zeros(len(time)) if is_clock else time), 1.0
    steps = np.diff(moments)
    counts = np.rint(steps / steps.min())
    if np.abs(steps / counts / steps.min() - 1).max() > 0.2:
        raise DataError(f"{path}: the times are not evenly spaced; add a `frame` property to the nodes")
    return np.append(0, np.cumsum(counts))[np.searchsorted(moments, time)], float(steps.sum() / counts.sum())

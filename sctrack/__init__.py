"""Cell tracking: segmentations in, a graph of lineages out.

The work is imported when it is first asked for, so that commands with none to do start at once.
"""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from sctrack.errors import DataError

if TYPE_CHECKING:
    from pathlib import Path

    from sctrack.experiment import Experiment
    from sctrack.graph import TrackGraph

__all__ = ["DataError", "export", "ingest", "track"]


def track(
    masks: Any, method: str = "default", *, image: Any = None, classes: Any = None, ring: int = 0, **options: Any
) -> TrackGraph:
    """Track a numpy or lazy array of (frame, y, x) labels, or the segmentation at a path."""
    from sctrack.methods import run
    from sctrack.readers import read

    return run(read(masks, image=image, classes=classes, ring=ring), method, **options)


def ingest(
    masks: Any,
    name: str,
    *,
    condition: str | None = None,
    tags: dict[str, str] | None = None,
    minutes_per_frame: float | None = None,
    microns_per_pixel: float | None = None,
    **reading: Any,
) -> Experiment:
    """Read a segmentation as an experiment for a store. Lineages tracked elsewhere keep their links."""
    from dataclasses import replace

    from sctrack.experiment import Experiment
    from sctrack.info import Info
    from sctrack.readers import read

    info = Info(name, condition, tags or {}, minutes_per_frame, microns_per_pixel)
    movie = read(masks, **reading)
    info = replace(
        info,
        minutes_per_frame=minutes_per_frame or movie.minutes_per_frame,
        microns_per_pixel=microns_per_pixel or movie.microns_per_pixel,
    )
    experiment = Experiment(info, movie)
    return experiment if movie.imported_parent is None else experiment.tracked("imported")


def export(
    tracked: Experiment | TrackGraph, format: str, out: str | Path, *, force: bool = False, **options: Any
) -> None:
    """Write an experiment, or the graph that `track` gave, in one of the formats of `sctrack export`."""
    from sctrack.writers import write

    write(tracked, format, out, force=force, **options)

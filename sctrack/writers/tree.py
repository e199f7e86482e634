"""Lineage trees coloured by class, the largest first, in columns across a journal's page."""

import math
import warnings
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import matplotlib
import numpy as np
import polars as pl
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from sctrack.colours import NO_CLASS, class_colours
from sctrack.errors import DataError
from sctrack.experiment import Experiment
from sctrack.writers.tree_page import Page

MOST_PIXELS = 60e6
STYLE: dict[Any, Any] = {
    "font.size": 7,
    "text.parse_math": False,  # a $ in a name is a $
    "svg.fonttype": "none",  # text stays editable
    "pdf.fonttype": 42,
    "svg.hashsalt": "sctrack",
    "axes.linewidth": 0.5,
    "xtick.major.width": 0.5,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.spines.left": False,
}


def write(experiment: Experiment, path: Path, *, lineages: Sequence[int] = ()) -> None:
    tracks = experiment.tables.tracks()
    if unknown := set(lineages) - set(tracks["lineage"]):
        raise DataError(f"{experiment.info.name!r} has no lineage {min(unknown)}")
    if tracks.is_empty():
        raise DataError(f"{experiment.info.name!r} has no tracks to draw")
    page = Page.of(experiment.graph.tracks, lineages)
    tracks = tracks.with_columns(column=page.column, row=page.row).filter(pl.col("column") >= 0)
    with matplotlib.rc_context(STYLE), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")  # SVG keeps the text, and the others show a box
        figure = _figure(experiment, tracks, page)
        figure.savefig(
            path, bbox_inches="tight", pad_inches=0.03, dpi=min(300, math.sqrt(MOST_PIXELS / math.prod(page.inches)))
        )


def _figure(experiment: Experiment, tracks: pl.DataFrame, page: Page) -> Figure:
    hours_per_frame = (experiment.info.minutes_per_frame or 0) / 60
    unit = hours_per_frame or 1
    times = {"start": pl.col("first_frame") * unit, "end": (pl.col("last_frame") + 1) * unit}
    tracks = tracks.with_columns(**times)
    phases = experiment.tables.phases().with_columns(**times).join(tracks["track", "column", "row"], on="track")
    colours = class_colours(experiment.graph.classes[experiment.graph.kept])
    figure = Figure(figsize=page.inches)
    for column, axes in enumerate(figure.subplots(1, page.columns, squeeze=False, gridspec_kw=page.margins)[0]):
        own = tracks.filter(column=column)
        _draw_trees(axes, own, phases.filter(column=column), colours, page.pitch)
        axes.set(xlim=(0, experiment.movie.frames * unit), ylim=(page.rows, -1), yticks=[])
        axes.locator_params("x", integer=not hours_per_frame)
        axes.set_xlabel("Time (h)" if hours_per_frame else "Frame")
        if page.has_room_for_numbers:
            _number(axes, own)
    keys = {name: Line2D([], [], color=colours[name], lw=3) for name in colours if name in phases["class"]}
    handles, names = list(keys.values()), [name if name.isprintable() else repr(name) for name in keys]
    if "died" in tracks["fate"]:
        handles, names = [*handles, Line2D([], [], color="black", marker="x", ms=4, ls="")], [*names, "died"]
    if handles:
        figure.legend(
            handles, names, loc="upper center", bbox_to_anchor=(0.5, 0), ncols=min(len(names), 8), frameon=False
        )
    figure.suptitle(experiment.info.name, y=1, fontsize=8)
    if page.has_room_for_numbers:
        figure.axes[0].set_ylabel("Lineage")
    return figure


def _draw_trees(axes: Axes, tracks: pl.DataFrame, phases: pl.DataFrame, colours: dict[str, str], pitch: float) -> None:
    width = min(0.45 * pitch, 3)
    births = tracks.join(tracks.select(parent="track", mother_row="row", division="end"), on="parent")
    elbows = _lines(births, ("division", "mother_row"), ("division", "row"), ("start", "row"))
    axes.add_collection(LineCollection(elbows, colors=NO_CLASS, linewidths=min(0.5, width / 2), clip_on=False))
    lives = _lines(tracks, ("start", "row"), ("end", "row"))
    axes.add_collection(LineCollection(lives, colors=NO_CLASS, linewidths=max(width / 2, 0.5)))
    classed = _lines(phases, ("start", "row"), ("end", "row"))
    axes.add_collection(LineCollection(classed, colors=[colours[name] for name in phases["class"]], linewidths=width))
    died = tracks.filter(fate="died")
    axes.plot(died["end"], died["row"], "x", color="black", ms=1.5 * width, mew=width / 4, clip_on=False)


def _lines(table: pl.DataFrame, *points: tuple[str, str]) -> list[Any]:
    """A line for each row, through the points whose x and y are in these columns."""
    return list(np.stack([table.select(point).to_numpy() for point in points], axis=1))


def _number(axes: Axes, tracks: pl.DataFrame) -> None:
    """Lineages go in the margin. A mother's number is above her end, and any other track's is after it."""
    roots = tracks.filter(generation=0)
    axes.set_yticks(roots["row"], roots["lineage"].cast(pl.String), fontsize=5, fontweight="bold")
    axes.tick_params(axis="y", length=0, pad=2)
    above, after = {"xytext": (-1, 2), "ha": "right"}, {"xytext": (3, 0), "va": "center_baseline"}
    for track, end, row, fate in tracks["track", "end", "row", "fate"].iter_rows():
        place: dict[str, Any] = above if fate == "divided" else after
        axes.annotate(str(track), (end, row), textcoords="offset points", fontsize=5, annotation_clip=False, **place)

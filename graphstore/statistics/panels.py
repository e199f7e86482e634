"""A statistic's plot as plain values, so that the command line and the browser draw the same thing."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Any

import polars as pl

from graphstore.statistics.catalogue import find
from graphstore.statistics.statistic import Column, Plot
from graphstore.statistics.units import labelled, unit_columns
from sctrack.colours import BLUE, NO_CLASS, PALETTE, VERMILION, class_colours, lineage_colour

NO_GROUP = "(none)"


@dataclass(frozen=True)
class Series:
    name: str  # with its n, for a legend
    colour: str
    x: list[Any]  # text for bars; in a tree, None lifts the pen
    y: list[float | None]
    error: list[float | None]  # the standard error over experiments
    text: list[str] = field(default_factory=list)  # for each bar its n, and for each point of a tree a track's number


@dataclass(frozen=True)
class Panel:
    kind: str  # line, step (a value holds until the next x), bar (series side by side) or tree (lines, no y axis)
    title: str
    x_label: str
    y_label: str
    series: list[Series]
    categories: list[str] = field(default_factory=list)  # the order of bars


def panels(name: str, table: pl.DataFrame, **parameters: Any) -> list[Panel]:
    """From what `compute` gave for the same name and parameters. Different units never share a panel."""
    statistic = find(name)
    plot, columns = statistic.plot, statistic.columns_for(statistic.arguments(parameters))
    if plot.kind == "tree":
        return [_tree(table, labelled(columns["start"], table.row(0, named=True)))]
    table = table.rename({table.columns[0]: "group"}).with_columns(pl.col("group").fill_null(NO_GROUP))
    if plot.split:
        colours = class_colours(table[plot.split])
    else:
        groups = enumerate(table["group"].unique(maintain_order=True))
        colours = {group: PALETTE[i] if i < len(PALETTE) else lineage_colour(i) for i, group in groups}
    result = []
    for y in plot.y:
        apart = unit_columns(columns[axis] for axis in (plot.x, y) if axis) + ["group"] * bool(plot.split)
        for part in table.partition_by(apart) if apart else [table]:
            if part[y].count():
                result.append(_panel(plot, y, columns, part, colours))
    return result


def _panel(plot: Plot, y: str, columns: dict[str, Column], table: pl.DataFrame, colours: dict[str, str]) -> Panel:
    first, x, key = table.row(0, named=True), plot.x or "group", plot.split or "group"
    units = [name for name in table.columns if name.endswith("_unit")]
    if len(table.select("group", *units).unique()) > table["group"].n_unique():
        # A group that other columns' units have split has two means of this one, too.
        colours = {f"{group}, {unit}": colours[group] for group, unit in table.select("group", _unit(units)).rows()}
        table = table.with_columns(group=pl.format("{}, {}", "group", _unit(units)))
    series = [
        _series(plot.kind, parts[0], colours[parts[0]], rows, x, y)
        for name in colours
        for parts, rows in table.filter(pl.col(key) == name).partition_by(key, as_dict=True).items()
    ]
    x_label = labelled(columns[plot.x], first) if plot.x else ""
    categories = _categories(table[x]) if plot.kind == "bar" else []
    return Panel(
        plot.kind, first["group"] if plot.split else "", x_label, labelled(columns[y], first), series, categories
    )


def _unit(units: list[str]) -> pl.Expr:
    return pl.concat_str(units, separator=" ").alias("unit")


def _series(kind: str, name: str, colour: str, rows: pl.DataFrame, x: str, y: str) -> Series:
    error = rows[f"{y}_sem"].to_list() if f"{y}_sem" in rows else [None] * len(rows)
    notes = [f"{_range(rows['experiments'])} exp."] if "experiments" in rows else []
    text = []
    if kind != "bar":
        notes.append(f"n = {_range(rows['n'])}")
    elif "n" in rows:
        text = [f"n={n:,}" for n in rows["n"]]
    xs = rows[x].cast(pl.String) if kind == "bar" else rows[x]
    return Series(
        f"{name} ({', '.join(notes)})" if notes else name, colour, xs.to_list(), rows[y].to_list(), error, text
    )


def _range(counts: pl.Series) -> str:
    low, high = min(counts), max(counts)
    return f"{low:,}" if low == high else f"{low:,} to {high:,}"


def _categories(values: pl.Series) -> list[str]:
    if values.name == "class":
        return list(class_colours(values))
    values = values.unique(maintain_order=True)
    return (values.sort() if values.dtype.is_numeric() else values).cast(pl.String).to_list()


def _tree(table: pl.DataFrame, x_label: str) -> Panel:
    """A line for each track, which begins at its mother's end. The rows come with mothers before daughters."""
    tracks = {row["track"]: row for row in table.iter_rows(named=True)}
    path: dict[int, tuple[int, ...]] = {}
    for track, row in tracks.items():
        path[track] = (*path.get(row["parent"], ()), track)
    mothers = set(table["parent"])
    leaves = sorted((track for track in tracks if track not in mothers), key=path.__getitem__)
    under: dict[int, list[int]] = {track: [] for track in tracks}
    for place, leaf in enumerate(leaves):
        for track in path[leaf]:
            under[track].append(place)
    height = {track: -(places[0] + places[-1]) / 2 for track, places in under.items()}

    series = []
    for relation, colour in (("ancestor", NO_CLASS), ("self", VERMILION), ("descendant", BLUE)):
        points: list[tuple[Any, Any, str]] = []
        for track in table.filter(relation=relation)["track"]:
            row, y = tracks[track], height[track]
            points += [(row["start"], height.get(row["parent"], y), ""), (row["start"], y, str(track))]
            points += [(row["end"], y, ""), (None, None, "")]
        if points:
            xs, ys, text = map(list, zip(*points, strict=True))
            series.append(Series(relation, colour, xs, ys, [None] * len(xs), text))
    return Panel("tree", table["experiment"][0], x_label, "", series)

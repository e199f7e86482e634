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
    y: list[float | None]  # None is a gap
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
    table = table.with_columns(n=pl.sum_horizontal(columns[y].rests_on) if columns[y].rests_on else None)
    units = [name for name in table.columns if name.endswith("_unit")]
    series = []
    for name, colour in colours.items():
        parts = table.filter(pl.col(key) == name).partition_by(key, *units)
        for place, rows in enumerate(parts):
            if len(parts) > 1:  # another column's units have split the group, so it has two means of this one too
                label = f"{name}, {' '.join(rows[units].row(0))}"
                series.append(_series(plot.kind, label, colour if place == 0 else NO_CLASS, rows, x, y))
            else:
                series.append(_series(plot.kind, name, colour, rows, x, y))
    title, x_label = first["group"] if plot.split else "", labelled(columns[x], first) if plot.x else ""
    categories = _categories(table[x]) if plot.kind == "bar" else []
    return Panel(plot.kind, title, x_label, labelled(columns[y], first), series, categories)


def _series(kind: str, name: str, colour: str, rows: pl.DataFrame, x: str, y: str) -> Series:
    known = rows.drop_nulls(y)
    notes = [f"{_range(known['experiments'])} exp."] if "experiments" in rows and len(known) else []
    text = []
    if kind == "bar":
        rows, text = rows.cast({x: pl.String}), [f"n={n:,}" for n in rows["n"].drop_nulls()]
    else:
        notes.append(f"n = {_range(rows['n'])}")
        if "experiments" in rows:  # a mean jumps where a replicate ends, which is no change in the cells
            breaks = rows.filter(pl.col("experiments").diff() != 0).select(x)
            rows = pl.concat([breaks, rows], how="diagonal").sort(x, maintain_order=True)
    error = rows[f"{y}_sem"].to_list() if f"{y}_sem" in rows else [None] * len(rows)
    name += f" ({', '.join(notes)})" * bool(notes)
    return Series(name, colour, rows[x].to_list(), rows[y].to_list(), error, text)


def _range(counts: pl.Series) -> str:
    low, high = min(counts), max(counts)
    return f"{low:,}" if low == high else f"{low:,} to {high:,}"


def _categories(values: pl.Series) -> list[str]:
    if values.name == "class":
        return list(class_colours(values))
    if values.dtype.is_integer():
        return [str(number) for number in range(min(values), max(values) + 1)]
    return values.unique(maintain_order=True).to_list()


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

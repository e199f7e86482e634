"""Every statistic. docs/statistics.md says what each column means."""

import polars as pl

from graphstore.statistics import finishing, survival
from graphstore.statistics.statistic import Column, Parameter, Plot, Statistic
from sctrack.errors import DataError

COUNT = Column("count", dtype=pl.Int64)
WHOLE_NUMBER = Column("detail", dtype=pl.Int64)
TIME = Column("axis", "Time", time=1)


def _durations(what: str) -> dict[str, Column]:
    return {
        "n": COUNT,
        "died": COUNT,
        "cut_off": COUNT,
        "mean": Column("value", f"Mean of whole {what}", time=1),
        "median": Column("value", time=1),
        "sd": Column("detail", time=1),
        "km_median": Column("waiting", "Kaplan-Meier median", time=1, rests_on=("n", "died", "cut_off")),
    }


_ALL = [
    Statistic(
        "summary",
        "Summary",
        "Detections, tracks, lineages, divisions and deaths.",
        "summary",
        {"frames": WHOLE_NUMBER, "duration": Column("detail", time=1)}
        | {
            name: Column("value", name.replace("_", " ").capitalize(), rests_on=(), dtype=pl.Int64)
            for name in ("detections", "tracks", "lineages", "divisions", "deaths", "whole_cycles")
        },
        Plot("bar", None, ("detections", "tracks", "divisions")),
        finishing.summary,
    ),
    Statistic(
        "growth",
        "Growth curve",
        "The cells in each frame, and their fold change.",
        "growth",
        {"time": TIME, "n": COUNT, "cells": Column("value", "Cells", dtype=pl.Int64)}
        | {"fold": Column("value", "Fold change")},
        Plot("line", "time", ("cells", "fold")),
        finishing.growth,
    ),
    Statistic(
        "doubling",
        "Doubling time",
        "From an exponential fitted to the growth curve; n is frames.",
        "doubling",
        {
            "n": COUNT,
            "doubling_time": Column("waiting", "Doubling time", time=1, rests_on=()),
            "growth_rate": Column("value", "Doublings", time=-1, rests_on=()),
            "r_squared": Column("detail"),
        },
        Plot("bar", None, ("doubling_time", "growth_rate")),
        needs="two frames with cells",
    ),
    Statistic(
        "divisions",
        "Divisions over time",
        "Divisions so far, in all and for each cell that could have divided.",
        "divisions",
        {"time": TIME, "n": COUNT, "new": WHOLE_NUMBER}
        | {"divisions": Column("value", "Divisions so far", dtype=pl.Int64)}
        | {"per_cell": Column("value", "Divisions so far, per cell")},
        Plot("step", "time", ("divisions", "per_cell")),
        finishing.divisions,
    ),
    Statistic(
        "cycles",
        "Cell-cycle length",
        "From birth to division; n is whole cycles, apart from cells that died or were cut off.",
        "cycles",
        _durations("cycles"),
        Plot("bar", None, ("mean", "km_median")),
        lambda rows, _: survival.durations(rows),
        needs="cells that were born in the movie",
    ),
    Statistic(
        "generations",
        "Cell-cycle length by generation",
        "The cycle length of each generation that was born in the movie.",
        "cycles",
        {"generation": Column("key", "Generation", dtype=pl.Int64)} | _durations("cycles"),
        Plot("bar", "generation", ("mean", "km_median")),
        lambda rows, _: survival.durations_by("generation", rows),
        needs="cells that were born in the movie",
    ),
    Statistic(
        "survival",
        "Time to division",
        "The Kaplan-Meier curve of cycle length, and deaths; n is cells at risk.",
        "cycles",
        {"age": Column("axis", "Time since birth", time=1)}
        | dict.fromkeys(("n", "divided", "died", "cut_off"), COUNT)
        | {
            "undivided": Column("value", "Not yet divided (Kaplan-Meier)"),
            "fraction_divided": Column("value"),
            "fraction_died": Column("value", "Fraction that died"),
        },
        Plot("step", "age", ("undivided", "fraction_died")),
        survival.cycle_survival,
        needs="cells that were born in the movie",
    ),
    Statistic(
        "phases",
        "Phase durations",
        "How long each class lasts; n is phases seen from start to end.",
        "phases",
        {"class": Column("key", "Class", dtype=pl.String)} | _durations("phases"),
        Plot("bar", "class", ("mean", "km_median")),
        lambda rows, _: survival.durations_by("class", rows),
        needs="phases whose start was seen",
    ),
    Statistic(
        "classes",
        "Class fractions over time",
        "Each class's share of the cells that have a class.",
        "classes",
        {"time": TIME, "class": Column("key", dtype=pl.String), "n": COUNT}
        | {"fraction": Column("share", "Fraction of cells")},
        Plot("line", "time", ("fraction",), split="class"),
        finishing.classes,
        needs="classes",
    ),
    Statistic(
        "correlation",
        "Correlation of cycle length",
        "Between sisters, and between mother and daughter; n is pairs of whole cycles.",
        "correlation",
        {"pair": Column("key", dtype=pl.String), "n": COUNT, "r": Column("value", "Pearson's r")},
        Plot("bar", "pair", ("r",)),
        finishing.correlation,
        needs="related pairs of whole cycles",
    ),
    Statistic(
        "speed",
        "Speed and displacement",
        "How fast and how far cells move; n is tracks.",
        "speed",
        {
            "n": COUNT,
            "speed": Column("value", "Speed", time=-1, length=1),
            "duration": Column("value", time=1),
            "path": Column("value", length=1),
            "displacement": Column("value", "Displacement of a track", length=1),
            "straightness": Column("value"),
        },
        Plot("bar", None, ("speed", "displacement")),
        finishing.speed,
        needs="tracks of two frames or more",
    ),
    Statistic(
        "displacement",
        "Displacement over time",
        "The mean and mean squared distance from where each track began; n is tracks.",
        "displacement",
        {
            "time": Column("axis", "Time since the track began", time=1),
            "n": COUNT,
            "displacement": Column("value", "Displacement", length=1),
            "msd": Column("value", "Mean squared displacement", length=2),
        },
        Plot("line", "time", ("displacement", "msd")),
    ),
    Statistic(
        "fates",
        "Fates",
        "How tracks ended; n is tracks.",
        "fates",
        {"fate": Column("key", "Fate", dtype=pl.String), "n": COUNT, "fraction": Column("share", "Fraction of tracks")},
        Plot("bar", "fate", ("fraction",)),
        finishing.fates,
    ),
    Statistic(
        "clones",
        "Clone sizes",
        "How many cells each founder has become; n is clones with no cell lost or gone from the field.",
        "clones",
        {
            "size": Column("key", "Cells in the last frame", dtype=pl.Int64),
            "n": COUNT,
            "cut_off": COUNT,
            "fraction": Column("share", "Fraction of whole clones"),
            "fraction_of_all": Column("share", "Fraction of all clones, as far as seen", rests_on=("n", "cut_off")),
        },
        Plot("bar", "size", ("fraction", "fraction_of_all")),
        finishing.clones,
    ),
    Statistic(
        "family",
        "Ancestors and descendants",
        "One cell's ancestors and descendants, in one experiment.",
        "family",
        {"relation": Column("detail", dtype=pl.String)}
        | dict.fromkeys(("track", "parent", "generation", "first_frame", "last_frame"), WHOLE_NUMBER)
        | {"start": Column("detail", "Time", time=1), "end": Column("detail", time=1)}
        | {"complete": Column("detail", dtype=pl.Boolean), "fate": Column("detail", dtype=pl.String)},
        Plot("tree", "start", ("track",)),
        finishing.family,
        {"track": Parameter(int, "the cell's track number")},
    ),
    Statistic(
        "traces",
        "Traces aligned to division",
        "An intensity or other measurement in mothers before they divide, and in their daughters after; n is cells.",
        "traces",
        {"time": Column("axis", "Time from division", time=1), "n": COUNT}
        | {"mean": Column("value", measured=True), "sd": Column("detail", measured=True)},
        Plot("line", "time", ("mean",)),
        finishing.traces,
        {
            "measurement": Parameter(str, "a property of Detection, such as mean_2 or area", "mean_1"),
            "window": Parameter(int, "the frames to show on each side of the division", 30),
        },
        needs="{measurement} in dividing cells",
    ),
]

STATISTICS = {statistic.name: statistic for statistic in _ALL}


def find(name: str) -> Statistic:
    if name not in STATISTICS:
        raise DataError(f"there is no statistic named {name!r}; there are: {', '.join(STATISTICS)}")
    return STATISTICS[name]

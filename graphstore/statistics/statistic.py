"""What describes a statistic."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from importlib.resources import files
from typing import Any, Literal

import polars as pl

from graphstore.entry import Entry
from graphstore.schema import NODES
from sctrack.errors import DataError

# The power of length in each measurement that has one.
LENGTHS = {"x": 1, "y": 1, "area": 2, "ring_area": 2, "perimeter": 1, "major_axis": 1, "minor_axis": 1}

# What becomes of a column when experiments are grouped:
#   key      says which rows belong together
#   axis     a time, which lines rows up even if the experiments were filmed at different rates
#   count    is added up
#   value    is averaged over the experiments that have one
#   share    is averaged; an experiment without the row has 0
#   waiting  is averaged if every experiment has one, for an empty one means "longer than was seen"
#   detail   is left out
type Role = Literal["key", "axis", "count", "value", "share", "waiting", "detail"]


@dataclass(frozen=True)
class Column:
    role: Role
    label: str = ""  # for a plot's axis
    time: int = 0  # the powers of time and length in its unit: speed is -1 and 1
    length: int = 0
    dtype: type[pl.DataType] = pl.Float64
    rests_on: tuple[str, ...] = ("n",)  # the counts whose sum a plot gives as its n
    measured: bool = False  # takes its label and unit from the parameter `measurement`


@dataclass(frozen=True)
class Parameter:
    type: type[int] | type[str]
    description: str
    default: int | str | None = None  # None if it must be given


@dataclass(frozen=True)
class Plot:
    kind: Literal["line", "step", "bar", "tree"]
    x: str | None  # None for one bar for each experiment or group
    y: tuple[str, ...]  # a panel for each
    split: str | None = None  # a line for each value of this column, and then a panel for each experiment or group


@dataclass(frozen=True)
class Statistic:
    name: str
    title: str
    description: str
    query: str  # the file in graphstore/queries
    columns: dict[str, Column]
    plot: Plot
    finish: Callable[[pl.DataFrame, Entry], pl.DataFrame] = lambda rows, _: rows  # in frames and pixels
    parameters: dict[str, Parameter] = field(default_factory=dict)
    needs: str = "cells"  # what an experiment with no rows lacks

    @property
    def cypher(self) -> str:
        return (files("graphstore") / "queries" / f"{self.query}.cypher").read_text("utf-8")

    @property
    def compares(self) -> bool:
        """Whether it can be given for several experiments. A track's number means something in one only."""
        return "track" not in self.parameters

    def arguments(self, given: dict[str, Any]) -> dict[str, Any]:
        """Every parameter's value, from values or from their text."""
        for key in given.keys() - self.parameters.keys():
            raise DataError(f"{self.name} has no parameter {key!r}; it has: {', '.join(self.parameters) or 'none'}")
        arguments = {}
        for key, parameter in self.parameters.items():
            value = given.get(key, parameter.default)
            if value is None:
                raise DataError(f"{self.name} needs the parameter {key!r}: {parameter.description}")
            if parameter.type is int and not (str(value).isdecimal() and len(str(value)) < 10 and int(value) > 0):
                raise DataError(f"the parameter {key!r} must be a whole number from 1 to 999999999, not {value!r}")
            arguments[key] = parameter.type(value)
        if arguments.get("measurement") in set(NODES["Detection"]) - LENGTHS.keys():
            raise DataError(f"{arguments['measurement']!r} is not a measurement: try area or mean_1")
        return arguments

    def columns_for(self, arguments: dict[str, Any]) -> dict[str, Column]:
        name = arguments.get("measurement", "")
        return {
            key: replace(column, label=name, length=LENGTHS.get(name, 0)) if column.measured else column
            for key, column in self.columns.items()
        }

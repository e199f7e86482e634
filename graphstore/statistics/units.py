"""Minutes and microns where an experiment is calibrated, else frames and pixels. Every row says which."""

from collections.abc import Iterable, Mapping
from typing import Any

import polars as pl

from graphstore.statistics.statistic import Column
from sctrack.info import Info


def unit_columns(columns: Iterable[Column]) -> list[str]:
    columns = list(columns)
    return ["time_unit"] * any(c.time for c in columns) + ["length_unit"] * any(c.length for c in columns)


def calibrated(table: pl.DataFrame, columns: dict[str, Column], info: Info) -> pl.DataFrame:
    """From a table in frames and pixels."""
    minutes, microns = info.minutes_per_frame, info.microns_per_pixel
    units = {"time_unit": "min" if minutes else "frame", "length_unit": "µm" if microns else "px"}

    def convert(name: str, column: Column) -> pl.Expr:
        values = pl.col(name).cast(column.dtype)
        if column.dtype == pl.Float64:
            values = (values * (minutes or 1) ** column.time * (microns or 1) ** column.length).fill_nan(None)
        return values.round(9) if column.role == "axis" else values  # so that 3 x 0.1 and 0.3 are one time

    converted = table.select(convert(name, column) for name, column in columns.items())
    return converted.with_columns(pl.lit(units[name]).alias(name) for name in unit_columns(columns.values()))


def labelled(column: Column, row: Mapping[str, Any]) -> str:
    """An axis label, such as "Speed (µm/min)"."""
    unit = row["length_unit"] + "²" * (column.length == 2) if column.length else ""
    if column.time > 0:
        unit = row["time_unit"].replace("frame", "frames")
    elif column.time < 0:
        unit = f"{unit or 1}/{row['time_unit']}"
    return f"{column.label} ({unit})" if unit else column.label

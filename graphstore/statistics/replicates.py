"""Means over the experiments of a group. Each experiment counts once, however many cells it has."""

import polars as pl

from graphstore.statistics.statistic import Column, Role
from graphstore.statistics.units import unit_columns

AVERAGED: tuple[Role, ...] = ("value", "share", "waiting")


def combine(tables: pl.DataFrame, columns: dict[str, Column]) -> pl.DataFrame:
    """From the rows of experiments that have the same `group`. Those in different units are kept apart."""
    kept = {name: column for name, column in columns.items() if column.role != "detail"}
    units = unit_columns(kept.values())
    parts = tables.partition_by("group", *units) or [tables]
    return pl.concat(_mean(_aligned(part, kept, units), kept, units) for part in parts)


def _named(columns: dict[str, Column], *roles: Role) -> list[str]:
    return [name for name, column in columns.items() if column.role in roles]


def _aligned(table: pl.DataFrame, columns: dict[str, Column], units: list[str]) -> pl.DataFrame:
    """Give every experiment the same rows, where its own rows say what they would hold."""
    axis, keys, shares = _named(columns, "axis"), _named(columns, "key"), _named(columns, "share")
    experiment = ["group", "experiment", *units]
    if shares:
        grid = table.select(*experiment, *axis).unique(maintain_order=True)
        grid = grid.join(table.select(keys).unique(maintain_order=True), how="cross", maintain_order="left_right")
        table = grid.join(table, grid.columns, how="left", nulls_equal=True, maintain_order="left")
        known = pl.col(shares).is_not_null().any().over("experiment")
        table = table.with_columns(pl.when(known).then(pl.col(shares).fill_null(0)))
        table = table.with_columns(pl.col(_named(columns, "count")).fill_null(0))
    if axis:  # between two of its own frames, an experiment stands at the earlier
        time = pl.col(axis[0])
        spans = table.group_by("experiment", *keys).agg(start=time.min(), stop=time.max())
        grid = spans.join(table.select(time.unique()), how="cross").filter(time.is_between("start", "stop"))
        table = grid.sort(time).join_asof(
            table.sort(time), on=axis[0], by=["experiment", *keys], check_sortedness=False
        )
    return table


def _mean(table: pl.DataFrame, columns: dict[str, Column], units: list[str]) -> pl.DataFrame:
    keys, averaged = _named(columns, "key", "axis"), _named(columns, *AVERAGED)
    figures = [pl.col(averaged[0]).count().cast(pl.Int64).alias("experiments")]
    figures += [pl.col(name).sum() for name in _named(columns, "count")]
    for name in averaged:
        values = pl.col(name).cast(pl.Float64)
        known = values.null_count() == 0 if columns[name].role == "waiting" else values.count() > 0
        error = values.std() / values.count().sqrt()
        figures += [pl.when(known).then(values.mean()).alias(name), pl.when(known).then(error).alias(f"{name}_sem")]
    means = table.group_by("group", *keys, *units, maintain_order=True).agg(figures)
    if any(columns[key].dtype != pl.String for key in keys):
        means = means.sort(keys)
    return means.select(pl.exclude(units), *units)

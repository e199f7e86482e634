"""A query's rows as a polars data frame."""

from typing import Any

import polars as pl


def data_frame(columns: list[str], rows: list[list[Any]]) -> pl.DataFrame:
    return pl.DataFrame([_column(name, [row[i] for row in rows]) for i, name in enumerate(columns)])


def _column(name: str, values: list[Any]) -> pl.Series:
    """Cypher lets a column mix types. Where polars would change a value to fit, the column keeps Python's values."""
    try:
        column = pl.Series(name, values, strict=False)
        if _given(column.to_list()) == _given(values):
            return column
    except (TypeError, pl.exceptions.PolarsError):
        pass
    return pl.Series(name, values, pl.Object)


def _given(value: Any) -> Any:
    """The value without the nulls that fill a struct's missing fields, and with True unlike 1 and NaN like itself."""
    if isinstance(value, dict):
        return {key: _given(item) for key, item in value.items() if item is not None}
    if isinstance(value, list):
        return [_given(item) for item in value]
    return (repr(value),) if isinstance(value, bool) or value != value else value

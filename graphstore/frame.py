"""A query's rows as a polars data frame."""

import io
import json
from typing import Any

import polars as pl


def data_frame(columns: list[str], rows: list[list[Any]]) -> pl.DataFrame:
    return pl.DataFrame([_column(name, [row[i] for row in rows]) for i, name in enumerate(columns)])


def _column(name: str, values: list[Any]) -> pl.Series:
    """Cypher lets a column mix types. One that polars has no type for keeps its Python values."""
    kinds = set(map(type, values)) - {type(None)}
    if kinds == {int, float}:
        return pl.Series(name, values, pl.Float64)
    if len(kinds) > 1:
        return pl.Series(name, values, pl.Object)
    if kinds & {dict, list}:
        # A Series takes a struct's fields from its first value, and would drop the properties that only others have.
        try:
            text = json.dumps([{"value": value} for value in values], allow_nan=False)
            column = pl.read_json(io.StringIO(text), infer_schema_length=None)["value"].alias(name)
        except (ValueError, pl.exceptions.PolarsError):
            return pl.Series(name, values, pl.Object)
        return column if _given(column.to_list()) == _given(values) else pl.Series(name, values, pl.Object)
    return pl.Series(name, values)


def _given(value: Any) -> Any:
    """The value without the nulls that fill a struct's missing fields."""
    if isinstance(value, dict):
        return {key: _given(item) for key, item in value.items() if item is not None}
    return [_given(item) for item in value] if isinstance(value, list) else value

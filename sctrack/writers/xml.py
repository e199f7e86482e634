"""XML written a table at a time, as a tree of a million elements would not fit in memory."""

import re
from collections.abc import Mapping
from typing import TextIO
from xml.sax.saxutils import escape

import polars as pl

DECLARATION = '<?xml version="1.0" encoding="UTF-8"?>\n'
ROWS_AT_ONCE = 20_000
NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def escaped(text: str) -> str:
    """Safe in an element or a quoted attribute. Characters that XML cannot hold become U+FFFD."""
    return escape(NOT_XML.sub("\ufffd", text), {'"': "&quot;", "\t": "&#9;", "\n": "&#10;", "\r": "&#13;"})


def with_text_escaped(table: pl.DataFrame) -> pl.DataFrame:
    return table.with_columns(
        column.replace({text: escaped(text) for text in column.unique().drop_nulls()})
        for column in table.select(pl.col(pl.String))
    )


def between(before: str, value: pl.Expr, after: str) -> pl.Expr:
    """Null where the value is."""
    return pl.concat_str(pl.lit(before), value, pl.lit(after))


def attributes(values: Mapping[str, pl.Expr]) -> pl.Expr:
    """Each row's attributes as text, less those that are null."""
    return pl.concat_str((between(f' {name}="', value, '"') for name, value in values.items()), ignore_nulls=True)


def write_lines(file: TextIO, table: pl.DataFrame, *pieces: pl.Expr) -> None:
    """A line for each row, of the pieces that are not null."""
    for rows in table.iter_slices(ROWS_AT_ONCE):
        file.write(rows.select(pl.concat_str(*pieces, pl.lit("\n"), ignore_nulls=True).str.join()).item())

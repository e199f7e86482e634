"""Cypher from the command line."""

import json
from typing import Annotated, Any

import typer

from graphstore import open_store
from sctrack_cli import options, terminal

Parameters = Annotated[
    list[str] | None,
    typer.Option("--param", metavar="KEY=VALUE", help="The value of $KEY, as JSON or else as text; may be repeated."),
]


def _positive(seconds: float) -> float:
    if not seconds > 0:
        raise typer.BadParameter("must be more than 0")
    return seconds


Timeout = Annotated[float, typer.Option(metavar="SECONDS", callback=_positive, help="Stop a query after this long.")]


def query(
    cypher: Annotated[str, typer.Argument(metavar="CYPHER", help="The query, or - to read it from standard input.")],
    param: Parameters = None,
    format: options.RowFormat = "table",
    timeout: Timeout = 60,
    store: options.StoreLocation = None,
) -> None:
    """Answer a Cypher query. It can only read."""
    parameters = {key: _value(text) for key, text in options.pairs("--param", param).items()}
    if cypher == "-":
        cypher = typer.get_text_stream("stdin", encoding="utf-8-sig", errors="replace").read()
    with open_store(store) as opened:
        columns, rows = opened.rows(cypher, parameters, timeout=timeout)
    terminal.print_rows(columns, rows, format)


def _value(text: str) -> Any:
    try:
        return json.loads(text, parse_constant=str)
    except ValueError:
        return text

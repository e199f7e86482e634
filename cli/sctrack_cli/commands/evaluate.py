"""Scores against a known truth."""

from pathlib import Path
from typing import Annotated

import typer

from graphstore import open_store
from sctrack_cli import options, terminal

Truth = Annotated[
    Path | None,
    typer.Option(metavar="PATH", help="A Cell Tracking Challenge folder, or a stack with its .txt beside it."),
]
TrueClasses = Annotated[
    Path | None, typer.Option(metavar="CSV", help="A table of frame, label and class, by the input's labels.")
]


def evaluate(
    name: options.Name,
    truth: Truth = None,
    true_classes: TrueClasses = None,
    format: options.RowFormat = "table",
    store: options.StoreLocation = None,
) -> None:
    """Score an experiment against true lineages or classes."""
    if truth is None and true_classes is None:
        raise typer.BadParameter("give --truth, --true-classes or both")
    from sctrack import metrics

    with open_store(store) as opened:
        scores = metrics.evaluate(opened.load(name), truth, true_classes)
    terminal.print_rows(["metric", "value"], scores.items(), format)

"""Options that several commands share."""

from typing import Annotated, Literal

import typer

Name = Annotated[str, typer.Argument(metavar="NAME", help="The experiment.")]
StoreLocation = Annotated[
    str | None,
    typer.Option(
        "--store",
        metavar="STORE",
        help="A folder, or a bolt:// or neo4j:// URI.  [default: $SCTRACK_STORE, or ./lineages.sctrack]",
    ),
]
RowFormat = Annotated[Literal["table", "csv", "json"], typer.Option("--format", help="How to print the rows.")]
DeadClass = Annotated[str | None, typer.Option(metavar="CLASS", help="A track that ends in this class has died.")]
KeepOutlines = Annotated[bool, typer.Option("--keep-outlines", help="Never rejoin or part an input outline.")]
Replace = Annotated[bool, typer.Option("--replace", help="Replace an experiment of the same name.")]
Force = Annotated[bool, typer.Option("--force", help="Overwrite the output if it exists.")]


def pairs(option: str, given: list[str] | None) -> dict[str, str]:
    """Repeated KEY=VALUE options."""
    for text in given or []:
        if "=" not in text:
            raise typer.BadParameter(f"{text!r} is not KEY=VALUE", param_hint=option)
    return dict(text.split("=", 1) for text in given or [])

"""Moving experiments from one store to another."""

from typing import Annotated

import typer

from graphstore import copying, open_store
from sctrack_cli import options, terminal

Names = Annotated[list[str] | None, typer.Argument(metavar="NAME", help="The experiments.  [default: all]")]
Target = Annotated[str, typer.Option("--to", metavar="STORE", help="The store to copy into.")]


def copy(
    to: Target, names: Names = None, replace: options.Replace = False, store: options.StoreLocation = None
) -> None:
    """Copy experiments to another store, with their tracks, corrections and previews."""
    if not to:
        raise typer.BadParameter("is empty", param_hint="--to")
    with open_store(store) as source, open_store(to) as target:
        for name in copying.copy(source, target, names or (), replace=replace):
            terminal.say(f"{name}: copied to {target.location}")

"""Statistics from the command line."""

from pathlib import Path
from typing import Annotated

import typer

from graphstore import open_store
from sctrack.errors import DataError
from sctrack_cli import options, terminal

PICTURES = (".png", ".svg", ".pdf")

Statistic = Annotated[str | None, typer.Argument(metavar="STATISTIC", help="Leave it out to list them.")]
Experiments = Annotated[
    list[str] | None, typer.Option("--experiment", metavar="NAME", help="Only this experiment; may be repeated.")
]
By = Annotated[str | None, typer.Option(metavar="condition|TAG", help="Average the experiments of each group.")]
Parameters = Annotated[
    list[str] | None, typer.Option("--param", metavar="KEY=VALUE", help="A statistic's parameter, such as track=12.")
]


def _picture(path: Path | None) -> Path | None:
    if path and path.suffix.lower() not in PICTURES:
        raise typer.BadParameter(f"the file's name must end in one of {', '.join(PICTURES)}")
    return path


Plot = Annotated[Path | None, typer.Option(metavar="FILE", callback=_picture, help="Also draw a PNG, SVG or PDF.")]
ShowCypher = Annotated[bool, typer.Option("--show-cypher", help="Print the statistic's query instead.")]


def stats(
    statistic: Statistic = None,
    experiment: Experiments = None,
    by: By = None,
    param: Parameters = None,
    format: options.RowFormat = "table",
    plot: Plot = None,
    force: options.Force = False,
    show_cypher: ShowCypher = False,
    store: options.StoreLocation = None,
) -> None:
    """Give a lineage statistic for each experiment, or compare conditions."""
    from graphstore.statistics import STATISTICS, compute, find, panels
    from sctrack.writers.destination import Destination

    if statistic is None:
        rows = [[s.name, s.description, " ".join(s.parameters) or None] for s in STATISTICS.values()]
        return terminal.print_rows(["statistic", "description", "parameters"], rows, format)
    try:
        chosen = find(statistic)
        if show_cypher:
            return print(chosen.cypher, end="")
        arguments = chosen.arguments(options.pairs("--param", param))
    except DataError as error:
        raise typer.BadParameter(str(error)) from None
    if picture := plot and Destination(plot, force=force):
        picture.check()

    with open_store(store) as opened:
        if not opened.entries():
            raise DataError(f"{opened.location}: there are no experiments in this store")
        table = compute(opened, statistic, experiment or None, by, **arguments)
    if picture:
        from graphstore.statistics.drawing import draw

        if not (drawn := panels(statistic, table, **arguments)):
            raise DataError(f"{plot} was not drawn: {statistic} has no values for these experiments")
        with picture.draft() as path:
            draw(chosen.title, drawn, path)
    terminal.print_rows(table.columns, table.rows(), format)

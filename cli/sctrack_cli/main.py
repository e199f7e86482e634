"""The entry point: the list of commands, and the one place where failures become messages."""

import atexit
import gc
import sys

import typer

from sctrack.errors import DataError
from sctrack_cli import terminal
from sctrack_cli.commands import batch, browse, catalogue, copy, demo, edit, evaluate, original, pipeline, query, stats
from sctrack_cli.steps import FORMATS_HELP

app = typer.Typer(
    help="Turn cell segmentations into lineages, keep them in one graph, and ask questions across experiments.",
    epilog="The original SC-Track's `sctrack -a ANNOTATION` works too: see `sctrack -a FILE --help`.",
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)
app.command(epilog=FORMATS_HELP)(pipeline.run)
app.command()(pipeline.ingest)
app.command()(pipeline.track)
app.command(epilog=FORMATS_HELP)(pipeline.export)
app.command()(batch.batch)
app.command()(query.query)
app.command()(stats.stats)
app.command()(edit.edit)
app.command()(browse.browse)
app.command()(evaluate.evaluate)
app.command("list")(catalogue.list_experiments)
app.command()(catalogue.remove)
app.command()(copy.copy)
app.command()(demo.demo)


def main() -> None:
    gc.set_threshold(200_000)  # a networkx graph is many small dicts, and collecting as it grows doubles its cost
    atexit.register(gc.freeze)  # nor need they be searched once more on the way out
    terminal.listen()
    try:
        (original.app if original.is_meant(sys.argv[1:]) else app)(prog_name="sctrack")
    except (DataError, OSError, MemoryError) as error:
        terminal.say(f"error: {terminal.one_line(error)}")
        sys.exit(1)

"""The original SC-Track's command line, `sctrack -a ANNOTATION`. It writes a folder and uses no store."""

from pathlib import Path
from typing import Annotated

from typer import Option, Typer

import sctrack
from sctrack.naming import default_name
from sctrack.writers import Export
from sctrack_cli import options, terminal
from sctrack_cli.commands.pipeline import spare_inputs

OPTIONS = {"-a", "--annotation", "-i", "--image", "-ot", "--ot", "-o", "--output", "-bf", "--bf", "-r", "--range"}

app = Typer(add_completion=False, rich_markup_mode=None, pretty_exceptions_enable=False)


def is_meant(arguments: list[str]) -> bool:
    """It has no command's name, so it starts with one of its options."""
    return bool(arguments) and arguments[0].partition("=")[0] in OPTIONS | {"--force"}


@app.command(context_settings={"help_option_names": ["-h", "--help"]})
def original(
    annotation: Annotated[Path, Option("-a", "--annotation", metavar="PATH", help="VIA JSON, or masks.")],
    image: Annotated[Path | None, Option("-i", "--image", metavar="PATH", help="Images to draw the ids on.")] = None,
    folder: Annotated[Path | None, Option("-ot", "--ot", metavar="DIR", help="Where tracking_output goes.")] = None,
    output: Annotated[Path | None, Option("-o", "--output", metavar="FILE", help="Without -ot, beside this.")] = None,
    bright_field: Annotated[Path | None, Option("-bf", "--bf", metavar="PATH", help="Has no effect.")] = None,
    frames: Annotated[int | None, Option("-r", "--range", metavar="N", min=1, help="Only the first N frames.")] = None,
    force: options.Force = False,
) -> None:
    """Track a movie as the original SC-Track's command did, into DIR/tracking_output."""
    out = (folder or (output or annotation).parent) / "tracking_output"
    spare_inputs(out, annotation, image)
    pending = Export("sc_track", out, force=force)
    experiment = sctrack.ingest(annotation, default_name(annotation), image=image, frames=frames)
    experiment = experiment.tracked(keep_outlines=True)  # like the original, it never joins or parts a user's regions
    pending.write(experiment)
    terminal.summarise(experiment.info.name, experiment.counts())
    terminal.say(f"written to {out}")

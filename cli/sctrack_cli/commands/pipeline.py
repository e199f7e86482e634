"""The main job: ingest, track and export, apart or in one go."""

import os
from contextlib import nullcontext
from pathlib import Path
from typing import Annotated

import typer

from graphstore import Store, open_store
from sctrack.errors import DataError
from sctrack_cli import options, terminal
from sctrack_cli.groups import with_groups
from sctrack_cli.steps import Reading, Tracking, Writing


@with_groups
def ingest(reading: Reading, replace: options.Replace = False, store: options.StoreLocation = None) -> None:
    """Read a segmentation into the store."""
    with open_store(store) as opened:
        opened.check_free(reading.experiment_name, replace=replace)
        experiment = reading.read()
        opened.save(experiment, replace=replace)
    terminal.summarise(experiment.info.name, experiment.counts())


@with_groups
def track(name: options.Name, tracking: Tracking, store: options.StoreLocation = None) -> None:
    """Build an experiment's lineages. Corrections are kept."""
    with open_store(store) as opened:
        experiment = opened.update(name, tracking.track)
    terminal.summarise(name, experiment.counts())


@with_groups
def export(
    name: options.Name,
    out: Annotated[Path, typer.Option(metavar="PATH", help="Where to write.")],
    writing: Writing,
    store: options.StoreLocation = None,
) -> None:
    """Write an experiment's tracks for another tool."""
    with open_store(store) as opened:
        _spare_store(out, opened)
        writing.export(out).write(opened.load(name))


@with_groups
def run(
    reading: Reading,
    tracking: Tracking,
    writing: Writing,
    out: Annotated[Path | None, typer.Option(metavar="PATH", help="Also export to here.")] = None,
    replace: options.Replace = False,
    store: options.StoreLocation = None,
) -> None:
    """Ingest and track as one change; with --out, export too.

    Lineages tracked elsewhere keep their links, unless --method is given.
    """
    with open_store(store) as opened:
        if out:
            _spare_store(out, opened)
            spare_inputs(out, reading.segmentation, reading.image, reading.classes)
        elif writing.format:
            terminal.say(f"no {writing.format} will be written, as there is no --out")
        pending = writing.export(out) if out else None
        opened.check_free(reading.experiment_name, replace=replace)
        experiment = reading.read()
        experiment = tracking.track(experiment, otherwise="default" if experiment.result is None else "imported")
        with pending.staged(experiment) if pending else nullcontext():  # if either fails, neither happens
            opened.save(experiment, replace=replace)
    terminal.summarise(experiment.info.name, experiment.counts())


def spare_inputs(out: Path, *inputs: str | Path | None) -> None:
    """Not even --force may replace what is being read."""
    for given in inputs:
        if given and (_real(given).is_relative_to(_real(out)) or _is_frame_of(_real(out), Path(given).expanduser())):
            raise DataError(f"{out}: writing there would replace the input {given}: choose another place")


def _is_frame_of(file: Path, series: Path) -> bool:
    """Whether it is one of several pictures, named alike but for a number, in this folder or glob pattern."""
    if not file.is_file():
        return False
    from sctrack.readers.folder import LOSSLESS, LOSSY, files_in
    from sctrack.readers.numbering import pattern

    alike = [path for path in files_in(series) if pattern(path.name) == pattern(file.name)]
    return file.suffix.lower() in LOSSLESS + LOSSY and len(alike) > 1 and file in map(_real, alike)


def _spare_store(out: Path, store: Store) -> None:
    ours, theirs = _real(out), _real(store.location)
    if "://" not in store.location and (ours.is_relative_to(theirs) or theirs.is_relative_to(ours)):
        raise DataError(f"{out}: an export cannot share a folder with the store {store.location}: choose another place")


def _real(path: str | Path) -> Path:
    return Path(os.path.realpath(Path(path).expanduser()))

"""The main job: ingest, track and export, apart or in one go."""

from pathlib import Path
from typing import Annotated, Any

import typer

import sctrack
from graphstore import open_store
from sctrack_cli import options, terminal

Segmentation = Annotated[str, typer.Argument(metavar="SEGMENTATION", help="A file, a folder or a glob pattern.")]
NewName = Annotated[str | None, typer.Option(metavar="TEXT", help="The experiment's name.  [default: the file's]")]
Image = Annotated[str | None, typer.Option(metavar="PATH", help="The microscope images, to measure and to view.")]
Classes = Annotated[Path | None, typer.Option(metavar="CSV", help="A table of frame, label and class.")]
Ring = Annotated[int, typer.Option(metavar="PIXELS", min=0, help="Also measure a ring this wide around each cell.")]
Minutes = Annotated[float | None, typer.Option(metavar="X", help="The time between frames.")]
Microns = Annotated[float | None, typer.Option(metavar="X", help="The size of a pixel.")]
Condition = Annotated[str | None, typer.Option(metavar="TEXT", help="The condition, for comparisons.")]
Tags = Annotated[list[str] | None, typer.Option("--tag", metavar="KEY=VALUE", help="A tag; may be repeated.")]
Format = Annotated[str, typer.Option("--format", metavar="FORMAT", help="The export format.")]


def ingest(
    segmentation: Segmentation,
    name: NewName = None,
    image: Image = None,
    classes: Classes = None,
    ring: Ring = 0,
    minutes_per_frame: Minutes = None,
    microns_per_pixel: Microns = None,
    condition: Condition = None,
    tag: Tags = None,
    replace: options.Replace = False,
    store: options.StoreLocation = None,
) -> None:
    """Read a segmentation into the store."""
    name = default_name(segmentation) if name is None else name
    with open_store(store) as opened:
        opened.check_free(name, replace=replace)
        experiment = sctrack.ingest(
            segmentation,
            name,
            image=image,
            classes=classes,
            ring=ring,
            minutes_per_frame=minutes_per_frame,
            microns_per_pixel=microns_per_pixel,
            condition=condition,
            tags=options.pairs("--tag", tag),
        )
        opened.save(experiment, replace=replace)
    terminal.summarise(name, experiment.counts())


def track(
    name: options.Name,
    method: options.Method = "default",
    dead_class: options.DeadClass = None,
    keep_outlines: options.KeepOutlines = False,
    store: options.StoreLocation = None,
) -> None:
    """Build an experiment's lineages. Corrections are kept."""
    settings = track_settings(method, dead_class, keep_outlines)
    with open_store(store) as opened:
        experiment = opened.update(name, lambda stored: stored.tracked(**settings))
    terminal.summarise(name, experiment.counts())


def export(
    name: options.Name,
    out: Annotated[Path, typer.Option(metavar="PATH", help="Where to write.")],
    format: Format = "csv",
    force: options.Force = False,
    store: options.StoreLocation = None,
) -> None:
    """Write an experiment's tracks for another tool."""
    with open_store(store) as opened:
        sctrack.export(opened.load(name), format, out, force=force)


def run(
    segmentation: Segmentation,
    name: NewName = None,
    image: Image = None,
    classes: Classes = None,
    ring: Ring = 0,
    minutes_per_frame: Minutes = None,
    microns_per_pixel: Microns = None,
    condition: Condition = None,
    tag: Tags = None,
    replace: options.Replace = False,
    method: options.Method = "default",
    dead_class: options.DeadClass = None,
    keep_outlines: options.KeepOutlines = False,
    format: Format = "csv",
    out: Annotated[Path | None, typer.Option(metavar="PATH", help="Also export to here.")] = None,
    force: options.Force = False,
    store: options.StoreLocation = None,
) -> None:
    """Ingest and track as one change; with --out, export too."""
    name = default_name(segmentation) if name is None else name
    with open_store(store) as opened:
        opened.check_free(name, replace=replace)
        experiment = sctrack.ingest(
            segmentation,
            name,
            image=image,
            classes=classes,
            ring=ring,
            minutes_per_frame=minutes_per_frame,
            microns_per_pixel=microns_per_pixel,
            condition=condition,
            tags=options.pairs("--tag", tag),
        ).tracked(**track_settings(method, dead_class, keep_outlines))
        opened.save(experiment, replace=replace)
        if out:
            sctrack.export(experiment, format, out, force=force)
    terminal.summarise(name, experiment.counts())


def default_name(segmentation: str) -> str:
    return Path(segmentation).resolve().stem


def track_settings(method: str, dead_class: str | None, keep_outlines: bool) -> dict[str, Any]:
    """Only the default method repairs outlines, so only it needs to be told not to."""
    repairs = {"keep_outlines": True} if keep_outlines and method == "default" else {}
    return {"method": method, "dead_class": dead_class} | repairs

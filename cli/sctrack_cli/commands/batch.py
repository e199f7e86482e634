"""A whole screen: every movie of a sheet, ingested and tracked."""

from collections import Counter
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from graphstore import open_store
from graphstore.folder import FolderStore
from sctrack_cli import options, terminal
from sctrack_cli.groups import with_groups
from sctrack_cli.steps import Tracking

if TYPE_CHECKING:
    from sctrack_cli.batch.job import Outcome

Sheet = Annotated[Path, typer.Argument(metavar="SHEET", help="A CSV table with a row for each movie.")]
Jobs = Annotated[int | None, typer.Option(metavar="N", min=1, help="How many movies at once.  [default: 1]")]
Scheduler = Annotated[str | None, typer.Option(metavar="ADDRESS", help="Run on this Dask scheduler's workers.")]
Replace = Annotated[bool, typer.Option("--replace", help="Replace a different movie of the same name.")]


@with_groups
def batch(
    sheet: Sheet,
    tracking: Tracking,
    jobs: Jobs = None,
    scheduler: Scheduler = None,
    replace: Replace = False,
    store: options.StoreLocation = None,
) -> None:
    """Ingest and track every movie of a sheet. A second run does only what is left.

    The sheet needs the column segmentation, and may have name, image, classes, ring, minutes_per_frame,
    microns_per_pixel and condition. Other columns become tags. Paths start from the sheet's folder.
    """
    from sctrack_cli.batch.cluster import run_on_cluster
    from sctrack_cli.batch.job import Job
    from sctrack_cli.batch.processes import run_in_processes
    from sctrack_cli.batch.sheet import read_sheet

    if scheduler is not None and (jobs or not scheduler.strip()):
        raise typer.BadParameter("it takes an address, and no --jobs: the workers set that", param_hint="--scheduler")
    movies = read_sheet(sheet.expanduser())
    with open_store(store) as opened:
        opened.entries()  # a bad store fails once, and not for every movie
        location = str(opened.root) if isinstance(opened, FolderStore) else opened.location
        work = [Job(movie, tracking, location, replace) for movie in movies]
        outcomes: dict[str, Outcome] = {}
        for outcome in run_on_cluster(work, scheduler) if scheduler else run_in_processes(work, jobs or 1):
            outcomes[outcome.name] = outcome
            _report(outcome, f"[{len(outcomes)}/{len(work)}] {outcome.name}")
        stored = opened.entries()
    for job in work:
        if job.name not in stored and outcomes[job.name].status != "failed":
            outcomes[job.name] = job.failed(f"a worker stored it, but not in {location} as this machine sees it")
    _conclude([outcomes[job.name] for job in work])


def _report(outcome: "Outcome", label: str) -> None:
    if outcome.status == "stored":
        terminal.summarise(label, outcome.counts)
    else:
        terminal.say(f"{label}: {outcome.status}")
    for notice in outcome.notices:
        terminal.say(f"  {notice}")


def _conclude(outcomes: list["Outcome"]) -> None:
    tally = Counter(outcome.status for outcome in outcomes)
    terminal.say(", ".join(f"{count:,} {status}" for status, count in sorted(tally.items(), reverse=True)))
    for outcome in outcomes:
        if outcome.status == "failed":
            terminal.say(f"error: {outcome.name}: {outcome.reason}")
    if tally["failed"]:
        raise typer.Exit(1)

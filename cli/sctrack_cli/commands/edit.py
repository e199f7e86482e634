"""Correcting an experiment's lineages, and changing what is said about it."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from typing import TYPE_CHECKING, Annotated, Any

import typer

from graphstore import Entry, Store, open_store
from sctrack.errors import DataError
from sctrack_cli import options, terminal
from sctrack_cli.selection import selected

if TYPE_CHECKING:
    from sctrack.experiment import Experiment

type Change = Callable[[Experiment], Experiment]

Pair = tuple[int, int] | None
Link = Annotated[Pair, typer.Option(metavar="ID ID", help="These two detections are one cell.")]
Unlink = Annotated[Pair, typer.Option(metavar="ID ID", help="Remove the link between two detections.")]
Accept = Annotated[Pair, typer.Option(metavar="ID ID", help="Confirm a link, or the division that it is part of.")]
Division = Annotated[tuple[int, int, int] | None, typer.Option(metavar="ID ID ID", help="A mother and her daughters.")]
Death = Annotated[int | None, typer.Option(metavar="ID", help="The cell dies at this detection.")]
Reject = Annotated[str | None, typer.Option(metavar="IDS|CYPHER", help="These detections are not cells.")]
Keep = Annotated[str | None, typer.Option(metavar="IDS|CYPHER", help="These rejected detections are cells.")]
SetClass = Annotated[str | None, typer.Option(metavar="CLASS", help="Give this class to the detections of --where.")]
Where = Annotated[str | None, typer.Option(metavar="IDS|CYPHER", help="The detections for --set-class.")]
Undo = Annotated[bool, typer.Option("--undo", help="Drop the last correction.")]
Drop = Annotated[
    str | None, typer.Option(metavar="ENTRY", help="Drop the correction that the log lists as this entry.")
]
Clear = Annotated[bool, typer.Option("--clear-corrections", help="Drop every correction.")]
Set = Annotated[
    list[str] | None,
    typer.Option(
        "--set",
        metavar="KEY=VALUE",
        help="Change name, condition, minutes_per_frame, microns_per_pixel or a tag. No value removes it.",
    ),
]
DryRun = Annotated[bool, typer.Option("--dry-run", help="Show what would change, and store nothing.")]


def edit(
    name: options.Name,
    link: Link = None,
    unlink: Unlink = None,
    accept: Accept = None,
    division: Division = None,
    death: Death = None,
    reject: Reject = None,
    keep: Keep = None,
    set_class: SetClass = None,
    where: Where = None,
    undo: Undo = False,
    drop: Drop = None,
    clear_corrections: Clear = False,
    set_: Set = None,
    dry_run: DryRun = False,
    format: options.RowFormat = "table",
    store: options.StoreLocation = None,
) -> None:
    """Correct an experiment, or with no option show its log of corrections.

    An ID is a Detection's `id`; IDS are several, as in 12,57. CYPHER is a query that returns Detection nodes, and
    may use $experiment. Corrections are kept when the experiment is tracked again.
    """
    if (set_class is None) != (where is None):
        raise typer.BadParameter("--set-class and --where go together")
    kinds = {"link": link, "unlink": unlink, "accept": accept, "division": division, "reject": reject, "keep": keep}
    kinds |= {"class": where, "death": None if death is None else (death,)}  # type: ignore[dict-item]
    asked = [(kind, cells) for kind, cells in kinds.items() if cells is not None]
    settings = options.pairs("--set", set_)
    if len(asked) + undo + (drop is not None) + clear_corrections + bool(settings) > 1:
        raise typer.BadParameter("make one change at a time")

    with open_store(store) as opened:
        stored, experiment = opened.entry(name), opened.load(name)
        if asked:
            change = _correction(opened, stored, experiment, *asked[0], set_class, format if dry_run else None)
        elif undo or drop is not None:
            change = _undoing(experiment, drop)
        elif clear_corrections:
            change = type(experiment).without_corrections
        elif settings:
            change = _setting(settings)
        else:
            return _print_log(experiment, format)
        after = change(experiment) if dry_run else opened.update(name, change)
        if dry_run and after.info.name != name:
            opened.check_free(after.info.name)
    _report(experiment, after)
    if dry_run:
        terminal.say("dry run: nothing was stored")


def _correction(
    store: Store, stored: Entry, seen: Experiment, kind: str, cells: Any, cell_class: str | None, listing: str | None
) -> Change:
    """The entry is written now, while the ids mean what they meant; another writer may then get in first."""
    from sctrack.rewrites.corrections import new_entry

    graph = seen.graph
    ids = selected(store, stored, cells) if isinstance(cells, str) else list(cells)
    if not ids:
        terminal.say(f"{seen.info.name}: the query returned none of its detections")
        raise typer.Exit
    entry = new_entry(graph, kind, ids, cell_class)
    if listing:
        table = seen.tables.detections()[ids].select("id", "frame", "label", "track", "x", "y", "area", "class")
        terminal.print_rows(table.columns, table.iter_rows(), listing)

    def change(current: Experiment) -> Experiment:
        if store.entry(seen.info.name).parts["input"] != stored.parts["input"]:
            raise DataError(f"{seen.info.name!r} was replaced in the meantime: nothing was changed")
        return current.corrected(entry)

    return change


def _undoing(seen: Experiment, entry_id: str | None) -> Change:
    if entry_id is None and seen.corrections:
        entry_id = seen.corrections[-1]["id"]  # not one that another writer adds in the meantime
    return lambda current: current.undo(entry_id)


def _setting(settings: dict[str, str]) -> Change:
    def change(experiment: Experiment) -> Experiment:
        fields: dict[str, Any] = {"tags": dict(experiment.info.tags)}
        for key, value in settings.items():
            if (field := key.replace("-", "_")) in ("minutes_per_frame", "microns_per_pixel"):
                try:
                    fields[field] = float(value) if value else None
                except ValueError:
                    raise DataError(f"{field} must be a number above 0, not {value!r}") from None
            elif key in ("name", "condition"):
                fields[key] = value if key == "name" else value or None
            elif value:
                fields["tags"][key] = value
            elif fields["tags"].pop(key, None) is None:
                raise DataError(f"{experiment.info.name!r} has no tag {key!r} to remove")
        return replace(experiment, info=replace(experiment.info, **fields))

    return change


def _print_log(experiment: Experiment, format: str) -> None:
    from sctrack.rewrites.corrections import describe

    rows = [
        [number, entry["id"], entry["time"], describe(entry), experiment.lapsed.get(entry["id"])]
        for number, entry in enumerate(experiment.corrections, 1)
    ]
    terminal.print_rows(["number", "entry", "time", "correction", "lapsed"], rows, format)


def _report(before: Experiment, after: Experiment) -> None:
    from sctrack.rewrites.corrections import describe

    were, are = ({entry["id"]: entry for entry in e.corrections} for e in (before, after))
    for entry_id, entry in (were | are).items():
        if entry_id not in are:
            terminal.say(f"dropped: {describe(entry)}")
        elif entry_id not in were:
            terminal.say(f"added: {describe(entry)}")
        elif entry_id in after.lapsed and entry_id not in before.lapsed:
            terminal.say(f"no longer applies: {describe(entry)}: {after.lapsed[entry_id]}")
    terminal.summarise(after.info.name, after.counts())

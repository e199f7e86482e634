"""Replays the log: first what it says about links, then the filling of the gaps those leave, then classes."""

import json
from collections.abc import Sequence
from typing import NamedTuple

from sctrack.graph import TrackGraph
from sctrack.rewrites.corrections.draft import Draft
from sctrack.rewrites.corrections.entries import Cell, Correction, Place, name_of
from sctrack.rewrites.corrections.filling import fill_gaps
from sctrack.rewrites.corrections.finder import Finder, Lapsed, Neighbourhood


class Replayed(NamedTuple):
    graph: TrackGraph
    lapsed: dict[str, str]  # by entry id, why an entry did not take its whole effect


def replay(result: TrackGraph, corrections: Sequence[Correction]) -> Replayed:
    if not corrections:
        return Replayed(result, {})
    corrections, lapsed = _without_rejections_taken_back(corrections), {}
    draft = Draft(result)
    finder = Finder(draft)
    for entry in corrections:
        try:
            _change_links(draft, finder, entry)
        except Lapsed as why:
            lapsed[entry["id"]] = str(why)
    graph = draft.finished()
    new = fill_gaps(graph)
    lapsed |= _set_classes(graph, finder, [entry for entry in corrections if entry["kind"] == "class"])
    for detection in new:
        graph.classes[detection] = graph.classes[detection] or graph.classes[graph.parent[detection]]
    unwanted = [cell for entry in corrections if entry["kind"] == "reject" for cell in entry["cells"] if _filled(cell)]
    return Replayed(_without_filled(graph, unwanted) if unwanted else graph, lapsed)


def _without_rejections_taken_back(corrections: Sequence[Correction]) -> list[Correction]:
    """A cell that was rejected and later kept is never rejected, so it is still in its track."""
    kept_later: set[int | str] = set()
    entries = []
    for entry in reversed(corrections):
        if entry["kind"] == "keep":
            kept_later.update(map(_key, entry["cells"]))
        elif entry["kind"] == "reject" and kept_later:
            entry = entry | {"cells": [cell for cell in entry["cells"] if _key(cell) not in kept_later]}
        entries.append(entry)
    return entries[::-1]


def _change_links(draft: Draft, finder: Finder, entry: Correction) -> None:
    cells = [cell for cell in entry["cells"] if not _filled(cell)]
    match entry["kind"]:
        case "link" | "division" | "accept":
            parent, *children = finder.ends(cells)
            draft.connect(parent, children)
        case "unlink":
            for child in [i for cell in cells[1:] for i in finder.all(cell)]:
                if any(draft.path(parent, child) for parent in finder.all(cells[0])):
                    draft.cut(child)
        case "death":
            draft.end(finder.ends(cells)[0], "died")
        case "keep":
            for cell in cells:
                finder.keep(cell)
        case "reject":
            found = [finder.alone(cell) for cell in cells]
            ids = {i for some in found for i in some}
            draft.remove(ids)
            for cell, some in zip(cells, found, strict=True):
                if not some and not ids.issuperset(finder.all(cell)):
                    raise Lapsed(f"{name_of(cell)} is no longer parted from its neighbour")


def _set_classes(graph: TrackGraph, finder: Finder, entries: list[Correction]) -> dict[str, str]:
    if not entries:
        return {}
    detections, lapsed = graph.detections, {}
    anything, filled = Neighbourhood(graph, graph.kept), Neighbourhood(graph, graph.origin == "filled")

    def find(cell: Cell) -> list[int]:
        if isinstance(cell, int):
            found = finder.all(cell)
            if graph.kept[found[0]]:
                return found
            return found + filled.at(detections.frame[cell], detections.position[cell], detections.area[cell])
        return anything.at(cell["frame"], [cell["x"], cell["y"]], cell["area"]) if _filled(cell) else finder.all(cell)

    for entry in entries:
        found = [find(cell) for cell in entry["cells"]]
        ids = [i for some in found for i in some]
        graph.classes[ids] = entry["class"]
        if not ids:  # a filled cell that has gone from among others needs no class
            lapsed[entry["id"]] = f"{name_of(entry['cells'][0])} is no longer there"
    return lapsed


def _without_filled(graph: TrackGraph, places: list[Place]) -> TrackGraph:
    """Where a person saw no cell, the link passes over the frame."""
    filled, draft = Neighbourhood(graph, graph.origin == "filled"), Draft(graph)
    draft.remove({i for p in places for i in filled.at(p["frame"], [p["x"], p["y"]], p["area"])})
    return draft.finished()


def _filled(cell: Cell) -> bool:
    return not isinstance(cell, int) and cell["origin"] == "filled"


def _key(cell: Cell) -> int | str:
    return cell if isinstance(cell, int) else json.dumps([cell["frame"], cell["x"], cell["y"]])

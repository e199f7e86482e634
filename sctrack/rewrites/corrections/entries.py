"""The entries of the log, as JSON: {"id", "time", "kind", "cells"}, and "class" where one is set.

A cell is an input id. A derived detection's id changes with every tracking, so it is named by its place:
{"origin", "frame", "x", "y", "area", "sources"}.
"""

import os
from collections.abc import Sequence
from datetime import UTC, datetime
from typing import Any

import numpy as np

from sctrack.errors import DataError
from sctrack.graph import TrackGraph
from sctrack.info import LONGEST_TEXT
from sctrack.rewrites.corrections.draft import ORPHANED

type Place = dict[str, Any]
type Cell = int | Place
type Correction = dict[str, Any]

KINDS = ("link", "unlink", "division", "accept", "reject", "keep", "class", "death")
CELLS_DESCRIBED = 4


def new_entry(graph: TrackGraph, kind: str, ids: Sequence[int], cell_class: str | None = None) -> Correction:
    """The entry for a decision about detections of this graph. Raises if the decision makes no sense there."""
    if kind not in KINDS:
        raise DataError(f"there is no correction {kind!r}: choose from {', '.join(KINDS)}")
    if not len(ids):
        raise DataError("a correction needs at least one detection")
    for i in ids:
        if isinstance(i, bool) or not isinstance(i, int | np.integer) or not 0 <= i < len(graph):
            raise DataError(f"there is no detection {i!r}: the ids run from 0 to {len(graph) - 1}")
    cells = [int(i) for i in ids]
    match kind:
        case "link" | "unlink" | "division" | "accept":
            cells = _ends(graph, kind, cells)
        case "death" if len(cells) == 1:
            cells = [_seen_before(graph, cells[0])]
        case "death":
            raise DataError("a death is marked at one detection")
        case "keep" if set(graph.rejected[cells]) <= {"", ORPHANED}:
            raise DataError("there is nothing to keep: none of these is a rejected cell")
    time = datetime.now(UTC).isoformat(timespec="seconds")
    entry = {"id": os.urandom(8).hex(), "time": time, "kind": kind}
    entry |= {"class": _checked_class(cell_class)} if kind == "class" else {}
    return entry | {"cells": [_name(graph, i) for i in dict.fromkeys(cells)]}


def describe(entry: Correction) -> str:
    cells = entry["cells"]
    names = [name_of(cell) for cell in cells[:CELLS_DESCRIBED]]
    match entry["kind"]:
        case "link" | "unlink" | "division" | "accept":
            what = f"{names[0]} → {', '.join(names[1:])}"
        case _:
            what = ", ".join(names) if len(cells) <= CELLS_DESCRIBED else f"{len(cells):,} detections"
    return f"class {entry['class']} for {what}" if entry["kind"] == "class" else f"{entry['kind']} {what}"


def name_of(cell: Cell) -> str:
    if isinstance(cell, int):
        return str(cell)
    return f"the {cell['origin']} cell at ({cell['x']:.0f}, {cell['y']:.0f}) in frame {cell['frame']}"


def _ends(graph: TrackGraph, kind: str, ids: list[int]) -> list[int]:
    """The parent, then its children. Filled detections are only guesses, so the cells seen around them are named."""
    if kind == "division" and len(ids) < 3:
        raise DataError("a division needs a mother and at least two daughters")
    if len(ids) < 2 or (len(ids) > 2 and kind in ("link", "unlink")):
        raise DataError(f"{kind} needs two detections, the earlier one first")
    frame = graph.detections.frame
    for child in ids[1:]:
        if frame[child] <= frame[ids[0]]:
            raise DataError(
                f"a link must go forward in time, but detection {ids[0]} is in frame {frame[ids[0]]} "
                f"and detection {child} in frame {frame[child]}"
            )
    parent, children = _seen_before(graph, ids[0]), [seen for i in ids[1:] for seen in _seen_after(graph, i)]
    if kind in ("unlink", "accept"):
        linked = _seen_children(graph, parent)
        if not set(children) <= set(linked):
            raise DataError(f"detection {ids[0]} is not linked to {' and '.join(map(str, ids[1:]))}")
        return [parent, *(linked if kind == "accept" else children)]
    if len(children) != len(ids) - 1:
        raise DataError("a filled mother stands for no one cell that was seen: name one of her daughters")
    if len(set(children)) < len(children):
        raise DataError("the daughters of a division must be different cells")
    return [parent, *children]


def _seen_before(graph: TrackGraph, detection: int) -> int:
    while graph.origin[detection] == "filled":
        if graph.parent[detection] < 0:
            raise DataError(f"detection {detection} was filled in before its cell was seen: it can only be rejected")
        detection = int(graph.parent[detection])
    return detection


def _seen_after(graph: TrackGraph, detection: int) -> list[int]:
    seen = _seen_children(graph, detection) if graph.origin[detection] == "filled" else [detection]
    if not seen:
        raise DataError(f"detection {detection} was filled in after its cell was last seen: it can only be rejected")
    return seen


def _seen_children(graph: TrackGraph, detection: int) -> list[int]:
    seen: list[int] = []
    waiting = [detection]
    while waiting:
        for child in np.flatnonzero(graph.parent == waiting.pop()).tolist():
            (waiting if graph.origin[child] == "filled" else seen).append(child)
    return seen


def _checked_class(name: str | None) -> str:
    name = (name or "").strip()
    if not 0 < len(name) <= LONGEST_TEXT or not name.isprintable():
        raise DataError(f"a class must have 1 to {LONGEST_TEXT} printable characters")
    return name


def _name(graph: TrackGraph, detection: int) -> Cell:
    if detection < len(graph.movie.detections):
        return detection
    detections = graph.detections
    x, y = detections.position[detection].tolist()
    return {
        "origin": graph.origin[detection],
        "frame": int(detections.frame[detection]),
        "x": x,
        "y": y,
        "area": float(np.nan_to_num(detections.area[detection])),
        "sources": list(graph.sources[detection]),
    }

"""Finds the detections that an entry names, though the tracker may since have repaired them differently."""

from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property

import numpy as np

from sctrack.arrays import Array
from sctrack.graph import TrackGraph
from sctrack.rewrites.corrections.draft import RULE, Draft
from sctrack.rewrites.corrections.entries import Cell, Place, name_of

REPAIRS = ("parted", "rejoined")
WHOLE = 0.9  # the share of an outline that its rejected parts must make up for it to be rejected unparted


class Lapsed(Exception):
    """An entry cannot take effect on this result. The message says why."""


class Finder:
    def __init__(self, draft: Draft) -> None:
        self.draft, self.detections = draft, draft.graph.detections
        self._meant: dict[int, Cell] = {}  # the cell that each detection has been taken for
        self._rejected_area: dict[int, float] = defaultdict(float)

    def all(self, cell: Cell) -> list[int]:
        """The detections that now stand for a cell that was seen: itself, or what a repair made of it."""
        if isinstance(cell, int):
            return self._repairs[cell] if self._replaced(cell) else [cell]
        found = list(dict.fromkeys(i for source in self._sources(cell) for i in self.all(source)))
        return [self._nearest(found, [cell["x"], cell["y"]])] if cell["origin"] == "parted" and found else found

    def ends(self, cells: Sequence[Cell]) -> list[int]:
        """One detection for each cell of a link, a division or a death."""
        for _ in range(2):  # telling a later cell apart can take back the repair that an earlier one was found in
            ends = [self._one(cells[0], cells[-1]), *(self._one(cell, cells[0]) for cell in cells[1:])]
        if len(set(ends)) < len(ends):
            raise Lapsed("its cells are now one outline")
        return ends

    def alone(self, cell: Cell) -> list[int]:
        """The detections that are this cell and no more of any other, for rejecting it. Empty if there are none."""
        found = self.all(cell)
        if isinstance(cell, int):
            if len(found) == 1 and len(pieces := self._sources_of(found[0])) > 1:
                others = [piece for piece in pieces if piece != cell]
                self._take_back(found[0], max(others, key=self.detections.area.__getitem__))
                return [cell]
        elif cell["origin"] == "parted" and found and self.draft.graph.origin[found[0]] != "parted":
            self._rejected_area[found[0]] += cell["area"]
            return found if self._rejected_area[found[0]] >= WHOLE * self.detections.area[found[0]] else []
        return found

    def keep(self, cell: Cell) -> None:
        """Keep a cell. An input outline that a repair replaced comes back as it was given."""
        found = self.all(cell)
        if isinstance(cell, int) and self._replaced(cell):
            self._take_back(max(found, key=self.detections.area.__getitem__), cell)
        else:
            self.draft.reason[found] = ""

    def _one(self, cell: Cell, other: Cell) -> int:
        found = self.all(cell)
        if not found:
            raise Lapsed(f"{name_of(cell)} is no longer there")
        taken = [i for i in found if self._meant.get(i) == cell]
        free = [i for i in found if i not in self._meant]
        tracked = [i for i in free if not self.draft.reason[i]]
        one = self._nearest(taken or tracked or free or found, self._position(other))
        earlier = self._meant.get(one, cell)
        if isinstance(cell, int) and isinstance(earlier, int) and earlier != cell and cell in self._sources_of(one):
            self._take_back(one, earlier)  # the log treats two pieces that the tracker rejoined as two cells
            return cell
        if _different_parts(cell, earlier):
            raise Lapsed(f"{name_of(cell)} is no longer parted from its neighbour")
        self._meant[one] = cell
        return one

    def _take_back(self, repaired: int, heir: int) -> None:
        """Undo the repair that made a detection. The input outline `heir` gets its place in the track."""
        sources, draft = self._sources_of(repaired), self.draft
        reason = draft.reason[repaired]
        draft.substitute(repaired, heir)
        draft.remove({i for source in sources for i in self._repairs.pop(source, [])})
        draft.reason[sources] = RULE if reason == RULE else ""
        draft.reason[heir] = ""

    def _replaced(self, detection: int) -> bool:
        return self.draft.reason[detection] in REPAIRS and detection in self._repairs

    @cached_property
    def _repairs(self) -> dict[int, list[int]]:
        """For each input outline that was replaced, the detections made from it."""
        graph, made = self.draft.graph, defaultdict(list)
        for derived in graph.sources:
            if graph.origin[derived] != "filled" and graph.rejected[derived] not in REPAIRS:
                for source in self._sources_of(derived):
                    made[source].append(derived)
        return dict(made)

    def _sources_of(self, detection: int) -> list[int]:
        frame = self.draft.frame
        return [i for i in self.draft.graph.sources.get(detection, ()) if frame[i] == frame[detection]]

    def _sources(self, place: Place) -> list[int]:
        return [i for i in place["sources"] if self.draft.frame[i] == place["frame"]]

    def _position(self, cell: Cell) -> Sequence[float]:
        return self.detections.position[cell] if isinstance(cell, int) else [cell["x"], cell["y"]]

    def _nearest(self, ids: list[int], position: Sequence[float]) -> int:
        return ids[int(np.argmin(np.linalg.norm(self.detections.position[ids] - position, axis=1)))]


class Neighbourhood:
    """Finds, by position alone, the kept detection that is where a filled or a rejected one was."""

    def __init__(self, graph: TrackGraph, among: Array) -> None:
        ids = np.flatnonzero(among & graph.kept)
        self._ids = ids[np.argsort(graph.detections.frame[ids], kind="stable")]
        self._frame, self._position = graph.detections.frame[self._ids], graph.detections.position[self._ids]

    def at(self, frame: int, position: Sequence[float], area: float) -> list[int]:
        first, stop = self._frame.searchsorted([frame, frame + 1])
        distance = np.linalg.norm(self._position[first:stop] - position, axis=1)
        return [int(self._ids[first + distance.argmin()])] if stop > first and distance.min() <= _radius(area) else []


def _different_parts(a: Cell, b: Cell) -> bool:
    if isinstance(a, int) or isinstance(b, int) or not a["origin"] == b["origin"] == "parted":
        return False
    return bool(np.hypot(a["x"] - b["x"], a["y"] - b["y"]) > _radius(min(a["area"], b["area"])) / 2)


def _radius(area: float) -> float:
    """At least a pixel, which is all the room that a bare point has."""
    return float(np.fmax(np.sqrt(area / np.pi), 1))

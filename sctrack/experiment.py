"""One movie with all that is known about it."""

from __future__ import annotations

import logging
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from sctrack.errors import DataError
from sctrack.graph import TrackGraph
from sctrack.info import Info
from sctrack.movie import Movie
from sctrack.rewrites.corrections import Correction, Replayed, describe, new_entry, replay
from sctrack.tables import Tables


@dataclass(frozen=True, eq=False)
class Experiment:
    """The three parts that a store keeps: the input, the corrections and the tracker's result.

    It never changes: each correction gives a new experiment. Ids are those of `graph`.

        store.update("well-3", lambda experiment: experiment.link(120, 171).reject([88]))
    """

    info: Info
    movie: Movie
    corrections: tuple[Correction, ...] = ()
    result: TrackGraph | None = None

    @cached_property
    def _replayed(self) -> Replayed:
        if self.result is None:
            raise DataError(f"{self.info.name!r} has not been tracked: run `sctrack track` first")
        return replay(self.result, self.corrections)

    @property
    def graph(self) -> TrackGraph:
        """The result with the corrections made: what exports, queries and the browser show."""
        return self._replayed.graph

    @property
    def lapsed(self) -> dict[str, str]:
        """By their ids, the corrections that cannot take effect on this result, and why. They stay in the log."""
        return self._replayed.lapsed if self.corrections else {}

    @property
    def tables(self) -> Tables:
        return Tables(self.graph, self.info.minutes_per_frame)

    def tracked(self, method: str = "default", **options: Any) -> Experiment:
        from sctrack.methods import run

        tracked = replace(self, result=run(self.movie, method, **options))
        for number, entry in enumerate(self.corrections, 1):
            if why := tracked.lapsed.get(entry["id"]):
                message = "%s: correction %d (%s) no longer applies: %s"
                logging.getLogger(__name__).warning(message, self.info.name, number, describe(entry), why)
        tracked._check_dead_class(self.result.settings.get("dead_class") if self.result is not None else None)
        return tracked

    def _check_dead_class(self, before: str | None) -> None:
        """One that is misspelt or forgotten would quietly give no deaths."""
        log, name = logging.getLogger(__name__), self.info.name
        dead_class = self.graph.settings.get("dead_class")
        if dead_class and dead_class not in (classes := set(self.graph.classes.tolist())):
            message = "%s: no detection has the class %r, so it marks no deaths; the classes are: %s"
            log.warning(message, name, dead_class, ", ".join(sorted(classes - {""})) or "none")
        elif before and not dead_class:
            log.warning("%s: the dead class was %r: give it again to keep those deaths", name, before)

    def link(self, earlier: int, later: int) -> Experiment:
        """They are one cell. Whatever else followed the earlier or led to the later is unlinked."""
        return self.corrected(new_entry(self.graph, "link", [earlier, later]))

    def unlink(self, earlier: int, later: int) -> Experiment:
        return self.corrected(new_entry(self.graph, "unlink", [earlier, later]))

    def divide(self, mother: int, *daughters: int) -> Experiment:
        return self.corrected(new_entry(self.graph, "division", [mother, *daughters]))

    def accept(self, earlier: int, later: int) -> Experiment:
        """Confirm a link, or the whole division that it is part of, so that no later tracking can change it."""
        return self.corrected(new_entry(self.graph, "accept", [earlier, later]))

    def reject(self, ids: Iterable[int]) -> Experiment:
        """They are not cells. Their tracks are bridged."""
        return self.corrected(new_entry(self.graph, "reject", list(ids)))

    def keep(self, ids: Iterable[int]) -> Experiment:
        """They are cells, though a person or the tracker rejected them."""
        return self.corrected(new_entry(self.graph, "keep", list(ids)))

    def set_class(self, ids: Iterable[int], name: str) -> Experiment:
        return self.corrected(new_entry(self.graph, "class", list(ids), name))

    def mark_death(self, detection: int) -> Experiment:
        """The cell dies here: its track ends, with the fate `died`."""
        return self.corrected(new_entry(self.graph, "death", [detection]))

    def corrected(self, entry: Correction) -> Experiment:
        after = replace(self, corrections=(*self.corrections, entry))
        if why := after.lapsed.get(entry["id"]):
            raise DataError(f"cannot make the correction `{describe(entry)}`: {why}")
        return after

    def undo(self, entry_id: str | None = None) -> Experiment:
        """Drop the last correction, or the one with this id."""
        if entry_id is None and self.corrections:
            return replace(self, corrections=self.corrections[:-1])
        left = tuple(entry for entry in self.corrections if entry["id"] != entry_id)
        if len(left) == len(self.corrections):
            raise DataError(f"{self.info.name!r} has no {'such correction' if entry_id else 'corrections'} to undo")
        return replace(self, corrections=left)

    def without_corrections(self) -> Experiment:
        return replace(self, corrections=())

    def counts(self) -> dict[str, int]:
        """The headline figures."""
        if self.result is None:
            return {"detections": len(self.movie.detections)}
        graph = self.graph
        repaired = (graph.rejected == "parted") | (graph.rejected == "rejoined")
        given = graph.origin == "input"
        return {
            "detections": len(self.movie.detections),
            "tracks": len(graph.tracks),
            "lineages": int((graph.tracks.parent == 0).sum()),
            "divisions": int((graph.tracks.daughters > 0).sum()),
            "filled": int(((graph.origin == "filled") & graph.kept).sum()),
            "repaired": int((given & repaired).sum()),
            "rejected": int((given & ~graph.kept & ~repaired).sum()),
            "corrections": len(self.corrections),
        }

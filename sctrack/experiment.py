"""One movie with all that is known about it."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from sctrack.errors import DataError
from sctrack.graph import TrackGraph
from sctrack.info import Info
from sctrack.movie import Movie
from sctrack.rewrites.corrections import Correction, replay
from sctrack.tables import Tables


@dataclass(frozen=True, eq=False)
class Experiment:
    """The three parts that a store keeps: the input, the corrections and the tracker's result."""

    info: Info
    movie: Movie
    corrections: tuple[Correction, ...] = ()
    result: TrackGraph | None = None

    @cached_property
    def graph(self) -> TrackGraph:
        """The result with the corrections made: what exports, queries and the browser show."""
        if self.result is None:
            raise DataError(f"{self.info.name!r} has not been tracked: run `sctrack track` first")
        return replay(self.result, self.corrections)

    @property
    def tables(self) -> Tables:
        return Tables(self.graph, self.info.minutes_per_frame)

    def tracked(self, method: str = "default", **options: Any) -> Experiment:
        from sctrack.methods import run

        return replace(self, result=run(self.movie, method, **options))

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

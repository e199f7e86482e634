"""Scores the peers' links, with their gaps filled, as they draw no outlines of their own."""

import json
import zlib
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from harness.timing import timed

from scoring.cases import Case
from sctrack.arrays import Array
from sctrack.detections import Detections
from sctrack.graph import TrackGraph
from sctrack.interpolation import settled
from sctrack.movie import Movie
from sctrack.rewrites import gaps

BENCHMARKS = Path(__file__).absolute().parent.parent


@dataclass(frozen=True)
class Peers:
    python: Path
    btrack_configuration: Path
    cache: Path | None

    def scores(self, case: Case) -> dict[str, dict]:
        """By peer. Cached scores serve only for the very same masks and configuration."""
        key = (
            f"{case.sequence}, {case.condition}, {zlib.crc32(self.btrack_configuration.read_bytes(), case.checksum):x}"
        )
        known = json.loads(self.cache.read_text()) if self.cache and self.cache.exists() else {}
        if key not in known:
            command = (
                self.python.absolute(),
                "-m",
                "scoring.peer_links",
                case.masks,
                self.btrack_configuration.absolute(),
            )
            found = timed(*command, folder=BENCHMARKS).report
            known[key] = {peer: case.score(_graph(case.movie, links)) for peer, links in found.items()}
            if self.cache:
                self.cache.write_text(json.dumps(known, indent=1))
        return known[key]


def _graph(movie: Movie, links: list) -> TrackGraph:
    cells, graph = movie.detections, TrackGraph(movie)
    id_of = {key: index for index, key in enumerate(zip(cells.frame.tolist(), cells.label.tolist(), strict=True))}
    parents, children = np.array([[id_of[tuple(end)] for end in link] for link in links], np.int64).reshape(-1, 2).T
    forward = cells.frame[parents] < cells.frame[children]
    graph.link(parents[forward], children[forward], "imported")
    gaps.apply(graph, gaps.find(graph), _on_a_straight_line)
    graph.check()
    return graph


def _on_a_straight_line(graph: TrackGraph, before: Array, after: Array, frame: Array) -> Detections:
    cells = graph.detections
    share = ((frame - cells.frame[before]) / (cells.frame[after] - cells.frame[before]))[:, None]
    return settled(graph, before, after, frame, (1 - share) * cells.position[before] + share * cells.position[after])

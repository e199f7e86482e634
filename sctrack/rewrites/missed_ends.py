"""Carries a track on to the movie's first or last frame, where its cell was most likely there but missed."""

from dataclasses import dataclass

import numpy as np

from sctrack.arrays import Array
from sctrack.graph import TrackGraph
from sctrack.interpolation import settled
from sctrack.linking.learned.evidence import Evidence

LIKELY = 0.6
MOST_FRAMES = 3


@dataclass(frozen=True)
class Ends:
    detections: Array
    frame: Array  # the movie's first or last
    chance: Array


def find(graph: TrackGraph, evidence: Evidence) -> Ends:
    tracks, frame = graph.tracks, graph.detections.frame
    ends = np.concatenate([first := tracks.first[tracks.parent == 0], last := tracks.last[tracks.daughters == 0]])
    edge = np.repeat([0, graph.movie.frames - 1], [len(first), len(last)])
    chance = np.concatenate([evidence.missed_before[first], evidence.missed_after[last]])
    filmed = np.bincount(frame, minlength=graph.movie.frames)[edge] > 0
    likely = filmed & (chance > LIKELY) & (frame[ends] != edge) & (abs(frame[ends] - edge) <= MOST_FRAMES)
    return Ends(ends[likely], edge[likely], chance[likely])


def apply(graph: TrackGraph, matches: Ends) -> None:
    ends, start = matches.detections, matches.frame == 0
    if len(ends):
        made = settled(graph, ends, ends, matches.frame, graph.detections.position[ends])
        made_ids = graph.derive(made, "filled", ends[:, None].tolist())
        graph.link(np.where(start, made_ids, ends), np.where(start, ends, made_ids), "gap", matches.chance)

"""Joins a track's end to another's start on weaker evidence, once neither has anything better."""

import numpy as np

from sctrack.arrays import Array
from sctrack.graph import TrackGraph
from sctrack.linking.learned.evidence import Links
from sctrack.linking.learned.selection import emit, favourites

PLAUSIBLE = 0.15
TURNS = 3


def find(graph: TrackGraph, links: Links) -> Array:
    ends, starts, matches = graph.child_count == 0, graph.parent < 0, []
    for _ in range(TURNS):
        free = np.flatnonzero((links.chance > PLAUSIBLE) & ends[links.a] & starts[links.b])
        matches.append(chosen := favourites(links, free, len(graph)))
        ends[links.a[chosen]] = starts[links.b[chosen]] = False
    return np.concatenate(matches)


def apply(graph: TrackGraph, matches: Array, links: Links) -> None:
    emit(graph, links, matches, "loose_end")

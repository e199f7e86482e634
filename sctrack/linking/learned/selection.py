"""Emits the one-to-one links that the evidence favours. Rewrites add divisions and join what is left."""

import numpy as np

from sctrack.arrays import Array, Podium
from sctrack.graph import TrackGraph
from sctrack.linking.learned.evidence import Links

LIKELY = 0.5


def link(graph: TrackGraph, links: Links) -> None:
    emit(graph, links, favourites(links, np.flatnonzero(links.chance > LIKELY), len(graph)), "learned")


def favourites(links: Links, among: Array, detections: int) -> Array:
    """Each child's likeliest link among these, unless her parent has a likelier child."""
    for end in (links.b, links.a):
        best = Podium(end[among], links.chance[among], detections).first
        among = among[best[best >= 0]]
    return among


def emit(graph: TrackGraph, links: Links, chosen: Array, rule: str) -> None:
    graph.link(links.a[chosen], links.b[chosen], rule, links.confidence[chosen])

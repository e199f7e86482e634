"""Gives a track's detection a second or third child, where the evidence says that she divided."""

import numpy as np

from sctrack.arrays import Array
from sctrack.graph import TrackGraph
from sctrack.linking.learned.evidence import Links
from sctrack.linking.learned.selection import emit

LIKELY = 0.4
# Two sure children mean a division, a cut or a fusion coming apart. Where no repair was made, the first is favoured.
PLAUSIBLE = 0.3
MOST_DAUGHTERS = 4


def find(graph: TrackGraph, links: Links) -> Array:
    """Links from a mother to a daughter who has no parent yet, the likeliest first."""
    chance = links.chance * np.minimum(links.division / PLAUSIBLE, 1)
    offered = np.flatnonzero((chance > LIKELY) & (graph.parent[links.b] < 0))
    network = graph.families(links.a[offered])
    broods: dict[int, int] = {}
    adopted: dict[int, int] = {}
    for link in offered[np.argsort(-chance[offered], kind="stable")].tolist():
        mother, daughter = int(links.a[link]), int(links.b[link])
        brood = broods.get(mother, network.out_degree(mother))
        if (
            daughter not in adopted
            and brood < MOST_DAUGHTERS
            and (brood < 2 or chance[link] * links.division[link] > 0.7)
        ):
            adopted[daughter], broods[mother] = link, brood + 1
    return np.array(list(adopted.values()), np.int64)


def apply(graph: TrackGraph, matches: Array, links: Links) -> None:
    emit(graph, links, matches, "learned")
    made = np.flatnonzero((graph.parent[links.b] == links.a) & (graph.child_count[links.a] > 1))
    emit(graph, links, made, "division")

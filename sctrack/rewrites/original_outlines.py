"""Carries links over from a repaired copy of the graph, so that every outline stays as it came.

A cut cell's track goes through its largest piece. A fused object goes to its largest cell, and the others skip it.
"""

from dataclasses import dataclass

import numpy as np

from sctrack.arrays import Array, Podium, nearest_ancestor
from sctrack.graph import TrackGraph


@dataclass(frozen=True)
class StandIns:
    repaired: TrackGraph
    original: Array  # for each detection of the repaired graph, the input detection that takes its place, or -1


def find(repaired: TrackGraph) -> StandIns:
    area, original = repaired.detections.area, np.arange(len(repaired))
    for derived, sources in repaired.sources.items():
        original[derived] = max(sources, key=area.__getitem__)
    kept = np.flatnonzero(repaired.kept)
    largest = Podium(original[kept], np.nan_to_num(area[kept]), len(repaired)).first
    return StandIns(repaired, np.where(np.isin(np.arange(len(repaired)), kept[largest[largest >= 0]]), original, -1))


def apply(graph: TrackGraph, matches: StandIns) -> None:
    repaired, original = matches.repaired, matches.original
    parent = nearest_ancestor(repaired.parent, original >= 0)
    children = np.flatnonzero((original >= 0) & (parent >= 0))
    graph.link(original[parent[children]], original[children], repaired.rule[children], repaired.confidence[children])
    unused = np.setdiff1d(np.arange(len(graph)), original)
    graph.reject(unused, "fragment")
    graph.reject(unused[repaired.rejected[unused] == "false_object"], "false_object")

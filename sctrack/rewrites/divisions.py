"""The paper's divisions: a cell with no link looks for a mother in the frame before, within its search area.

She must not have been born lately. If the classes include M she must be in M; otherwise she must be
larger than each daughter. The linker has usually given her one daughter already.
"""

from collections import defaultdict
from collections.abc import Iterator
from itertools import groupby
from typing import NamedTuple

import numpy as np

from sctrack.arrays import Array
from sctrack.graph import TrackGraph
from sctrack.linking.search_box import bounding_boxes, within_reach
from sctrack.linking.similarity import similarity


class Division(NamedTuple):
    mother: int
    daughters: list[int]


def find(graph: TrackGraph, expansion: float, size_ratio: float, rest_frames: int) -> list[Division]:
    network, frame, area = graph.network, graph.detections.frame, graph.detections.area
    in_mitosis = graph.detections.raw_class == "M"
    has_mitosis = in_mitosis.any()
    newborn = {cell for mother, children in network.out_degree if children > 1 for cell in network[mother]}

    def may_bear(mother: int, orphan: int) -> bool:
        if has_mitosis:
            return bool(in_mitosis[mother])
        return all(area[mother] >= size_ratio * area[daughter] for daughter in [orphan, *network[mother]])

    def born_lately(mother: int) -> bool:
        cell: int | None = mother
        while cell is not None and frame[mother] + 1 - frame[cell] < rest_frames:
            if cell in newborn:
                return True
            cell = next(network.predecessors(cell), None)
        return False

    divisions = []
    for nearby in _orphans_and_neighbours(graph, expansion):
        pairs = [(mother, orphan) for orphan, mother in nearby if may_bear(mother, orphan) and not born_lately(mother)]
        for mother, orphans in _most_similar_mothers(graph, pairs).items():
            if len(daughters := [*network[mother], *orphans]) > 1:
                divisions.append(Division(mother, daughters))
                newborn.update(daughters)
    return divisions


def apply(graph: TrackGraph, matches: list[Division]) -> None:
    mothers, daughters = _columns([(mother, daughter) for mother, daughters in matches for daughter in daughters])
    graph.link(mothers, daughters, "division", similarity(graph.detections, mothers, daughters))


def _orphans_and_neighbours(graph: TrackGraph, expansion: float) -> Iterator[list[list[int]]]:
    """For each frame in turn, the pairs of a cell with no parent and a cell of the frame before in its search area."""
    frame, boxes = graph.movie.detections.frame, bounding_boxes(graph.movie)
    orphans = sorted(cell for cell, parents in graph.network.in_degree if not parents)
    for now, group in groupby(orphans, frame.__getitem__):
        before = np.arange(*np.searchsorted(frame, [now - 1, now]))
        yield np.transpose(within_reach(boxes, np.array(list(group)), before[graph.kept[before]], expansion)).tolist()


def _most_similar_mothers(graph: TrackGraph, pairs: list[tuple[int, int]]) -> dict[int, list[int]]:
    """The orphans that each mother gets, when each orphan goes to the most similar."""
    mothers, orphans = _columns(pairs)
    order = np.lexsort([mothers, similarity(graph.detections, mothers, orphans)])
    families = defaultdict(list)
    for orphan, mother in dict(zip(orphans[order].tolist(), mothers[order].tolist(), strict=True)).items():
        families[mother].append(orphan)
    return families


def _columns(pairs: list[tuple[int, int]]) -> Array:
    return np.array(pairs, np.int64).reshape(-1, 2).T

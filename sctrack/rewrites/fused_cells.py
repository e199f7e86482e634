"""Parts an object that holds several cells. The object stays in the table, rejected as `parted`."""

from dataclasses import dataclass, replace

import numpy as np

from sctrack.arrays import Array, rank_within
from sctrack.detections import Detections
from sctrack.graph import TrackGraph
from sctrack.linking.learned.evidence import Evidence
from sctrack.measure.shape import measure_shapes
from sctrack.parting import MOST_PARTS, part

LIKELY, PLAUSIBLE = 0.75, 0.25  # a wrong parting makes a false division, so it must be surer than even
SMALLEST = 8  # pixels
AT_ONCE = 2000


@dataclass(frozen=True)
class Fusions:
    objects: Array
    models: Array  # for each object, the cells that enter it or those that leave it, padded with -1


def find(graph: TrackGraph, evidence: Evidence) -> Fusions:
    fused = (evidence.fused > LIKELY) & graph.kept[: len(evidence.fused)]
    objects = np.flatnonzero(fused)
    objects = objects[(graph.detections.outlines.counts[objects] > 0) & (graph.detections.area[objects] >= SMALLEST)]
    links, row = evidence.links, np.full(len(graph), -1)
    row[objects] = np.arange(len(objects))
    models, support = np.full((2, len(objects), MOST_PARTS), -1), np.zeros((2, len(objects), MOST_PARTS))
    for side, (own, other) in enumerate(((links.b, links.a), (links.a, links.b))):
        near = np.flatnonzero((row[own] >= 0) & (links.chance > PLAUSIBLE) & graph.kept[other])
        rank = rank_within(own[near], links.chance[near])
        usable = (rank < MOST_PARTS) & ((rank < 2) | (links.chance[near] > 0.6))
        near, rank = near[usable], rank[usable]
        gap = abs(graph.detections.frame[other[near]] - graph.detections.frame[own[near]])
        models[side, row[own[near]], rank] = other[near]
        support[side, row[own[near]], rank] = links.chance[near] * (1 - 0.7 * evidence.fused[other[near]]) / gap**0.2
    return Fusions(objects, models[support.sum(axis=2).argmax(axis=0), np.arange(len(objects))])


def apply(graph: TrackGraph, matches: Fusions) -> None:
    cells, made, sources = graph.detections, [], []
    for start in range(0, len(matches.objects), AT_ONCE):
        objects = matches.objects[start : start + AT_ONCE]
        whose, outlines = part(cells, objects, matches.models[start : start + AT_ONCE])
        source = objects[whose]
        parts = Detections.from_outlines(cells.frame[source], cells.label[source], outlines)
        made.append(replace(parts, raw_class=cells.raw_class[source], measurements=measure_shapes(outlines)))
        sources += source[:, None].tolist()
    if sources:
        graph.reject(np.unique(sources), "parted")
        graph.derive(Detections.concatenate(made), "parted", sources)

"""Rejoins the pieces of a cell that the segmenter cut. The pieces stay in the table, rejected as `rejoined`."""

from dataclasses import replace

import numpy as np

from sctrack.arrays import Array, Podium, group_mean
from sctrack.detections import Detections
from sctrack.graph import TrackGraph
from sctrack.linking.learned.evidence import Cuts
from sctrack.measure.shape import measure_shapes
from sctrack.outlines import Outlines

LIKELY = 0.5
ADDED = ("total_", "net_total_", "ring_area")


def find(graph: TrackGraph, cuts: Cuts) -> list[list[int]]:
    """The pieces of each cut cell."""
    import networkx as nx

    likely = cuts.chance > LIKELY
    seams = nx.Graph(zip(cuts.a[likely].tolist(), cuts.b[likely].tolist(), strict=True))
    return sorted(map(sorted, nx.connected_components(seams)))


def apply(graph: TrackGraph, matches: list[list[int]]) -> None:
    if not matches:
        return
    ids, cell = np.concatenate(matches), np.repeat(np.arange(len(matches)), [len(match) for match in matches])
    pieces = graph.detections.take(ids)
    piece, x, y = pieces.outlines.pixels()
    outlines = Outlines.from_pixels(len(matches), cell[piece], x, y)
    largest = Podium(cell, pieces.area, len(matches)).first
    whole = Detections.from_outlines(pieces.frame[largest], pieces.label[largest], outlines)
    measurements = _pooled(pieces, cell, len(matches)) | measure_shapes(outlines)
    graph.reject(ids, "rejoined")
    graph.derive(replace(whole, raw_class=pieces.raw_class[largest], measurements=measurements), "rejoined", matches)


def _pooled(pieces: Detections, cell: Array, count: int) -> dict[str, Array]:
    """Totals add up, and the other measurements are averaged over the pixels."""

    def mean(column: Array) -> Array:
        return group_mean(cell, column[:, None], count, pieces.area)[:, 0]

    pooled = {name: mean(column) for name, column in pieces.measurements.items()}
    pooled |= {name: np.bincount(cell, pieces.measurements[name]) for name in pooled if name.startswith(ADDED)}
    for name in pooled:
        if name.startswith("variance_"):
            means = pieces.measurement(name.replace("variance_", "mean_"))
            pooled[name] += mean((means - mean(means)[cell]) ** 2)
    return pooled

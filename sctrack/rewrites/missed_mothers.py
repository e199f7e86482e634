"""Carries a mother on to the frame before her first daughter is seen. One miss is likelier than two."""

import numpy as np

from sctrack.arrays import Array, group_mean
from sctrack.graph import TrackGraph
from sctrack.interpolation import settled


def find(graph: TrackGraph) -> dict[int, list[int]]:
    """The daughters of each mother who has none in the very next frame."""
    frame, mothers = graph.detections.frame, np.flatnonzero(graph.child_count > 1)
    network = graph.families(mothers)
    broods = {mother: sorted(network.successors(mother)) for mother in mothers.tolist()}
    return {mother: brood for mother, brood in broods.items() if frame[brood].min() > frame[mother] + 1}


def apply(graph: TrackGraph, matches: dict[int, list[int]]) -> None:
    if not matches:
        return
    cells, mothers, daughters = graph.detections, np.array(list(matches)), np.concatenate(list(matches.values()))
    whose: Array = np.repeat(np.arange(len(mothers)), [len(brood) for brood in matches.values()])
    frame = np.array([cells.frame[brood].min() - 1 for brood in matches.values()])
    middle = group_mean(whose, cells.position[daughters], len(mothers))
    share = ((frame - cells.frame[mothers]) / (frame + 1 - cells.frame[mothers]))[:, None]
    made = settled(graph, mothers, mothers, frame, share * middle + (1 - share) * cells.position[mothers])
    last = graph.derive(made, "filled", [[mother, *brood] for mother, brood in matches.items()])
    confidence = graph.confidence[daughters]
    graph.link(last[whose], daughters, "division", confidence)
    graph.link(mothers, last, "gap", group_mean(whose, confidence[:, None], len(mothers))[:, 0])

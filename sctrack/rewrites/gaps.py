"""Fills the frames in which a cell was missed, between two detections that are linked."""

from collections.abc import Callable

import numpy as np

from sctrack.arrays import Array, spans
from sctrack.detections import Detections
from sctrack.graph import TrackGraph
from sctrack.interpolation import filled

# Makes the missing detections from the graph, and for each one the detections before and after it and its frame.
type Guess = Callable[[TrackGraph, Array, Array, Array], Detections]


def find(graph: TrackGraph) -> Array:
    """The detections whose parent is more than one frame back."""
    frame = graph.detections.frame
    return np.flatnonzero((graph.parent >= 0) & (frame - frame[graph.parent] > 1))


def apply(graph: TrackGraph, after: Array, guess: Guess) -> None:
    if not len(after):
        return
    frame, before = graph.detections.frame, graph.parent[after]
    rule, confidence = graph.rule[after], graph.confidence[after]
    gap, missing = spans(frame[before] + 1, frame[after] - frame[before] - 1)
    sources = np.column_stack([before[gap], after[gap]]).tolist()
    made = graph.derive(guess(graph, before[gap], after[gap], missing), "filled", sources)
    first = np.diff(gap, prepend=-1) != 0
    graph.link(made[np.roll(first, -1)], after, "gap", confidence)
    graph.link(np.where(first, before[gap], made - 1), made, np.where(first, rule[gap], "gap"), confidence[gap])


def hold(graph: TrackGraph, before: Array, after: Array, frame: Array) -> Detections:
    """The paper's guess: the last outline seen, where it was."""
    last = graph.detections.take(before)
    return filled(frame, last.outlines, last.position, last.area)

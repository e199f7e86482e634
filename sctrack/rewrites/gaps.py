"""Fills the frames in which a cell was missed, between two detections that are linked."""

from collections.abc import Callable

import numpy as np

from sctrack.arrays import Array, spans
from sctrack.detections import NO_LABEL, Detections
from sctrack.graph import TrackGraph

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
    filled = graph.derive(guess(graph, before[gap], after[gap], missing), "filled", sources)
    first = np.diff(gap, prepend=-1) != 0
    graph.link(filled[np.roll(first, -1)], after, "gap", confidence)
    graph.link(np.where(first, before[gap], filled - 1), filled, np.where(first, rule[gap], "gap"), confidence[gap])


def hold(graph: TrackGraph, before: Array, after: Array, frame: Array) -> Detections:
    """The last outline seen, where it was."""
    return copies(graph, before, frame, graph.detections.position[before])


def slide(graph: TrackGraph, before: Array, after: Array, frame: Array) -> Detections:
    """The outline nearer in time, on the straight line between the two."""
    cells = graph.detections
    share = (frame - cells.frame[before]) / (cells.frame[after] - cells.frame[before])
    position = cells.position[before] + share[:, None] * (cells.position[after] - cells.position[before])
    return copies(graph, np.where((share > 0.5) | (graph.child_count[before] > 1), after, before), frame, position)


def copies(graph: TrackGraph, model: Array, frame: Array, position: Array) -> Detections:
    """Unlabelled, unclassed and unmeasured copies of detections, at other frames and positions."""
    cells, movie = graph.detections, graph.movie
    shift = np.rint(position - cells.position[model]).astype(np.int64)
    made = Detections.from_outlines(frame, NO_LABEL, cells.outlines.take(model).moved(shift, movie.width, movie.height))
    bare = made.area == 0
    made.position[bare], made.area[bare] = position[bare], cells.area[model[bare]]
    return made

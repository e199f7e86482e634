"""Fills the gaps that corrections leave."""

import numpy as np

from sctrack.arrays import Array
from sctrack.detections import Detections
from sctrack.graph import TrackGraph
from sctrack.interpolation import filled
from sctrack.rewrites import gaps
from sctrack.rewrites.corrections.draft import RULE


def fill_gaps(graph: TrackGraph) -> range:
    """Gives the new ids, in time order along each gap. Any other gap is there because the method left it."""
    after, count = gaps.find(graph), len(graph)
    after = after[graph.rule[after] == RULE]
    gaps.apply(graph, after, _straight)
    linked = np.concatenate([after, np.arange(count, len(graph))])
    graph.link(graph.parent[linked], linked, RULE)
    return range(count, len(graph))


def _straight(graph: TrackGraph, before: Array, after: Array, frame: Array) -> Detections:
    """The outline nearer in time, on the line between the two.

    The tracker's own guess looks at the neighbours. It would move with every correction to them, and slow each replay.
    """
    cells, movie = graph.detections, graph.movie
    share = (frame - cells.frame[before]) / (cells.frame[after] - cells.frame[before])
    position = cells.position[before] + share[:, None] * (cells.position[after] - cells.position[before])
    model = np.where((share > 0.5) | (graph.child_count[before] > 1), after, before)
    shift = np.rint(position - cells.position[model]).astype(np.int64)
    outlines = cells.outlines.take(model).moved(shift, movie.width, movie.height)
    return filled(frame, outlines, position, cells.area[model])

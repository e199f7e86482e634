"""The paper's linker. Frame by frame, each live track takes a cell by the first rule that gives it one:

1. overlap: the track's last outline and the cell overlap each other and nothing else;
2. similarity: they overlap, and are the most similar of the rivals;
3. box: they are the most similar of those left over in the track's search area.

A track that finds no cell stays live in the cache, with its last outline, for `cache_frames` frames.
"""

import numpy as np

from sctrack.arrays import Array
from sctrack.graph import TrackGraph
from sctrack.linking.search_box import bounding_boxes, within_reach
from sctrack.linking.similarity import similarity
from sctrack.progress import progress


def link(graph: TrackGraph, expansion: float, cache_frames: int) -> None:
    detections, boxes = graph.detections, bounding_boxes(graph.movie)
    frames, starts = np.unique(detections.frame, return_index=True)
    by_frame = np.split(np.arange(len(detections)), starts[1:])
    live = np.zeros(0, np.int64)  # the last detection of each live track
    for frame, cells in progress(zip(frames, by_frame, strict=False), "linking", len(frames)):
        live = live[frame - detections.frame[live] <= cache_frames + 1]

        tracks, found = within_reach(boxes, live, cells, expansion=0)
        overlapping = detections.outlines.overlap(tracks, found) > 0
        tracks, found = tracks[overlapping], found[overlapping]
        sure = _occurs_once(tracks) & _occurs_once(found)
        graph.link(tracks[sure], found[sure], "overlap")
        _link_most_similar(graph, tracks[~sure], found[~sure], "similarity")

        waiting, spare = np.setdiff1d(live, graph.parent[cells]), cells[graph.parent[cells] < 0]
        _link_most_similar(graph, *within_reach(boxes, waiting, spare, expansion), "box")
        live = np.concatenate([np.setdiff1d(waiting, graph.parent[spare]), cells])


def _link_most_similar(graph: TrackGraph, tracks: Array, cells: Array, rule: str) -> None:
    """Take the pairs from the most similar down, each track and each cell once."""
    score = similarity(graph.detections, tracks, cells)
    distance = np.linalg.norm(graph.detections.position[tracks] - graph.detections.position[cells], axis=1)
    order = np.lexsort([cells, -tracks, distance, -score])  # of equals, the nearer, then the one seen last
    chosen: list[int] = []
    taken: set[int] = set()
    for pair, track, cell in zip(order.tolist(), tracks[order].tolist(), cells[order].tolist(), strict=True):
        if track not in taken and cell not in taken:
            taken.update((track, cell))
            chosen.append(pair)
    graph.link(tracks[chosen], cells[chosen], rule, score[chosen])


def _occurs_once(ids: Array) -> Array:
    _, which, counts = np.unique(ids, return_inverse=True, return_counts=True)
    return counts[which] == 1

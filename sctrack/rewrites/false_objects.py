"""Rejects a lone track whose detections look, on the whole, like no cell."""

import numpy as np

from sctrack.arrays import Array
from sctrack.graph import TrackGraph

LIKELY = 0.6


def find(graph: TrackGraph, false: Array) -> Array:
    tracks = graph.tracks
    doubt = np.bincount(tracks.number, false, len(tracks) + 1)[1:] / tracks.length
    doubted = (tracks.parent == 0) & (tracks.daughters == 0) & (doubt > LIKELY)
    return tracks.members[np.repeat(doubted, tracks.length)]


def apply(graph: TrackGraph, matches: Array) -> None:
    graph.reject(matches, "false_object")

"""How each track ended."""

import numpy as np

from sctrack.arrays import Array, texts
from sctrack.graph import TrackGraph

FATES = ("divided", "died", "left_field", "lost", "movie_ended")


def fates(graph: TrackGraph) -> Array:
    """One fate per track. Each assignment below overrules those before it."""
    tracks = graph.tracks
    fate = texts(len(tracks), "lost")
    fate[_leaving(graph)] = "left_field"
    fate[graph.detections.frame[tracks.last] == graph.movie.frames - 1] = "movie_ended"
    if dead_class := graph.settings.get("dead_class"):
        fate[graph.classes[tracks.last] == dead_class] = "died"
    for detection, decided in graph.fates.items():
        if tracks.number[detection]:
            fate[tracks.number[detection] - 1] = decided
    fate[tracks.daughters > 0] = "divided"
    return fate


def last_alive_frames(graph: TrackGraph, fate: Array) -> Array:
    """Each track's last frame, or for one that died, the frame before its last run of the dead class."""
    tracks, frame = graph.tracks, graph.detections.frame
    if not (dead_class := graph.settings.get("dead_class")):
        return frame[tracks.last]
    living = tracks.members[graph.classes[tracks.members] != dead_class]
    alive = frame[tracks.first] - 1
    np.maximum.at(alive, tracks.number[living] - 1, frame[living])
    return np.where(fate == "died", alive, frame[tracks.last])


def _leaving(graph: TrackGraph) -> Array:
    """Whether the last outline touches the image's edge, or would after two more steps like its last."""
    detections, last = graph.detections, graph.tracks.last
    before = np.where(graph.parent[last] >= 0, graph.parent[last], last)
    position = detections.position[last]
    reach = 2 * np.abs(position - detections.position[before]) + 1
    low, high = np.hsplit(detections.boxes()[last], 2)
    return ((low - reach <= 0) | (high + reach >= [graph.movie.width, graph.movie.height])).any(axis=1)

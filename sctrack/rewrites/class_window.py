"""The paper's TrackTree Class Smoothing.

A track starts in its first raw class, and changes class only at a detection whose raw class is that of
at least `threshold` of the `window` detections that start there. No window reaches past a division.
"""

import numpy as np

from sctrack.graph import TrackGraph
from sctrack.rewrites.class_changes import ClassChanges, apply, class_codes

__all__ = ["apply", "find"]


def find(graph: TrackGraph, window: int, threshold: int) -> ClassChanges:
    """Detections without a raw class have no vote, and take the class that their track is in."""
    tracks = graph.tracks
    names, codes = class_codes(graph.detections.raw_class[tracks.members])
    voters = np.flatnonzero(codes >= 0)  # places in tracks.members
    if not len(voters):
        return ClassChanges.none()
    track = tracks.number[tracks.members]
    own_track, own_class = track[voters], codes[voters]

    votes, seats = np.zeros(len(voters), int), np.zeros(len(voters), int)
    for ahead in range(min(window, len(voters))):
        these = slice(len(voters) - ahead)
        in_track = own_track[ahead:] == own_track[these]
        seats[these] += in_track
        votes[these] += in_track & (own_class[ahead:] == own_class[these])
    first = np.diff(own_track, prepend=0) != 0
    holds = first | (votes * window >= threshold * seats)

    starts = np.where(first, tracks.starts[own_track - 1], voters)[holds]
    latest = np.searchsorted(starts, np.arange(len(track)), side="right") - 1
    classed = np.isin(track, own_track)
    return ClassChanges.between(graph, tracks.members[classed], names[own_class[holds][latest[classed]]])

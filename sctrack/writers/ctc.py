"""A Cell Tracking Challenge result: res_track.txt, and a 16-bit mask for each frame.

A label must be in every mask from its first to its last. So a track's label is its number up to the first
frame where it cannot be painted; it goes on under a new label, with the old one as its only parent.
"""

from pathlib import Path

import numpy as np
import tifffile

from sctrack.arrays import Array
from sctrack.errors import DataError
from sctrack.experiment import Experiment
from sctrack.tracks import Tracks
from sctrack.writers.frames import COMPRESSION, need_outlines, paintings

MOST_LABELS = 65_535


def write(experiment: Experiment, path: Path) -> None:
    need_outlines(experiment, "ctc")
    graph = experiment.graph
    labels, digits = Labels(graph.tracks), max(3, len(str(graph.movie.frames)))
    for frame, painting in enumerate(paintings(graph)):
        mask = painting.labelled(labels.in_frame(frame, graph.tracks.number[painting.ids]))
        tifffile.imwrite(path / f"mask{frame:0{digits}}.tif", mask, **COMPRESSION)
    np.savetxt(path / "res_track.txt", labels.lines(), fmt="%d")


class Labels:
    """Hands out labels as the frames go by."""

    def __init__(self, tracks: Tracks) -> None:
        self.mother, self.highest = tracks.parent, 0
        self._take(len(tracks))
        self.current = np.zeros(len(tracks) + 1, np.uint16)  # by track; 0 until it is first painted
        self.first, self.last, self.parent = np.full((3, MOST_LABELS + 1), -2)  # by label

    def in_frame(self, frame: int, tracks: Array) -> Array:
        for track in np.sort(tracks[self.last[self.current[tracks]] != frame - 1]).tolist():
            label = self._take(1) if self.current[track] else track
            self.first[label], self.parent[label] = frame, self._latest_label(track)
            self.current[track] = label
        self.last[self.current[tracks]] = frame
        return self.current[tracks]

    def lines(self) -> Array:
        used = np.flatnonzero(self.first >= 0)
        return np.stack([used, self.first[used], self.last[used], self.parent[used]], axis=1)

    def _latest_label(self, track: int) -> int:
        """The track's own, or else that of its nearest ancestor that was painted."""
        while track and not self.current[track]:
            track = self.mother[track - 1]
        return int(self.current[track])

    def _take(self, count: int) -> int:
        self.highest += count
        if self.highest > MOST_LABELS:
            raise DataError(f"ctc's 16-bit masks hold {MOST_LABELS:,} tracks, and this needs more: try masks or geff")
        return self.highest

"""The raw classes along tracks, laid out so that one array operation advances every track by a frame."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from sctrack.arrays import Array, offsets, spans
from sctrack.tracks import Tracks


@dataclass(frozen=True)
class Readings:
    """Rows starts[t]:starts[t + 1] are the t-th detections of the tracks that are so long, longest track first."""

    starts: Array
    place: Array  # per row: its place in `Tracks.members`
    raw: Array  # per row: the raw class's code, or -1 for none
    raw_before: Array  # per row: the code last read earlier in the track, or -1
    row_before: Array  # per row after the tracks' first: the row of the detection before
    born: Array  # per track: whether it starts at a division
    dividing: Array  # the rows at which a track ends in a division

    @classmethod
    def of(cls, tracks: Tracks, codes: Array, chosen: Array) -> Readings:
        """`codes` is ordered as `tracks.members`, and `chosen` holds rows of the per-track columns."""
        chosen = chosen[np.argsort(-tracks.length[chosen], kind="stable")]
        first, length = tracks.starts[chosen], tracks.length[chosen]
        rank, place = spans(first, length)
        step, raw = place - first[rank], codes[place]
        starts = offsets(np.bincount(step))
        row = starts[step] + rank

        read_before = np.roll(np.maximum.accumulate(np.where(raw >= 0, np.arange(len(raw)), -1)), 1)
        in_track = (step > 0) & (read_before >= np.arange(len(raw)) - step)
        raw_before = np.where(in_track, raw[read_before], -1)

        order = np.argsort(row)
        row_before = np.roll(row, 1)[order][len(chosen) :]
        dividing = row[np.cumsum(length) - 1][tracks.daughters[chosen] > 0]
        return cls(starts, place[order], raw[order], raw_before[order], row_before, tracks.parent[chosen] > 0, dividing)

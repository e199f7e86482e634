"""Where each track goes in a drawing of its lineage. Time is the other axis."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from sctrack.arrays import Array
from sctrack.tracks import Tracks


@dataclass(frozen=True, eq=False)
class TreeLayout:
    """Each track without daughters has a row to itself, and a mother is midway between her outer daughters."""

    row: Array  # per track, from 0 within its lineage; track t is at t - 1
    rows: Array  # per lineage, how many it takes; lineage l is at l - 1

    @classmethod
    def of(cls, tracks: Tracks) -> TreeLayout:
        """A mother's number is lower than her daughters', so going by number visits a tree from its root."""
        daughters = daughters_of(tracks)
        numbers = range(1, len(tracks) + 1)
        leaves, top = [1] * len(daughters), [0] * len(daughters)
        for track in reversed(numbers):
            leaves[track] = sum(leaves[daughter] for daughter in daughters[track]) or 1
        for track in numbers:
            free = top[track]
            for daughter in daughters[track]:
                top[daughter], free = free, free + leaves[daughter]
        row = np.array(top, float)
        for track in reversed(numbers):
            if daughters[track]:
                row[track] = (row[daughters[track][0]] + row[daughters[track][-1]]) / 2
        return cls(row[1:], np.array(leaves)[daughters[0]])


def daughters_of(tracks: Tracks) -> list[list[int]]:
    """Each track's daughters, by its number. At 0 are the tracks with no mother, in order of lineage."""
    daughters: list[list[int]] = [[] for _ in range(len(tracks) + 1)]
    for track, mother in enumerate(tracks.parent.tolist(), 1):
        daughters[mother].append(track)
    return daughters

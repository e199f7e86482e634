"""Tracks and lineages, which follow from the links alone."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from sctrack.arrays import Array, follow, offsets


@dataclass(frozen=True, eq=False)
class Tracks:
    """Tracks and lineages are numbered from 1 in order of appearance. Track t is row t - 1 of the per-track columns."""

    number: Array  # per detection: its track, or 0 if it is rejected
    members: Array  # the kept detections, by track and frame
    starts: Array  # track t is members[starts[t - 1]:starts[t]]
    parent: Array  # per track: the mother's track, or 0
    lineage: Array
    generation: Array  # 0 for a track without a mother

    @classmethod
    def of(cls, parent: Array, kept: Array, frame: Array) -> Tracks:
        """A track starts at a detection with no parent, or whose parent has several children."""
        continues = (parent >= 0) & (np.bincount(parent + 1, minlength=len(parent) + 1)[parent + 1] == 1)
        head, place = follow(np.where(continues, parent, -1))
        heads = np.flatnonzero(kept & ~continues)
        heads = heads[np.argsort(frame[heads], kind="stable")]
        number = np.zeros(len(parent), np.int64)
        number[heads] = np.arange(1, len(heads) + 1)
        number = number[head]

        starts = offsets(np.bincount(number, minlength=len(heads) + 1)[1:])
        members = np.empty(starts[-1], np.int64)
        members[starts[number[kept] - 1] + place[kept]] = np.flatnonzero(kept)
        mother = np.where(parent[heads] >= 0, number[parent[heads]], 0)
        root, generation = follow(mother - 1)
        return cls(number, members, starts, mother, np.cumsum(mother == 0)[root], generation)

    def __len__(self) -> int:
        return len(self.parent)

    def __getitem__(self, track: int) -> Array:
        """The detections of one track, in time order."""
        if not 1 <= track <= len(self):
            raise KeyError(track)
        return self.members[self.starts[track - 1] : self.starts[track]]

    @property
    def first(self) -> Array:
        """Each track's first detection."""
        return self.members[self.starts[:-1]]

    @property
    def last(self) -> Array:
        return self.members[self.starts[1:] - 1]

    @property
    def length(self) -> Array:
        return np.diff(self.starts)

    @property
    def daughters(self) -> Array:
        """How many daughters each track has."""
        return np.bincount(self.parent, minlength=len(self) + 1)[1:]

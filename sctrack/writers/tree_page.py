"""How lineage trees share a page. It grows past a journal's size only when they cannot be seen otherwise."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from sctrack.arrays import Array
from sctrack.tracks import Tracks
from sctrack.tree_layout import TreeLayout

# In points, of which an inch has 72.
WIDTH, HEIGHT = 510, 600
LEFT, RIGHT, TOP, BOTTOM, BETWEEN = 30, 18, 14, 26, 42
COLUMNS = 3
WIDEST_PITCH, PITCH_FOR_NUMBERS, NARROWEST_PITCH = 12, 6, 1.5
LONGEST_SIDE = 14_000  # PDF readers open no more
GAP = 0.5  # rows between two lineages


@dataclass(frozen=True, eq=False)
class Page:
    column: Array  # per track; -1 if its lineage is not shown
    row: Array  # per track
    columns: int
    rows: float  # in the longest column
    pitch: float  # points from one row to the next

    @classmethod
    def of(cls, tracks: Tracks, lineages: Sequence[int]) -> Page:
        """The chosen lineages in the order given, or else all of them, the largest first."""
        layout = TreeLayout.of(tracks)
        shown = np.array(list(dict.fromkeys(lineages))) - 1 if lineages else np.argsort(-layout.rows, kind="stable")
        heights = layout.rows[shown] + GAP
        total = heights.sum()
        comfortable = min(math.ceil(total * 1.2 * PITCH_FOR_NUMBERS / HEIGHT), COLUMNS)
        columns = max(comfortable, math.ceil(math.sqrt(COLUMNS * total * NARROWEST_PITCH / HEIGHT)))
        length = max(total / columns, heights.max())

        column, top = np.full(len(layout.rows), -1), np.zeros(len(layout.rows))
        current, used = 0, 0.0
        for lineage, height in zip(shown, heights, strict=True):
            if used + height / 2 > length and current + 1 < columns:
                current, used = current + 1, 0.0
            column[lineage], top[lineage], used = current, used, used + height
        rows = float((top[shown] + heights).max())
        pitch = min(float(np.clip(HEIGHT / rows, NARROWEST_PITCH, WIDEST_PITCH)), LONGEST_SIDE / rows)
        return cls(column[tracks.lineage - 1], top[tracks.lineage - 1] + layout.row, current + 1, rows, pitch)

    @property
    def inches(self) -> tuple[float, float]:
        return WIDTH * max(self.columns / COLUMNS, 1) / 72, (self.rows * self.pitch + TOP + BOTTOM) / 72

    @property
    def margins(self) -> dict[str, float]:
        """As the fractions that matplotlib takes."""
        width, height = np.multiply(self.inches, 72)
        between = BETWEEN if self.has_room_for_numbers else RIGHT
        column = (width - LEFT - RIGHT + between) / self.columns - between
        sides = {"left": LEFT / width, "right": 1 - RIGHT / width, "top": 1 - TOP / height, "bottom": BOTTOM / height}
        return sides | {"wspace": between / column}

    @property
    def has_room_for_numbers(self) -> bool:
        return self.pitch >= PITCH_FOR_NUMBERS

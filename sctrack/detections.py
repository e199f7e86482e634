"""The columnar table of detections. A detection's id is its row."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from sctrack.arrays import Array, texts
from sctrack.outlines import Outlines

NO_LABEL = -1


@dataclass(frozen=True, eq=False)
class Detections:
    frame: Array  # int64
    label: Array  # int64, as in the input; NO_LABEL for a filled detection
    position: Array  # float64 rows of (x, y)
    area: Array  # float64; NaN for a bare point of unknown size
    raw_class: Array  # text; empty for none
    outlines: Outlines
    measurements: dict[str, Array] = field(default_factory=dict)  # float64; NaN where not measured

    @classmethod
    def from_outlines(cls, frame: Array | int, label: Array | int, outlines: Outlines) -> Detections:
        count = len(outlines)
        area, position, _ = outlines.moments()
        area = area.astype(float)  # numpy sums no pixels to integers, which cannot hold a bare point's NaN
        return cls(
            np.full(count, frame, np.int64), np.full(count, label, np.int64), position, area, texts(count), outlines
        )

    @classmethod
    def from_mask(cls, frame: int, mask: Array) -> Detections:
        return cls.from_outlines(frame, *Outlines.from_mask(mask))

    @classmethod
    def concatenate(cls, parts: Sequence[Detections]) -> Detections:
        names = dict.fromkeys(name for part in parts for name in part.measurements)
        return cls(
            np.concatenate([part.frame for part in parts]),
            np.concatenate([part.label for part in parts]),
            np.concatenate([part.position for part in parts]),
            np.concatenate([part.area for part in parts]),
            np.concatenate([part.raw_class for part in parts]),
            Outlines.concatenate([part.outlines for part in parts]),
            {name: np.concatenate([part.measurement(name) for part in parts]) for name in names},
        )

    def __len__(self) -> int:
        return len(self.frame)

    def boxes(self) -> Array:
        """(left, top, right + 1, bottom + 1). A bare point's is one pixel."""
        outlined = self.outlines.counts[:, None] > 0
        return np.where(outlined, self.outlines.boxes, np.hstack([self.position, self.position + 1]))

    def measurement(self, name: str) -> Array:
        return self.measurements[name] if name in self.measurements else np.full(len(self), np.nan)

    def take(self, ids: Array) -> Detections:
        return Detections(
            self.frame[ids],
            self.label[ids],
            self.position[ids],
            self.area[ids],
            self.raw_class[ids],
            self.outlines.take(ids),
            {name: column[ids] for name, column in self.measurements.items()},
        )

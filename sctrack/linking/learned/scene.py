"""The detections as the linker sees them: free of the movie's magnification, orientation and stage drift."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from sctrack.arrays import Array, length, median
from sctrack.detections import Detections
from sctrack.linking.learned.drift import stage_path
from sctrack.neighbours import Neighbours

LONGEST_LINK = 6  # frames, so five may be missed
AROUND = 6  # neighbours in the same frame


@dataclass(frozen=True, eq=False)
class Scene:
    """Points and directions are complex numbers, and lengths are in typical cell radii."""

    cells: Detections  # sorted by frame; at least one
    width: int
    height: int

    def __len__(self) -> int:
        return len(self.cells)

    @cached_property
    def time(self) -> Array:
        """Frames, less the empty ones: those say nothing about any one cell. A long blank still ends every track."""
        passed = np.diff(self.cells.frame, prepend=self.cells.frame[0])
        return np.cumsum(np.where(passed > LONGEST_LINK, LONGEST_LINK + 1, passed > 0))

    @cached_property
    def outlined(self) -> Array:
        return self.cells.outlines.counts > 0

    @cached_property
    def around(self) -> tuple[Array, Array]:
        """The distances in pixels to each detection's nearest neighbours, and who they are."""
        distance, index = Neighbours(self.time, self.cells.position).nearest(self.time, self.cells.position, AROUND + 1)
        return distance[:, 1:], index[:, 1:]

    @cached_property
    def radius(self) -> float:
        """The typical cell's radius in pixels. Weighting by size keeps a crowd of specks from setting it."""
        radii = np.sqrt(np.sort(self.cells.area[self.cells.area > 0]) / np.pi)
        if len(radii):
            return float(radii[np.searchsorted(np.cumsum(radii), radii.sum() / 2)])
        spacing = self.around[0][:, 0]
        return 0.3 * median(spacing[np.isfinite(spacing) & (spacing > 1e-3)], max(self.width, self.height) / 4)

    @cached_property
    def area(self) -> Array:
        """In pixels; the typical area where it is unknown."""
        return np.where(self.cells.area > 0, self.cells.area, np.pi * self.radius**2)

    @cached_property
    def size(self) -> Array:
        """Log area, over the typical area."""
        return np.log(self.area / (np.pi * self.radius**2)).astype(np.float32)

    @cached_property
    def girth(self) -> Array:
        return np.exp(self.size / 2)

    @cached_property
    def covariance(self) -> Array:
        disc = self.area[:, None] / (4 * np.pi) * [1, 0, 1]
        return np.where(self.outlined[:, None], self.cells.outlines.moments()[2], disc)

    @cached_property
    def axis(self) -> Array:
        return axis_of(self.covariance)

    @cached_property
    def stage(self) -> Array:
        """The stage's (x, y) in pixels, for each detection."""
        return stage_path(self.time, self.cells.position, self.size, self.radius)[self.time]

    @cached_property
    def points(self) -> Array:
        """(x, y) on the dish, not in the image."""
        return (self.cells.position - self.stage) / self.radius

    @cached_property
    def at(self) -> Array:
        return (self.points[:, 0] + 1j * self.points[:, 1]).astype(np.complex64)

    @cached_property
    def search(self) -> Neighbours:
        return Neighbours(self.time, self.points)

    @cached_property
    def ahead(self) -> tuple[Array, Array]:
        return self.search.nearest(self.time + 1, self.points, 2)

    @cached_property
    def behind(self) -> tuple[Array, Array]:
        return self.search.nearest(self.time - 1, self.points, 2)

    @cached_property
    def mutual(self) -> tuple[Array, Array]:
        """The pairs in successive frames that are each other's nearest: a sample of the true links, to calibrate by."""
        nearest = self.ahead[1][:, 0]
        a = np.flatnonzero((nearest >= 0) & (self.behind[1][nearest, 0] == np.arange(len(self))))
        return a, nearest[a]

    @cached_property
    def step(self) -> float:
        """How far a cell usually moves in a frame."""
        a, b = self.mutual
        return median(length(self.points[b] - self.points[a]), 0.3) + 0.02

    @cached_property
    def brightness(self) -> Array:
        """Log mean intensity in each channel, over the typical; 0 where unmeasured, and no columns without an image."""
        channels = [column for name, column in self.cells.measurements.items() if name.removeprefix("mean_").isdigit()]
        logs = [np.log(np.maximum(column, 1e-6)) for column in channels]
        centred = [np.nan_to_num(log - median(log[np.isfinite(log)], 0)) for log in logs]
        return np.array(centred, np.float32).reshape(len(channels), len(self)).T

    def usual_change(self, values: Array) -> float:
        a, b = self.mutual
        return median(np.abs(values[b] - values[a]), 0.1) + 0.01

    def overlap(self, a: Array, b: Array, shift: Array) -> Array:
        """The pixels that a, moved by `shift`, shares with b. Bare points count as discs."""
        shared = self.cells.outlines.overlap(a, b, np.rint(shift).astype(np.int32))
        bare = np.flatnonzero(~(self.outlined[a] & self.outlined[b]))
        a, b, position = a[bare], b[bare], self.cells.position
        depth = self.girth[a] + self.girth[b] - length(position[a] + shift[bare] - position[b]) / self.radius
        covered = np.clip(depth / (2 * np.minimum(self.girth[a], self.girth[b])), 0, 1) ** 1.5
        shared[bare] = covered * np.minimum(self.area[a], self.area[b])
        return shared


def axis_of(covariance: Array) -> Array:
    """The log ratio of a shape's axes, pointing at twice its long axis's angle."""
    xx, xy, yy = covariance.T
    lean = ((xx - yy) + 2j * xy) / (xx + yy)
    return (lean * np.arctanh(np.minimum(abs(lean), 0.999)) / (abs(lean) + 1e-9)).astype(np.complex64)


def hollowness(area: Array, covariance: Array) -> Array:
    """0 for an ellipse, and more for a shape with a waist, a bend or arms."""
    xx, xy, yy = covariance.T
    return np.log(4 * np.pi * np.sqrt(np.maximum(xx * yy - xy * xy, 1e-6)) / area)

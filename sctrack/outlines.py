"""The outlines of all detections, in one column. All that is 2D about a cell's shape lives here.

An outline is a shapely geometry. It is kept as its runs of pixels, which are exact, a tenth of the size,
and let areas, moments and overlaps be computed for a whole movie at once.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

import numpy as np
import shapely

from sctrack.arrays import Array, distinct, from_pixel_keys, offsets, pixel_keys, spans
from sctrack.tracing import trace

RUNS_AT_ONCE, PAIRS_AT_ONCE = 30_000, 4_000


@dataclass(frozen=True, eq=False)
class Outlines:
    """Outline i is runs[starts[i]:starts[i + 1]], sorted by row and column. One with no runs is a bare point."""

    starts: Array
    runs: Array  # uint16 rows of (y, first x, last x + 1)
    drawn: Array | None = None  # where the input was polygons, those polygons; None for the other outlines

    @classmethod
    def none(cls, count: int) -> Outlines:
        return cls(np.zeros(count + 1, np.int64), np.zeros((0, 3), np.uint16))

    @classmethod
    def from_runs(cls, count: int, owner: Array, y: Array, first: Array, stop: Array) -> Outlines:
        """The runs must be sorted by owner, row and column."""
        runs = np.stack([y, first, stop], axis=1).astype(np.uint16)
        return cls(offsets(np.bincount(owner, minlength=count)), runs)

    @classmethod
    def from_pixels(cls, count: int, owner: Array, x: Array, y: Array) -> Outlines:
        keys = distinct(pixel_keys(owner, y, x))
        begins = np.flatnonzero(np.diff(keys, prepend=-2) != 1)
        owner, y, first = from_pixel_keys(keys[begins])
        return cls.from_runs(count, owner, y, first, first + np.diff(begins, append=len(keys)))

    @classmethod
    def from_mask(cls, mask: Array) -> tuple[Array, Outlines]:
        """The labels and outlines of a label image, ordered by first pixel so that numbering has no effect."""
        flat, width = mask.ravel(), mask.shape[1]
        changes = np.empty(flat.size + 1, bool)
        np.not_equal(flat[1:], flat[:-1], out=changes[1:-1])
        changes[::width] = True
        edges = np.flatnonzero(changes)
        inside = np.flatnonzero(flat[edges[:-1]])
        begin, length = edges[inside], edges[inside + 1] - edges[inside]
        labels, first_run, group = np.unique(flat[begin], return_index=True, return_inverse=True)
        by_first_pixel = np.argsort(first_run)
        owner = np.argsort(by_first_pixel).astype(np.min_scalar_type(len(labels)))[group]
        order = np.argsort(owner, kind="stable")
        y, x = np.divmod(begin[order], width)
        return labels[by_first_pixel], cls.from_runs(len(labels), owner, y, x, x + length[order])

    @classmethod
    def concatenate(cls, parts: Sequence[Outlines]) -> Outlines:
        drawn = None
        if any(part.drawn is not None for part in parts):
            drawn = np.concatenate([np.full(len(p), None) if p.drawn is None else p.drawn for p in parts])
        counts = np.concatenate([part.counts for part in parts])
        return cls(offsets(counts), np.concatenate([part.runs for part in parts]), drawn)

    def __len__(self) -> int:
        return len(self.starts) - 1

    def __getitem__(self, index: int) -> shapely.Geometry:
        return self.take(np.array([range(len(self))[index]])).polygons()[0]

    @cached_property
    def counts(self) -> Array:
        """The number of runs in each outline."""
        return np.diff(self.starts)

    def take(self, ids: Array) -> Outlines:
        _, rows = spans(self.starts[ids], self.counts[ids])
        drawn = None if self.drawn is None else self.drawn[ids]
        return Outlines(offsets(self.counts[ids]), self.runs.take(rows, axis=0), drawn)

    def unpacked(self) -> tuple[Array, Array, Array, Array]:
        """Every run as (owner, y, first x, last x + 1), in integers that are safe to subtract."""
        y, first, stop = self.runs.T.astype(np.int64, order="C")
        return np.repeat(np.arange(len(self)), self.counts), y, first, stop

    def polygons(self) -> Array:
        """Valid shapely geometries that run along pixel edges, or as drawn. Empty for a bare point."""
        if self.drawn is None:
            return trace(len(self), *self.unpacked())
        polygons, missing = self.drawn.copy(), np.flatnonzero(shapely.is_missing(self.drawn))
        polygons[missing] = trace(len(missing), *self.take(missing).unpacked())
        return polygons

    def pixels(self) -> tuple[Array, Array, Array]:
        """Every pixel as (owner, x, y)."""
        owner, y, first, stop = self.unpacked()
        run, x = spans(first, stop - first)
        return owner[run], x, y[run]

    def paint(self, values: Array, canvas: Array) -> Array:
        """Set each outline's pixels to its value. Where outlines overlap, the later one shows."""
        owner, y, first, stop = self.unpacked()
        run, index = spans(y * canvas.shape[1] + first, stop - first)
        np.put(canvas, index, values[owner][run])
        return canvas

    def moved(self, shift: Array, width: int, height: int) -> Outlines:
        """Each outline moved by its whole-pixel (x, y) shift, less what leaves the image."""
        owner, y, first, stop = self.unpacked()
        y, dx = y + shift[owner, 1], shift[owner, 0]
        first, stop = np.maximum(first + dx, 0), np.minimum(stop + dx, width)
        seen = (y >= 0) & (y < height) & (first < stop)
        return Outlines.from_runs(len(self), owner[seen], y[seen], first[seen], stop[seen])

    def blocks(self) -> Iterator[Outlines]:
        """Successive slices, each small enough to be worked on within the processor's cache. At least one."""
        cuts = distinct(np.searchsorted(self.starts, np.arange(RUNS_AT_ONCE, len(self.runs), RUNS_AT_ONCE)))
        for begin, end in pairwise([0, *cuts.tolist(), len(self)]):
            starts = self.starts[begin : end + 1]
            yield Outlines(starts - starts[0], self.runs[starts[0] : starts[-1]])

    def moments(self) -> tuple[Array, Array, Array]:
        """Pixel counts, centroids (x, y), and covariances (xx, xy, yy) of the pixels taken as unit squares."""
        table = np.concatenate([block._moments() for block in self.blocks()])
        return table[:, 0].copy(), table[:, 1:3].copy(), table[:, 3:]

    def _moments(self) -> Array:
        table, some = np.zeros((len(self), 6)), self.counts > 0
        y, first, stop = self.runs.T.astype(float, order="C")
        length, x = stop - first, (first + stop - 1) / 2
        terms = length * np.array([np.ones(len(x)), x, y, x * x + length * length / 12, x * y, y * y + 1 / 12])
        sums = np.add.reduceat(terms, self.starts[:-1][some], axis=1)
        x, y, xx, xy, yy = sums[1:] / sums[0]
        table[some] = np.column_stack([sums[0], x, y, xx - x * x, xy - x * y, yy - y * y])
        return table

    @cached_property
    def boxes(self) -> Array:
        """(left, top, right + 1, bottom + 1) in pixels; zeros for a bare point."""
        boxes, some = np.zeros((len(self), 4), np.int32), self.counts > 0
        first, last = self.starts[:-1][some], self.starts[1:][some] - 1
        boxes[some, 0] = np.minimum.reduceat(self.runs[:, 1], first)
        boxes[some, 1] = self.runs[first, 0]
        boxes[some, 2] = np.maximum.reduceat(self.runs[:, 2], first)
        boxes[some, 3] = self.runs[last, 0] + 1
        return boxes

    def overlap(self, a: Array, b: Array, shift: Array | None = None) -> Array:
        """The pixels that outline a[i], moved by the whole-pixel (x, y) shift[i], shares with outline b[i]."""
        shift = np.zeros((len(a), 2), np.int32) if shift is None else shift
        box_a, box_b = self.boxes.take(a, axis=0), self.boxes.take(b, axis=0)
        low = np.maximum(box_a[:, :2] + shift, box_b[:, :2])
        size = np.minimum(box_a[:, 2:] + shift, box_b[:, 2:]) - low
        meeting, shared = np.flatnonzero((size[:, 0] > 0) & (size[:, 1] > 0)), np.zeros(len(a))
        for start in range(0, len(meeting), PAIRS_AT_ONCE):
            i = meeting[start : start + PAIRS_AT_ONCE]
            shared[i] = self._overlap_in_rows(a[i], b[i], shift[i], low[i, 1], size[i, 1])
        return shared

    @cached_property
    def _rows(self) -> tuple[Array, Array]:
        """An index of runs by row: row y of outline i starts at run table[base[i] + y]."""
        top, bottom = self.boxes[:, 1], self.boxes[:, 3]
        ends = offsets(bottom - top)
        base = ends[:-1] - top
        per_row = np.bincount(np.repeat(base, self.counts) + self.runs[:, 0], minlength=ends[-1])
        return base, offsets(per_row).astype(np.int32)

    def _overlap_in_rows(self, a: Array, b: Array, shift: Array, top: Array, rows: Array) -> Array:
        base, table = self._rows
        row = base[a] + top - shift[:, 1]
        pair, run = spans(table[row], table[row + rows] - table[row])
        mine, dx = self.runs.take(run, axis=0), shift[:, 0].astype(np.int32)[pair]
        first, stop = mine[:, 1] + dx, mine[:, 2] + dx
        row = (base[b] + shift[:, 1])[pair] + mine[:, 0]
        other, end, shared = table[row], table[row + 1], np.zeros(len(a))
        crowded = np.flatnonzero(end - other > 2)
        other[crowded] = self._first_to_pass(first[crowded], other[crowded], end[crowded])
        while len(pair):  # once for each run of b that a run of a meets, which is nearly always one
            theirs = self.runs.take(other, axis=0, mode="clip")
            length = np.minimum(stop, theirs[:, 2]) - np.maximum(first, theirs[:, 1])
            shared += np.bincount(pair, np.maximum(length, 0) * (other < end), len(a))
            more = np.flatnonzero((other + 1 < end) & (theirs[:, 2] < stop))
            pair, first, stop, other, end = pair[more], first[more], stop[more], other[more] + 1, end[more]
        return shared

    def _first_to_pass(self, x: Array, low: Array, high: Array) -> Array:
        """Bisects each row's runs, from low up to high, for the first that ends after x; or gives the last."""
        high = high - 1
        while (low < high).any():
            middle = (low + high) // 2
            short = (self.runs[middle, 2] <= x) & (low < high)
            low, high = np.where(short, middle + 1, low), np.where(short, high, middle)
        return low

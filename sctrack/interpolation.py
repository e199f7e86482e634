"""Where a missed cell was, and what it looked like."""

import numpy as np

from sctrack.arrays import Array, distinct, group_mean
from sctrack.detections import NO_LABEL, Detections
from sctrack.graph import TrackGraph
from sctrack.neighbours import Neighbours
from sctrack.outlines import Outlines

WITNESSES = 8  # neighbours, whose paths and outlines say where the cell can have been
SLIDES = 2
PIXELS_AT_ONCE = 500_000


def interpolate(graph: TrackGraph, before: Array, after: Array, frame: Array) -> Detections:
    """Between two detections, swerving as the neighbours did, on ground that no other cell holds."""
    cells = graph.detections
    share = ((frame - cells.frame[before]) / (cells.frame[after] - cells.frame[before]))[:, None]
    position = (1 - share) * cells.position[before] + share * cells.position[after]
    newborn = graph.child_count[before] > 1  # she leaps from her mother's place at once
    position[newborn] = 0.8 * cells.position[after[newborn]] + 0.2 * position[newborn]
    position += _swerve(graph, before, after, frame, share)
    return settled(graph, np.where(newborn, after, before), after, frame, position)


def _swerve(graph: TrackGraph, before: Array, after: Array, frame: Array, share: Array) -> Array:
    """How far the neighbours were from their own straight lines, as far as they agree. This covers the stage too."""
    cells, tracks = graph.detections, graph.tracks
    near = _around(graph, cells.frame[before], cells.position[before])
    keys = tracks.number[tracks.members] << 32 | cells.frame[tracks.members]
    seen, later = near >= 0, []
    for when in (frame, cells.frame[after]):
        wanted = tracks.number[near] << 32 | when[:, None]
        row = np.minimum(np.searchsorted(keys, wanted), len(keys) - 1)
        seen &= keys[row] == wanted
        later.append(cells.position[tracks.members[row]])
    swerves = (later[0] - (1 - share[:, None]) * cells.position[near] - share[:, None] * later[1]) * seen[..., None]
    count = np.maximum(seen.sum(axis=1, keepdims=True), 1)
    mean = swerves.sum(axis=1) / count
    scatter = (((swerves - mean[:, None]) ** 2).sum(axis=2) * seen).sum(axis=1, keepdims=True)
    signal = (mean**2).sum(axis=1, keepdims=True)
    return mean * (count > 1) * signal / (signal + 2 * scatter / count / np.maximum(count - 1, 1) + 1e-9)


def _around(graph: TrackGraph, frame: Array, position: Array) -> Array:
    cells = graph.detections
    ids = np.flatnonzero(graph.kept & np.isin(cells.frame, frame, kind="table"))
    return np.append(ids, -1)[Neighbours(cells.frame[ids], cells.position[ids]).nearest(frame, position, WITNESSES)[1]]


def settled(graph: TrackGraph, one: Array, other: Array, frame: Array, position: Array) -> Detections:
    """New detections shaped like `one` and `other` together, slid from `position` off their neighbours."""
    cells, order = graph.detections, np.argsort(frame, kind="stable")
    near = _around(graph, frame, position)
    work = np.cumsum(np.nan_to_num(cells.area[one[order]])) // PIXELS_AT_ONCE
    batches = np.split(order, np.flatnonzero(np.diff(work)) + 1)
    outlines = Outlines.concatenate([_shapes(graph, one[i], other[i], frame[i], position[i], near[i]) for i in batches])
    return filled(frame, outlines.take(np.argsort(order)), position, cells.area[one])


def filled(frame: Array, outlines: Outlines, position: Array, area: Array) -> Detections:
    """Unlabelled, unclassed and unmeasured detections. `position` and `area` serve for those with no outline."""
    made = Detections.from_outlines(frame, NO_LABEL, outlines)
    bare = made.area == 0
    made.position[bare], made.area[bare] = position[bare], area[bare]
    return made


def _shapes(graph: TrackGraph, one: Array, other: Array, frame: Array, position: Array, near: Array) -> Outlines:
    cells, count, size = graph.detections, len(frame), (graph.movie.width, graph.movie.height)
    taken = _Ground(cells, distinct(near[near >= 0]))

    def placed(model: Array, at: Array) -> Outlines:
        return cells.outlines.take(model).moved(np.rint(at - cells.position[model]).astype(np.int64), *size)

    def free_pixels(at: Array) -> tuple[Array, Array, Array, Array]:
        owner, x, y = map(np.concatenate, zip(placed(one, at).pixels(), placed(other, at).pixels(), strict=True))
        return owner, x, y, ~taken.covers(frame[owner], x, y)

    for _ in range(SLIDES):
        owner, x, y, free = free_pixels(position)
        points = np.column_stack([x, y])
        pull = group_mean(owner, points, count, free + 0.05) - group_mean(owner, points, count)
        position = position + pull
    owner, x, y, free = free_pixels(position)
    hidden = np.bincount(owner, free, count) < 0.15 * np.bincount(owner, minlength=count)
    keep = free | hidden[owner]
    owner, x, y = owner[keep], x[keep], y[keep]

    # Two missed neighbours may want the same pixel. The one that it lies deeper in gets it.
    depth = ((x - position[owner, 0]) ** 2 + (y - position[owner, 1]) ** 2) / cells.area[one][owner]
    spot = frame[owner] << 34 | y << 17 | x
    order = np.lexsort((depth, spot))
    won = order[np.diff(spot[order], prepend=-1) != 0]
    return Outlines.from_pixels(count, owner[won], x[won], y[won])


class _Ground:
    """The pixels that some detections hold, across frames."""

    def __init__(self, cells: Detections, ids: Array) -> None:
        owner, y, first, stop = cells.outlines.take(ids).unpacked()
        row = cells.frame[ids][owner] << 34 | y << 17
        self._firsts, self._stops = np.sort(row | first), np.sort(row | stop)

    def covers(self, frame: Array, x: Array, y: Array) -> Array:
        spot = frame << 34 | y << 17 | x
        return np.searchsorted(self._firsts, spot, "right") > np.searchsorted(self._stops, spot, "right")

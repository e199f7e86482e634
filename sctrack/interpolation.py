"""Where a missed cell was, and what it looked like."""

import numpy as np

from sctrack.arrays import Array, distinct, pixel_keys, rank_within
from sctrack.detections import NO_LABEL, Detections
from sctrack.graph import TrackGraph
from sctrack.neighbours import Neighbours
from sctrack.outlines import Outlines

WITNESSES = 8  # neighbours, whose paths and outlines say where the cell can have been
PIXELS_AT_ONCE = 100_000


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
    """New detections shaped like `one` and `other` at `position`, less what their neighbours hold."""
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
    cells, count = graph.detections, len(frame)
    models, twice = np.concatenate([one, other]), np.tile(np.arange(count), 2)
    shift = np.rint(position[twice] - cells.position[models]).astype(np.int64)
    model, x, y = cells.outlines.take(models).moved(shift, graph.movie.width, graph.movie.height).pixels()
    owner = twice[model]
    free = ~_covered(cells, distinct(near[near >= 0]), pixel_keys(frame[owner], y, x))
    hidden = np.bincount(owner, free, count) < 0.15 * np.bincount(owner, minlength=count)
    keep = free | hidden[owner]
    owner, x, y = owner[keep], x[keep], y[keep]

    # Two missed neighbours may want the same pixel. The one that it lies deeper in gets it.
    depth = ((x - position[:, 0][owner]) ** 2 + (y - position[:, 1][owner]) ** 2) / cells.area[one][owner]
    spot = (frame - frame[0])[owner] << 32 | y << 16 | x
    order = np.argsort(spot << 10 | np.minimum(300 * depth, 1023).astype(np.int64), kind="stable")
    first = np.diff(spot[order], prepend=-1) != 0
    won, once = order[first], np.roll(first, -1)[first]
    owner, depth = owner[won], depth[won]

    # Where the two outlines disagree, the inner part is kept, as far as the area needs it.
    area, agreed = (cells.area[one] + cells.area[other]) / 2, np.bincount(owner, ~once, count)
    disputed = np.flatnonzero(once)
    spare = disputed[rank_within(owner[disputed], -depth[disputed]) >= (area - agreed)[owner[disputed]]]
    won, owner = np.delete(won, spare), np.delete(owner, spare)
    return Outlines.from_pixels(count, owner, x[won], y[won])


def _covered(cells: Detections, ids: Array, spots: Array) -> Array:
    """Which pixels, as keys by frame, lie in these detections: more of their runs have begun than ended."""
    owner, y, first, stop = cells.outlines.take(ids).unpacked()
    begun, ended = (np.sort(pixel_keys(cells.frame[ids][owner], y, x)) for x in (first, stop))
    return np.searchsorted(begun, spots, "right") > np.searchsorted(ended, spots, "right")

"""Spoils true outlines as a segmenter does."""

from dataclasses import dataclass, replace

import numpy as np

from sctrack.arrays import Array, follow, group_mean
from sctrack.detections import Detections
from sctrack.graph import TrackGraph
from sctrack.neighbours import Neighbours, pairs_among
from sctrack.outlines import Outlines


@dataclass(frozen=True)
class Faults:
    """The chance of each fault, per cell and frame."""

    missed: float = 0.0
    cut: float = 0.0
    fused: float = 0.0  # for each pair of cells that touch
    false: float = 0.0
    lasting: float = 0.2  # the chance that a fault is still there in the next frame
    mitotic: float = 1.0  # how many times likelier a cell is to be missed in the frames around a division
    uneven: float = 0.0  # the spread, between tracks, of the log chance of being missed
    seam: float = 0.0  # pixels of background between the pieces of a cut cell
    specks: float = 0.5  # the share of false objects that are small, not copies of cells


@dataclass(frozen=True)
class Spoilt:
    """The segmenter's detections. Detection `shown_by[i]` holds all or part of the true cell `cell[i]`."""

    detections: Detections
    shown_by: Array
    cell: Array


def spoil(truth: TrackGraph, faults: Faults, rng: np.random.Generator) -> Spoilt:
    cells = truth.detections
    dividing = (truth.child_count > 1) | ((truth.parent >= 0) & (truth.child_count[truth.parent] > 1))
    faint = np.exp(faults.uneven * rng.normal(size=len(truth.tracks) + 1))[truth.tracks.number]
    chance = np.minimum(faults.missed * faint * np.where(dividing, faults.mitotic, 1), max(faults.missed, 0.55))
    missed = _strikes(truth, chance, faults.lasting, rng)
    halved = ~missed & (cells.area >= 12) & _strikes(truth, faults.cut, faults.lasting, rng)
    group = _fuse(truth, ~missed & ~halved, _strikes(truth, faults.fused, faults.lasting, rng), rng)
    shared = np.bincount(group, minlength=len(cells))[group] > 1
    whole, cut, fused = map(np.flatnonzero, (~missed & ~halved & ~shared, halved, shared))

    heads, joined = np.unique(group[fused], return_inverse=True)
    owner, x, y = cells.outlines.take(fused).pixels()
    parts = [
        cells.take(whole),
        _like(cells, np.repeat(cut, 2), _halves(cells.take(cut), faults.seam, rng)),
        _like(cells, heads, Outlines.from_pixels(len(heads), joined[owner], x, y)),
        _false_objects(truth, faults, rng),
    ]
    found = Detections.concatenate(parts)
    shown_by = np.concatenate([np.arange(first := len(whole) + 2 * len(cut)), first + joined])
    order = np.lexsort((found.position[:, 0], found.position[:, 1], found.frame))
    found = found.take(order)
    label = np.arange(len(found)) - np.searchsorted(found.frame, found.frame) + 1
    cell = np.concatenate([whole, np.repeat(cut, 2), fused])
    return Spoilt(replace(found, label=label), np.argsort(order)[shown_by], cell)


def _strikes(truth: TrackGraph, chance: Array | float, lasting: float, rng: np.random.Generator) -> Array:
    """Which cells a fault strikes. A cell shares her parent's luck with the chance `lasting`."""
    source, _ = follow(np.where(rng.random(len(truth)) < lasting, truth.parent, -1))
    return rng.random(len(truth))[source] < chance


def _like(cells: Detections, ids: Array, outlines: Outlines) -> Detections:
    measurements = {name: column[ids] for name, column in cells.measurements.items()}
    return replace(Detections.from_outlines(cells.frame[ids], 0, outlines), measurements=measurements)


def _halves(cells: Detections, seam: float, rng: np.random.Generator) -> Outlines:
    owner, x, y = cells.outlines.pixels()
    angle = rng.uniform(0, 2 * np.pi, len(cells))[owner]
    along = (x - cells.position[owner, 0]) * np.cos(angle) + (y - cells.position[owner, 1]) * np.sin(angle)
    spread = np.sqrt(group_mean(owner, along[:, None] ** 2, len(cells)))[:, 0]
    past = along - (spread * rng.uniform(0, 0.8, len(cells)))[owner]
    past = np.where(np.bincount(owner, past > 0)[owner] > 0, past, along)
    kept = (past > 0) | (past <= -np.minimum(seam, spread[owner] / 2))
    return Outlines.from_pixels(2 * len(cells), (2 * owner + (past > 0))[kept], x[kept], y[kept])


def _fuse(truth: TrackGraph, able: Array, struck: Array, rng: np.random.Generator) -> Array:
    """For each cell, the first cell of the object that she is part of."""
    cells, ids = truth.detections, np.flatnonzero(able & struck)
    near = Neighbours(cells.frame, cells.position).nearest(cells.frame[ids], cells.position[ids], 5)[1]
    a, b = np.repeat(ids, 4), near[:, 1:].ravel()
    a, b = a[(b >= 0) & able[b]], b[(b >= 0) & able[b]]
    towards = cells.position[b] - cells.position[a]
    nudge = np.rint(3 * towards / (np.hypot(*towards.T)[:, None] + 1e-9)).astype(int)
    touching = cells.outlines.overlap(a, b, nudge) > 0
    a, b = a[touching], b[touching]
    liking = rng.random(len(truth.tracks) + 1)[truth.tracks.number[b]]  # so that a lasting fault keeps its partner
    order = np.argsort(liking, kind="stable")
    partner = np.full(len(cells), -1)
    partner[a[order]] = b[order]
    a = np.flatnonzero(partner >= 0)
    step = np.full(len(cells), -1)
    step[np.maximum(a, partner[a])] = np.minimum(a, partner[a])
    return follow(step)[0]


def _false_objects(truth: TrackGraph, faults: Faults, rng: np.random.Generator) -> Detections:
    """Copies of cells and specks, on free ground. Half of the specks lie beside a cell."""
    cells, movie = truth.detections, truth.movie
    model = np.flatnonzero(rng.random(len(cells)) < faults.false * (1 - faults.lasting))
    speck = rng.random(len(model)) < faults.specks
    scale = np.where(speck, rng.uniform(0.1, 0.6, len(model)), 1)
    anywhere = rng.random((len(model), 2)) * [movie.width, movie.height]
    angle, radius = rng.uniform(0, 2 * np.pi, len(model)), np.sqrt(cells.area[model] / np.pi)
    beside = (radius * (scale + rng.uniform(1, 2, len(model))))[:, None] * np.c_[np.cos(angle), np.sin(angle)]
    place = np.where((speck & (rng.random(len(model)) < 0.5))[:, None], cells.position[model] + beside, anywhere)

    life = rng.geometric(1 - faults.lasting, len(model))
    which = np.repeat(np.arange(len(model)), life)
    frame = cells.frame[model][which] + np.arange(len(which)) - np.searchsorted(which, which)
    model, place = model[which], place[which] + rng.normal(0, 0.1, (len(which), 2)) * radius[which, None]
    scale = np.minimum(scale[which] * rng.lognormal(0, 0.1 * speck[which]), 1)
    owner, x, y = cells.outlines.take(model).pixels()
    at = np.rint((np.c_[x, y] - cells.position[model][owner]) * scale[owner, None]).astype(int)
    at += place.astype(int)[owner]
    inside = (at >= 0).all(axis=1) & (at < [movie.width, movie.height]).all(axis=1)
    outlines = Outlines.from_pixels(len(model), owner[inside], *at[inside].T)
    objects = replace(_like(cells, model, outlines), frame=frame)
    objects = objects.take(np.flatnonzero((objects.area > 0) & (frame < movie.frames)))

    both = Detections.concatenate([objects, cells])
    near = Neighbours(both.frame, both.position).nearest(objects.frame, objects.position, 8)[1]
    a, b = pairs_among(near)
    clash = both.outlines.overlap(a, b) > 0
    return objects.take(np.setdiff1d(np.arange(len(objects)), a[clash]))

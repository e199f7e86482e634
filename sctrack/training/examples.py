"""Movies with known answers, in the form that the network reads."""

from dataclasses import dataclass, replace

import numpy as np

from sctrack.arrays import Array, nearest_ancestor, offsets, spans, texts
from sctrack.detections import Detections
from sctrack.graph import TrackGraph
from sctrack.linking.learned.features import Problem
from sctrack.linking.learned.scene import Scene
from sctrack.outlines import Outlines
from sctrack.simulate.faults import Spoilt, spoil
from sctrack.training.variety import random_faults


@dataclass(frozen=True)
class Example:
    problem: Problem
    links: Array  # per candidate: is it a link, and is it a division
    cells: Array  # per detection: the CELL_VERDICTS
    cuts: Array  # per contact


def example(truth: TrackGraph, rng: np.random.Generator) -> Example | None:
    spoilt = spoil(truth, random_faults(rng), rng)
    if len(spoilt.detections) < 4:
        return None
    problem = Problem.of(Scene(_with_some_evidence(truth, spoilt, rng), truth.movie.width, truth.movie.height))
    count, frame = len(spoilt.detections), truth.detections.frame

    seen = np.bincount(spoilt.cell, minlength=len(truth)) > 0
    forebear = nearest_ancestor(truth.parent, seen)
    heirs = np.bincount(forebear[seen & (forebear >= 0)], minlength=len(truth))
    by_cell, starts = np.argsort(spoilt.cell), offsets(np.bincount(spoilt.cell, minlength=len(truth)))
    linked = np.flatnonzero(forebear[spoilt.cell] >= 0)
    mothers = forebear[spoilt.cell[linked]]
    pair, row = spans(starts[mothers], np.diff(starts)[mothers])
    keys = spoilt.shown_by[by_cell[row]] << 32 | spoilt.shown_by[linked[pair]]
    asked = problem.a << 32 | problem.b
    links = np.column_stack([np.isin(asked, keys), np.isin(asked, keys[heirs[mothers[pair]] > 1])])

    cell = np.full(count, -1)
    cell[spoilt.shown_by] = spoilt.cell
    holds, last = np.bincount(spoilt.shown_by, minlength=count), truth.movie.frames - 1
    track = truth.tracks.number - 1
    before = (forebear < 0) & (frame > 0) & (frame[truth.tracks.first[track]] == 0)
    after = (heirs == 0) & (frame < last) & (frame[truth.tracks.last[track]] == last)
    cells = np.column_stack([holds == 0, holds > 1, before[cell] & (holds > 0), after[cell] & (holds > 0)])
    a, b = problem.contacts.a, problem.contacts.b
    return Example(problem, links, cells, (cell[a] == cell[b]) & (holds[a] == 1) & (holds[b] == 1))


def _with_some_evidence(truth: TrackGraph, spoilt: Spoilt, rng: np.random.Generator) -> Detections:
    """Some movies come with an image, some with classes, and some as bare points."""
    cells, count = spoilt.detections, len(spoilt.detections)
    classes, measurements = texts(count), {}
    if truth.classes[0] and rng.random() < 0.2:
        names = np.array(["G1", "S", "G2", "M" if rng.random() < 0.75 else "mitosis"], object)
        classes = rng.choice(names, count, p=[0.4, 0.3, 0.25, 0.05])
        right = rng.random(len(spoilt.cell)) < rng.uniform(0.4, 0.97)
        true = truth.classes[spoilt.cell[right]]
        classes[spoilt.shown_by[right]] = np.where(true == "M", names[3], true)
    if cells.measurements and rng.random() < 0.25:
        noise = rng.standard_t(3, count) * rng.uniform(0, 0.1)
        measurements["mean_1"] = cells.measurements["mean_1"] ** rng.uniform(0, 1.2) * np.exp(noise.clip(-1, 1))
    cells = replace(cells, raw_class=classes, measurements=measurements)
    if rng.random() < 0.1:
        area = cells.area if rng.random() < 0.3 else np.full(count, np.nan)
        return replace(cells, outlines=Outlines.none(count), area=area)
    return cells

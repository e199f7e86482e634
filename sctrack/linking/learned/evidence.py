"""Runs the network over a graph's detections. The result is what the default method's rewrites go by."""

from __future__ import annotations

from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, fields
from functools import cache
from itertools import pairwise
from pathlib import Path

import numpy as np
from threadpoolctl import threadpool_limits

from sctrack.arrays import Array, distinct
from sctrack.graph import TrackGraph
from sctrack.linking.learned.features import Problem
from sctrack.linking.learned.network import CELL_VERDICTS, Network
from sctrack.linking.learned.scene import Scene
from sctrack.progress import progress

WEIGHTS = Path(__file__).with_name("weights.npz")

# A long movie is weighed in overlapping stretches, which keeps time and memory linear.
STRETCH_DETECTIONS, STRETCH_FRAMES, OVERLAP_FRAMES = 30_000, 60, 8
THREADS = 2

# The last round alone is too sure of itself on real cells. A link that took several rounds to settle is riskier.
ROUND_WEIGHTS = (0.1, 0.15, 0.2, 0.25, 0.3)


@dataclass(frozen=True)
class Links:
    a: Array
    b: Array
    chance: Array  # that a is b's parent
    division: Array  # and, if so, that she divided between them
    confidence: Array  # the chance, tempered by what earlier rounds thought and by doubts about either outline


@dataclass(frozen=True)
class Cuts:
    a: Array
    b: Array
    chance: Array  # that a and b are pieces of one cell


@dataclass(frozen=True)
class Evidence:
    """Chances, in terms of the graph's detection ids."""

    links: Links
    cuts: Cuts
    false: Array  # per detection: it is no cell
    fused: Array  # it holds several cells
    missed_before: Array  # the cell was in view from the movie's start, but unseen until here
    missed_after: Array  # the cell stayed in view to the movie's end, but unseen from here


@cache
def trained_network() -> Network:
    with np.load(WEIGHTS) as weights:
        return Network({name: weight.astype(np.float32) for name, weight in weights.items()})


def weigh(graph: TrackGraph) -> Evidence:
    frame, nothing = graph.detections.frame, np.zeros(0, np.int64)
    ids = np.flatnonzero(graph.kept)
    ids = ids[np.argsort(frame[ids], kind="stable")]
    links, cuts = [Links(nothing, nothing, nothing, nothing, nothing)], [Cuts(nothing, nothing, nothing)]
    verdicts, stretches = np.zeros((len(graph), len(CELL_VERDICTS)), np.float32), list(_stretches(ids, frame[ids]))
    # BLAS rounds differently with each number of threads, so it gets one and the stretches share the processors.
    with threadpool_limits(1, "blas"), ThreadPoolExecutor(THREADS) as pool:
        weighed = pool.map(lambda stretch: _weigh_stretch(graph, *stretch), stretches)
        for own, of_cells, of_links, of_cuts in progress(weighed, "Linking", len(stretches)):
            verdicts[own] = of_cells
            links.append(of_links)
            cuts.append(of_cuts)
    return Evidence(_joined(links), _joined(cuts), **dict(zip(CELL_VERDICTS, verdicts.T, strict=True)))


def _weigh_stretch(graph: TrackGraph, seen: Array, own: Array) -> tuple[Array, Array, Links, Cuts]:
    network = trained_network()
    problem = Problem.of(Scene(graph.detections.take(seen), graph.movie.width, graph.movie.height))
    opinion = np.zeros(len(problem.a), np.float32)
    for weight, last in zip(ROUND_WEIGHTS, network.rounds(problem), strict=True):
        opinion[last.links] += weight * last.beliefs.link
    of_cells, of_contacts = map(network.chances, network.verdicts(last))
    beliefs, contacts = last.beliefs, problem.contacts
    sound = 1 - of_cells[:, :2].max(axis=1)  # neither false nor fused
    confidence = np.minimum(opinion[last.links], 1) * np.minimum(sound[beliefs.a], sound[beliefs.b])
    i, j = own[beliefs.b], own[contacts.a]
    links = Links(seen[beliefs.a[i]], seen[beliefs.b[i]], beliefs.link[i], beliefs.division[i], confidence[i])
    return seen[own], of_cells[own], links, Cuts(seen[contacts.a[j]], seen[contacts.b[j]], of_contacts[j])


def _stretches(ids: Array, frame: Array) -> Iterator[tuple[Array, Array]]:
    """The detections that each stretch sees, and which of them it answers for. Stretches hold about equal numbers."""
    frames = len(starts := np.flatnonzero(np.diff(frame, prepend=-1)))
    count = max(min(round(len(ids) / STRETCH_DETECTIONS), frames // STRETCH_FRAMES), 1)
    bounds = distinct(np.searchsorted(starts, np.arange(count + 1) * len(ids) / count))
    starts = np.append(starts, len(ids))
    for first, stop in pairwise(bounds.tolist()):
        rows = np.arange(starts[max(first - OVERLAP_FRAMES, 0)], starts[min(stop + OVERLAP_FRAMES, frames)])
        yield ids[rows], (rows >= starts[first]) & (rows < starts[stop])


def _joined[T: (Links, Cuts)](parts: list[T]) -> T:
    return type(parts[0])(*(np.concatenate([getattr(p, f.name) for p in parts]) for f in fields(parts[0])))

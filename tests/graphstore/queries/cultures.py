"""A small simulated screen: replicates at different frame rates, an uncalibrated one, and ones with things missing."""

from dataclasses import replace
from functools import cache

import numpy as np

from sctrack.arrays import texts
from sctrack.experiment import Experiment
from sctrack.fates import fates
from sctrack.graph import TrackGraph
from sctrack.info import Info
from sctrack.simulate import Culture, Faults, simulate

INFOS = [
    Info("control-1", "control", {"dose": "0", "plate": "A"}, 10, 0.5),
    Info("control-2", "control", {"dose": "0", "plate": "B"}, 15, 0.8),
    Info("control-3", "control", {"dose": "0"}),
    Info("drug-1", "drug", {"dose": "2.5", "plate": "A"}, 10, 0.5),
    Info("drug-2", "drug", {"dose": "2.5", "plate": "B"}, 10, 0.5),
]


def lineages(seed, cycle_frames, cells=6, frames=56):
    """Tracks end in every way, and a few detections are rejected."""
    culture = Culture(cells, frames, 180, 180, radius=4, cycle_frames=cycle_frames, cycle_spread=0.25, death=0.008)
    graph = simulate(culture, Faults(), seed).truth
    vanished = graph.tracks.last[fates(graph) == "lost"]
    graph.fates = dict.fromkeys(vanished.tolist(), "died")
    graph.reject(np.random.default_rng(seed).choice(len(graph), 3, replace=False), "false")
    return graph


@cache
def screen():
    graphs = [lineages(seed, 16 if info.condition == "control" else 20) for seed, info in enumerate(INFOS)]
    return {i.name: Experiment(i, graph.movie, result=graph) for i, graph in zip(INFOS, graphs, strict=True)}


def tiny(name, **info):
    graph = lineages(9, 8, cells=2, frames=14)
    return Experiment(Info(name, **info), graph.movie, result=graph)


def incomplete():
    """One never tracked, one without classes or images, and one with no cells at all."""
    whole = tiny("whole")
    cells = whole.movie.detections
    bare = TrackGraph(replace(whole.movie, detections=replace(cells, raw_class=texts(len(cells)), measurements={})))
    children = np.flatnonzero(whole.result.parent >= 0)
    bare.link(whole.result.parent[children], children, "true")
    empty = TrackGraph(replace(whole.movie, detections=cells.take(np.arange(0)), imported_parent=None))
    return [
        Experiment(Info("untracked"), whole.movie),
        Experiment(Info("bare"), bare.movie, result=bare),
        Experiment(Info("empty"), empty.movie, result=empty),
    ]

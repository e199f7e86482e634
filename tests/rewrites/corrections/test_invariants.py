"""Whatever is corrected, in whatever order, and whatever the tracker then makes of the movie."""

import json
from contextlib import suppress
from dataclasses import replace

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from sctrack.errors import DataError
from sctrack.experiment import Experiment
from sctrack.info import Info
from sctrack.rewrites import gaps
from sctrack.rewrites.corrections import KINDS, new_entry
from sctrack.simulate import Culture, Faults, simulate
from tests.squares import Lanes

MOVIE = Lanes("a b c", "ab c d", "a b c d", "b cd", "a b c d", "a c d")
seeds = st.integers(0, 2**32)


def any_result(seed):
    """Random repairs, rejections and links, with the gaps filled."""
    random, graph = np.random.default_rng(seed), MOVIE.result()
    repairs = [("parted", "ab1", "a", "b"), ("parted", "cd3", "c", "d"), ("rejoined", "a2 b2", "ab")]
    for repair in repairs:
        if random.random() < 0.5:
            MOVIE.repair(graph, *repair)
    graph.reject(np.flatnonzero(graph.kept & (random.random(len(graph)) < 0.1)), "short")
    frame = graph.detections.frame
    for child in np.flatnonzero(graph.kept):
        parents = np.flatnonzero(graph.kept & (frame < frame[child]) & (frame >= frame[child] - 3))
        if len(parents) and random.random() < 0.85:
            graph.link(random.choice(parents), child, "overlap", 0.5)
    gaps.apply(graph, gaps.find(graph), gaps.hold)
    return graph


def corrections_of(experiment, seed, count=12):
    """The experiment after each of some random corrections. Those that are refused are left out."""
    random = np.random.default_rng(seed)
    for kind in random.choice(KINDS, count):
        graph = experiment.graph
        ids = random.choice(len(graph), {"division": 3, "death": 1}.get(kind, 2), replace=False)
        ids = ids[np.argsort(graph.detections.frame[ids])]
        if kind in ("unlink", "accept"):
            ids[0] = graph.parent[ids[1]]
        with suppress(DataError):
            experiment = experiment.corrected(new_entry(graph, str(kind), list(ids), "M"))
            yield experiment


def ancestors(graph, detection):
    parent = graph.parent[detection]
    return [] if parent < 0 else [parent, *ancestors(graph, parent)]


def assert_sound(experiment):
    graph = experiment.graph
    graph.check()
    filled = graph.kept & (graph.origin == "filled")
    assert (graph.parent[filled] >= 0).all() and (graph.child_count[filled] > 0).all()
    assert (graph.confidence[graph.rule == "correction"] == 1).all()
    assert ((graph.rule != "") == (graph.parent >= 0)).all()
    for derived in np.flatnonzero(graph.kept & np.isin(graph.origin, ["parted", "rejoined"])):
        assert not graph.kept[list(graph.sources[derived])].any()


def assert_holds(experiment, entry):
    graph, cells = experiment.graph, entry["cells"]
    if entry["id"] in experiment.lapsed or not all(isinstance(cell, int) for cell in cells):
        return
    if entry["kind"] == "reject":
        assert not graph.kept[cells].any()
    elif entry["kind"] == "keep":
        assert graph.kept[cells].all()
    elif entry["kind"] == "class":
        assert (graph.classes[cells][graph.kept[cells]] == "M").all()
    elif entry["kind"] == "unlink":
        assert all(cells[0] not in ancestors(graph, child) for child in cells[1:])
    elif not graph.kept[cells].all():
        assert set(graph.rejected[cells]) <= {"", "parted", "rejoined"}
    elif entry["kind"] == "death":
        assert experiment.tables.tracks()["fate"][int(graph.tracks.number[cells[0]]) - 1] == "died"
    else:
        assert all(cells[0] in ancestors(graph, child) for child in cells[1:])
        tracks = graph.tracks.number[cells]
        assert len(set(tracks)) == (1 if len(cells) == 2 else len(cells))


@settings(max_examples=150)
@given(seeds, seeds, seeds)
def test_each_correction_holds_and_leaves_a_sound_graph_on_any_result(first, second, log):
    other = any_result(second)
    for experiment in corrections_of(replace(MOVIE.experiment(), result=any_result(first)), log):
        for each in (experiment, replace(experiment, result=other)):
            assert_sound(each)
            assert_holds(each, each.corrections[-1])


@given(seeds, seeds)
def test_the_log_survives_json_and_never_changes_the_result(seed, log):
    result, untouched = any_result(seed), any_result(seed)
    for experiment in corrections_of(replace(MOVIE.experiment(), result=result), log):
        stored = replace(experiment, corrections=tuple(json.loads(json.dumps(experiment.corrections, allow_nan=False))))
        assert stored.tables.detections().equals(experiment.tables.detections())
    assert result.tables.detections().equals(untouched.tables.detections())
    assert result.tables.links().equals(untouched.tables.links())
    assert not result.fates


@given(seeds, seeds)
def test_only_a_division_adds_a_division(seed, log):
    def extra_daughters(experiment):
        return np.maximum(experiment.graph.child_count - 1, 0).sum()

    for experiment in corrections_of(replace(MOVIE.experiment(), result=any_result(seed)), log):
        if experiment.corrections[-1]["kind"] not in ("division", "keep"):
            assert extra_daughters(experiment) <= extra_daughters(experiment.undo())


def test_a_review_of_one_method_holds_under_the_others():
    faults = Faults(missed=0.06, cut=0.04, fused=0.1, false=0.04)
    movie = simulate(Culture(cells=12, frames=40, width=160, height=160, cycle_frames=25), faults, seed=1).movie
    reviewed = Experiment(Info("simulated"), movie).tracked("paper")
    graph = reviewed.graph
    seen = np.flatnonzero((graph.parent >= 0) & (graph.origin == "input"))
    entries = [new_entry(graph, "accept", [graph.parent[i], i]) for i in seen]
    reviewed = replace(reviewed, corrections=tuple(entries))
    for options in ({}, {"keep_outlines": True}):
        again = reviewed.tracked("default", **options)
        again.graph.check()
        assert not np.array_equal(again.result.parent[seen], graph.parent[seen])
        assert len(again.lapsed) < len(entries) / 20
        for entry in entries:
            assert_holds(again, entry)

"""What both stores promise when nothing goes wrong."""

import subprocess
import sys
import time
from dataclasses import replace

import numpy as np
import polars as pl
import pytest
from hypothesis import HealthCheck, Phase, given, settings
from hypothesis import strategies as st

from graphstore import open_store
from sctrack import DataError
from tests.graphstore.samples import (
    AWKWARD,
    colony,
    contents,
    corrected,
    expected_graph,
    experiments,
    graph_in,
    relabelled,
    retracked,
    stored,
)

with_fixtures = settings(max_examples=12, suppress_health_check=list(HealthCheck), phases=[Phase.generate])


def empty(store):
    for name in store.entries():
        store.remove(name)


@with_fixtures
@given(experiment=experiments())
def test_any_experiment_comes_back_as_it_was_and_shows_in_cypher(store, experiment):
    empty(store)
    store.save(experiment)
    assert stored(store.location, experiment.info.name) == contents(experiment)
    assert graph_in(store) == expected_graph(experiment)


CHANGES = {
    "track": retracked,
    "untrack": lambda experiment, _: replace(experiment, result=None, corrections=()),
    "correct": lambda experiment, seed: corrected(experiment) if experiment.result else experiment,
    "undo": lambda experiment, _: experiment.without_corrections(),
    "rename": lambda experiment, seed: relabelled(experiment, name=AWKWARD[seed]),
    "retag": lambda experiment, seed: relabelled(experiment, condition=None, tags={f"t{seed}": "x"}),
    "calibrate": lambda experiment, seed: relabelled(experiment, minutes_per_frame=seed or None),
    "ingest": lambda experiment, seed: colony(experiment.info.name, seed, cells=3),
}


@settings(with_fixtures, max_examples=8)
@given(changes=st.lists(st.tuples(st.sampled_from(list(CHANGES)), st.integers(0, 5)), min_size=3, max_size=5))
def test_the_graph_follows_any_changes_and_other_experiments_stay(store, changes):
    empty(store)
    experiment, other = colony("a"), colony("other", seed=9)
    store.save(experiment)
    store.save(other)
    for change, seed in changes:
        experiment = store.update(experiment.info.name, lambda old: CHANGES[change](old, seed))  # noqa: B023
        assert graph_in(store) == expected_graph(experiment, other)
    assert stored(store.location, experiment.info.name) == contents(experiment)


def test_an_empty_store_lists_and_answers_nothing(store):
    assert store.entries() == {}
    assert store.rows("MATCH (n) RETURN count(n) AS n") == (["n"], [[0]])
    for act in (store.load, store.remove, lambda name: store.update(name, corrected)):
        with pytest.raises(DataError, match="no experiment named 'a'"):
            act("a")


def test_a_name_is_only_reused_when_asked(store):
    store.save(colony(seed=1))
    with pytest.raises(DataError, match="exists already"):
        store.save(colony(seed=2))
    assert stored(store.location) == contents(colony(seed=1))
    store.save(colony(seed=2), replace=True)
    assert stored(store.location) == contents(colony(seed=2))
    assert graph_in(store) == expected_graph(colony(seed=2))


def test_replacing_never_drops_corrections(store):
    store.save(corrected(colony()))
    with pytest.raises(DataError, match="would lose its corrections"):
        store.save(colony(seed=1), replace=True)


def test_a_new_name_cannot_take_anothers_place(store):
    store.save(colony("a"))
    store.save(colony("b", seed=1))
    with pytest.raises(DataError, match="'b' exists already"):
        store.update("a", lambda old: relabelled(old, name="b"))
    assert graph_in(store) == expected_graph(colony("a"), colony("b", seed=1))


def test_an_old_name_is_free_at_once(store):
    store.save(colony("a"))
    renamed = store.update("a", lambda old: relabelled(old, name="b"))
    store.save(colony("a", seed=1))
    assert graph_in(store) == expected_graph(renamed, colony("a", seed=1))


def test_a_change_rewrites_only_the_parts_that_differ(store):
    store.save(colony())
    before = store.entry("a")
    store.update("a", corrected)
    after = store.entry("a")
    assert after.parts.items() - before.parts.items() == {("corrections", after.parts["corrections"])}
    assert after.counts["corrections"] == 1


@pytest.mark.parametrize("name", ["", "frame", "experiment", "track", "a\0b"])
def test_a_measurement_that_the_graph_cannot_hold_is_refused(store, name):
    movie = colony().movie
    movie = replace(movie, detections=replace(movie.detections, measurements={name: movie.detections.area}))
    with pytest.raises(DataError, match="a measurement cannot be named"):
        store.save(replace(colony(), movie=movie, result=None))
    assert store.entries() == {}


def test_numpy_numbers_are_stored_as_plain_ones(store):
    movie = replace(colony().movie, frames=np.int64(6), minutes_per_frame=np.float32(2.5))
    store.save(relabelled(replace(colony(), movie=movie, result=None), minutes_per_frame=np.float32(2.5)))
    assert store.rows("MATCH (e:Experiment) RETURN e.frames, e.minutes_per_frame")[1] == [[6, 2.5]]


def test_cypher_sees_only_the_schema(store):
    store.save(experiment := colony())
    graph = expected_graph(experiment)
    nodes = sum(count for key, count in graph.items() if len(key) == 2)
    assert store.rows("MATCH (n) RETURN count(n)")[1] == [[nodes]]
    assert len(store.rows("MATCH (n) RETURN n LIMIT 5")[1]) == 5
    labels = store.rows("MATCH (n) RETURN DISTINCT labels(n)")[1]
    assert sorted(labels) == [[["Detection"]], [["Experiment"]], [["Phase"]], [["Track"]]]
    [[node, keys]] = store.rows("MATCH (e:Experiment) RETURN e, keys(e)")[1]
    assert ("Experiment", frozenset(node.items())) in graph
    assert sorted(keys) == sorted(node)


def test_a_query_gives_a_data_frame(store):
    store.save(experiment := colony())
    frame = store.query("MATCH (t:Track) WHERE t.track > $n RETURN t.track AS track ORDER BY track", {"n": 1})
    assert frame.equals(experiment.tables.tracks().select("track").filter(pl.col("track") > 1))


def test_a_query_cannot_write(store):
    store.save(colony())
    with pytest.raises(DataError, match="only read"):
        store.rows("MATCH (d:Detection) DETACH DELETE d")
    assert graph_in(store) == expected_graph(colony())


def test_a_slow_query_is_stopped_and_the_next_is_answered(store):
    store.save(colony())
    store.rows("MATCH (d:Detection) RETURN count(d)")
    started = time.monotonic()
    with pytest.raises(DataError, match=r"time limit of 0\.3 s"):
        store.rows(f"MATCH {', '.join(f'({n}:Detection)' for n in 'abcdefg')} RETURN sum(a.x + g.x)", timeout=0.3)
    assert time.monotonic() - started < 30  # it would take hours
    assert store.rows("RETURN 1 AS one") == (["one"], [[1]])


def test_listing_a_folder_imports_nothing_heavy(tmp_path):
    open_store(tmp_path).save(colony())
    code = "import sys, graphstore; print(*graphstore.open_store(sys.argv[1]).entries(), *sys.modules)"
    printed = subprocess.check_output([sys.executable, "-c", code, tmp_path], text=True).split()
    assert printed[0] == "a"
    assert not {"numpy", "polars", "neo4j", "grafeo"} & set(printed)

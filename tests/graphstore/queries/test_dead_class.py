"""A dead cell often stays in view, and its track with it."""

import pytest

from graphstore.statistics import compute
from sctrack.experiment import Experiment
from sctrack.info import Info
from tests.sketches import lettered


@pytest.fixture
def poisoned(store):
    """Of two sisters, one dies after 2 frames and lies there for 8 more. The other divides after 6."""
    graph = lettered("M", "11dddddddd", "111SSM", "dddd", "1111", mothers={1: 0, 2: 0, 3: 2, 4: 2})
    graph.settings["dead_class"] = "d"
    store.save(Experiment(Info("a"), graph.movie, result=graph))
    return store


def test_a_track_is_alive_until_its_last_run_of_the_dead_class():
    graph = lettered("11ddd", "1d1dd", "1d111", "ddddd", "111dd", "1", "1", mothers={5: 4, 6: 4})
    graph.settings["dead_class"] = "d"
    assert graph.tables.tracks()["last_alive_frame"].to_list() == [1, 2, 4, -1, 4, 5, 5]


def test_a_dead_cell_is_no_longer_waiting_to_divide(poisoned):
    curve = compute(poisoned, "survival")
    assert curve["died"].to_list()[:3] == [1, 1, 2]
    assert curve.filter(age=6).select("n", "undivided").rows() == [(1, 0)]


def test_a_phase_that_death_cut_short_is_not_whole(poisoned):
    phases = compute(poisoned, "phases").filter(**{"class": "G1"})
    assert phases.select("n", "died", "cut_off", "mean").rows() == [(1, 1, 1, 3)]

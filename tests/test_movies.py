"""Each kind of trouble that movies bring, and the lineage that must come out."""

import pytest

from sctrack.methods import run
from tests import scenarios


@pytest.mark.parametrize("make", scenarios.WITHIN_THE_PAPER)
def test_paper_finds_the_lineage(make):
    scenario = make()
    assert scenario.found(run(scenario.movie(), "paper")) == scenario.expected


@pytest.mark.parametrize("make", scenarios.SCENARIOS.values())
def test_default_finds_the_lineage(make):
    scenario = make()
    assert scenario.found(run(scenario.movie())) == scenario.expected


@pytest.mark.parametrize("method", ["paper", "default"])
def test_a_cell_that_leaves_as_another_divides_is_one_exit_and_one_division(method):
    fates = run(scenarios.exit_during_division().movie(), method).tables.tracks()["fate"].to_list()
    assert (fates.count("left_field"), fates.count("divided")) == (1, 1)


@pytest.mark.parametrize("method", ["paper", "default"])
def test_a_missed_daughter_has_a_detection_in_every_frame(method):
    scenario = scenarios.daughter_missed_in_second_frame()
    graph = run(scenario.movie(), method)
    track = graph.tracks[graph.tracks.number[scenario.ids("a1")[0]]]
    assert graph.detections.frame[track].tolist() == list(range(14, 30))


@pytest.mark.parametrize("method", ["paper", "default"])
def test_classes_of_any_names_are_smoothed_as_they_are(method):
    scenario = scenarios.alive_and_dead()
    graph = run(scenario.movie(), method)
    for name in "awxyz":
        assert scenario.found_classes(graph, name) == scenario.true_classes(name)


def test_a_method_that_repairs_nothing_takes_keep_outlines():
    scenario = scenarios.exit_during_division()
    assert scenario.found(run(scenario.movie(), "paper", keep_outlines=True)) == scenario.expected


def test_default_keeps_a_mitosis_of_three_frames():
    scenario = scenarios.short_mitosis()
    assert scenario.found_classes(run(scenario.movie()), "a") == ["S"] * 11 + ["G2"] * 10 + ["M"] * 3

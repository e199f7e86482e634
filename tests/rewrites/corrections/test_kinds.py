"""Each kind of correction, on the result that it was made on."""

from dataclasses import replace

import pytest

from sctrack.errors import DataError
from tests.squares import Lanes, squares

TWO = Lanes(*["a b"] * 4)
STRAIGHT = ("a0 a1 a2 a3", "b0 b1 b2 b3")
FAMILY = Lanes("a", "a", "a b", "a b", "a b c")
TREE = ("a0 a1 a2 a3 a4", "a1 b2 b3 b4", "b3 c4")


def test_a_link_replaces_the_links_at_both_its_ends_and_makes_no_division():
    graph = TWO.experiment(*STRAIGHT).link(*TWO.ids("a1 b2")).graph
    assert TWO.tracks(graph) == {"a0 a1 b2 b3", "a2 a3", "b0 b1"}
    assert (graph.rule[TWO["b2"]], graph.confidence[TWO["b2"]]) == ("correction", 1)
    assert (graph.rule[TWO["b3"]], graph.confidence[TWO["b3"]]) == ("overlap", 0.5)


def test_a_link_across_frames_is_filled_and_the_filling_goes_with_it():
    lanes = Lanes("a", "", "", "a b")
    linked = lanes.experiment().link(*lanes.ids("a0 a3"))
    assert lanes.tracks(linked.graph) == {"a0 F1 F2 a3", "b3"}
    assert set(linked.graph.rule[linked.graph.parent >= 0]) == {"correction"}
    first, second = linked.graph.tracks[1][1:3]
    assert lanes.tracks(linked.unlink(first, second).graph) == {"a0", "a3", "b3"}
    assert lanes.tracks(linked.link(second, lanes["b3"]).graph) == {"a0 F1 F2 b3", "a3"}
    assert lanes.tracks(linked.reject([first]).graph) == {"a0 F2 a3", "b3"}


def test_the_trackers_filled_detections_go_when_their_gap_does():
    lanes = Lanes("a", "", "", "a")
    filled = lanes.experiment().link(0, 1).graph
    experiment = replace(lanes.experiment(), result=filled)
    assert lanes.tracks(experiment.unlink(0, 1).graph) == {"a0", "a3"}
    assert lanes.tracks(experiment.reject([0]).graph) == {"a3"}
    assert lanes.tracks(experiment.mark_death(0).graph) == {"a0", "a3"}
    assert len(experiment.accept(0, 1).graph) == len(filled)


def test_unlinking_a_daughter_leaves_her_sister_as_the_mothers_track():
    graph = FAMILY.experiment(*TREE).unlink(*FAMILY.ids("b3 c4")).graph
    assert FAMILY.tracks(graph) == {"a0 a1", "a1: a2 a3 a4", "a1: b2 b3 b4", "c4"}


def test_a_division_takes_its_daughters_from_wherever_they_were():
    graph = TWO.experiment(*STRAIGHT).divide(*TWO.ids("a1 a2 b2")).graph
    assert TWO.tracks(graph) == {"a0 a1", "a1: a2 a3", "a1: b2 b3", "b0 b1"}


def test_accepting_one_daughter_confirms_the_whole_division():
    graph = FAMILY.experiment(*TREE).accept(*FAMILY.ids("a1 b2")).graph
    assert FAMILY.tracks(graph) == FAMILY.tracks(FAMILY.result(*TREE))
    assert graph.confidence[FAMILY.ids("a1 a2 b2")].tolist() == [0.5, 1, 1]


@pytest.mark.parametrize(
    ("rejected", "tracks"),
    [
        ("a3", {"a0 a1", "a1: a2 F3 a4", "a1: b2 b3", "b3: b4", "b3: c4"}),
        ("c4", {"a0 a1", "a1: a2 a3 a4", "a1: b2 b3 b4"}),
        ("b2 b3", {"a0 a1 a2 a3 a4", "b4", "c4"}),
        ("a0 a1", {"a2 a3 a4", "b2 b3", "b3: b4", "b3: c4"}),
    ],
)
def test_tracks_are_rebuilt_around_rejected_detections(rejected, tracks):
    graph = FAMILY.experiment(*TREE).reject(FAMILY.ids(rejected)).graph
    assert FAMILY.tracks(graph) == tracks
    assert set(graph.rejected[FAMILY.ids(rejected)]) == {"correction"}


def test_keeping_a_rejected_detection_puts_it_back_in_its_track():
    experiment = TWO.experiment(*STRAIGHT).reject(TWO.ids("a1 b1")).keep([TWO["a1"]])
    assert TWO.tracks(experiment.graph) == {"a0 a1 a2 a3", "b0 F1 b2 b3"}


def test_a_class_is_set_beside_the_raw_one_and_reaches_filled_detections():
    experiment = TWO.experiment(*STRAIGHT).reject([TWO["a1"]]).set_class(TWO.ids("a0 a2"), "S")
    graph = experiment.graph
    assert graph.classes[graph.tracks[1]].tolist() == ["S", "S", "S", ""]
    assert set(graph.detections.raw_class) == {""}
    graph = experiment.set_class([graph.tracks[1][1]], "M").graph
    assert graph.classes[graph.tracks[1]].tolist() == ["S", "M", "S", ""]


def test_a_death_ends_the_track_until_the_cell_is_linked_on():
    dead = TWO.experiment(*STRAIGHT).mark_death(TWO["a1"])
    assert TWO.tracks(dead.graph) == {"a0 a1", "a2 a3", "b0 b1 b2 b3"}
    assert dead.tables.tracks()["fate"][0] == "died"
    assert dead.reject([TWO["a1"]]).tables.tracks()["fate"][0] == "died"
    assert "died" not in dead.link(*TWO.ids("a1 a2")).tables.tracks()["fate"]


def test_undo_drops_the_last_entry_or_the_one_named():
    experiment = TWO.experiment(*STRAIGHT).unlink(*TWO.ids("a1 a2")).unlink(*TWO.ids("b1 b2"))
    first = experiment.corrections[0]["id"]
    assert TWO.tracks(experiment.undo().graph) == {"a0 a1", "a2 a3", "b0 b1 b2 b3"}
    assert TWO.tracks(experiment.undo(first).graph) == {"a0 a1 a2 a3", "b0 b1", "b2 b3"}
    with pytest.raises(DataError, match="no such correction"):
        experiment.undo(first).undo(first)


@pytest.mark.parametrize(
    ("method", "arguments", "message"),
    [
        ("link", (2, 0), "forward in time"),
        ("link", (0, 1), "forward in time"),
        ("link", (0, 99), "no detection 99"),
        ("link", (-1, 2), "no detection -1"),
        ("link", (0.5, 2), "no detection 0.5"),
        ("unlink", (0, 3), "not linked"),
        ("accept", (0, 3), "not linked"),
        ("divide", (0, 2), "two daughters"),
        ("divide", (0, 2, 2), "different cells"),
        ("reject", ([],), "at least one"),
        ("keep", ([0],), "nothing to keep"),
        ("set_class", ([0], " "), "printable"),
        ("set_class", ([0], "a\nb"), "printable"),
        ("undo", (), "no corrections"),
    ],
)
def test_nonsense_is_refused(method, arguments, message):
    with pytest.raises(DataError, match=message):
        getattr(TWO.experiment(*STRAIGHT), method)(*arguments)


def test_detections_filled_beyond_the_last_sighting_go_with_it():
    lanes = Lanes("a", "a", "")
    result = lanes.result("a0 a1")
    (beyond,) = result.derive(squares(2, "a"), "filled", [[1]])
    result.link(1, beyond, "gap")
    experiment = replace(lanes.experiment(), result=result)
    assert lanes.tracks(experiment.reject([1]).graph) == {"a0"}
    assert lanes.tracks(experiment.reject([beyond]).graph) == {"a0 a1"}
    assert lanes.tracks(experiment.mark_death(beyond).graph) == {"a0 a1"}
    with pytest.raises(DataError, match="can only be rejected"):
        experiment.unlink(1, beyond)

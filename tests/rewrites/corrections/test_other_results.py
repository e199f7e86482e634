"""A correction still takes effect when the tracker has since decided otherwise, or else is reported."""

from dataclasses import replace

import pytest

from sctrack.errors import DataError
from tests.squares import Lanes

TWO = Lanes(*["a b"] * 3)
FUSED = Lanes("a b", "ab", "a b")
CUT = Lanes("ab", "a b", "ab")


def parted():
    graph = FUSED.result()
    left, right = FUSED.repair(graph, "parted", "ab1", "a", "b")
    graph.link([*FUSED.ids("a0 b0"), left, right], [left, right, *FUSED.ids("a2 b2")], "overlap", 0.5)
    return replace(FUSED.experiment(), result=graph), left, right


def rejoined():
    graph = CUT.result()
    (whole,) = CUT.repair(graph, "rejoined", "a1 b1", "ab")
    graph.link([CUT["ab0"], whole], [whole, CUT["ab2"]], "overlap", 0.5)
    return replace(CUT.experiment(), result=graph), whole


def test_an_accepted_link_outlives_a_division_and_a_swap():
    accepted = TWO.experiment("a0 a1 a2").accept(*TWO.ids("a0 a1"))
    for chains in (["a0 a1 a2", "a0 b1 b2"], ["a0 b1 b2", "b0 a1 a2"]):
        assert TWO.tracks(replace(accepted, result=TWO.result(*chains)).graph) == {"a0 a1 a2", "b0", "b1 b2"}


def test_a_link_brings_back_a_detection_that_the_tracker_rejected():
    other = TWO.result("b0 b1 b2")
    other.reject(TWO.ids("a0 a1 a2"), "short")
    assert TWO.tracks(replace(TWO.experiment().link(*TWO.ids("a0 a1")), result=other).graph) == {"a0 a1", "b0 b1 b2"}


def test_a_link_and_an_unlink_hold_across_a_detection_that_is_now_between_their_ends():
    linked = TWO.experiment().link(*TWO.ids("a0 a2"))
    other = TWO.result("a0 a1 a2", "a1 b2", "b0 b1")
    assert TWO.tracks(replace(linked, result=other).graph) == {"a0 a1 a2", "b0 b1", "b2"}
    unlinked = TWO.experiment("a0 a2").unlink(*TWO.ids("a0 a2"))
    assert TWO.tracks(replace(unlinked, result=other).graph) == {"a0 a1 b2", "b0 b1", "a2"}


def test_an_outline_that_is_now_parted_is_found_in_its_parts():
    plain, (repaired, left, right) = FUSED.experiment(), parted()
    graph = replace(plain.link(*FUSED.ids("b0 ab1")), result=repaired.result).graph
    assert (graph.parent[right], graph.rule[right], graph.rule[left]) == (FUSED["b0"], "correction", "overlap")
    graph = replace(plain.set_class([FUSED["ab1"]], "M"), result=repaired.result).graph
    assert graph.classes[[left, right]].tolist() == ["M", "M"]
    graph = replace(plain.reject([FUSED["ab1"]]), result=repaired.result).graph
    assert FUSED.tracks(graph) == {"a0 F1 a2", "b0 F1 b2"}


def test_keeping_an_input_outline_takes_its_repair_back():
    assert FUSED.tracks(parted()[0].keep([FUSED["ab1"]]).graph) == {"a0 ab1 a2", "b0 F1 b2"}
    assert CUT.tracks(rejoined()[0].keep([CUT["a1"]]).graph) == {"ab0 a1 ab2", "b1"}


def test_a_part_is_found_again_under_a_new_id():
    experiment, _, right = parted()
    other = FUSED.result()
    FUSED.repair(other, "rejoined", "a2 b2", "ab")
    _, new_right = FUSED.repair(other, "parted", "ab1", "a", "b")
    assert new_right != right
    assert replace(experiment.link(FUSED["a0"], right), result=other).graph.parent[new_right] == FUSED["a0"]


def test_pieces_that_are_now_rejoined_are_told_apart_only_when_the_log_does():
    plain, result = CUT.experiment(), rejoined()[0].result

    def on_rejoined(experiment):
        return CUT.tracks(replace(experiment, result=result).graph)

    assert on_rejoined(plain.link(*CUT.ids("ab0 a1"))) == {"ab0 R1 ab2"}
    assert on_rejoined(plain.reject([CUT["a1"]])) == {"ab0 b1 ab2"}
    assert on_rejoined(plain.reject(CUT.ids("a1 b1"))) == {"ab0 F1 ab2"}
    assert on_rejoined(plain.divide(*CUT.ids("ab0 a1 b1"))) == {"ab0", "ab0: a1 ab2", "ab0: b1"}


def test_a_rejoined_cell_is_found_in_its_pieces():
    experiment, whole = rejoined()
    graph = replace(experiment.reject([whole]), result=CUT.result("ab0 a1 ab2")).graph
    assert CUT.tracks(graph) == {"ab0 F1 ab2"}


def test_rejecting_one_part_never_rejects_the_unparted_outline(caplog):
    experiment, left, right = parted()
    movie = replace(FUSED.movie, imported_parent=FUSED.result("a0 ab1 a2").parent)
    again = replace(experiment.reject([left]), movie=movie).tracked("imported")
    assert again.graph.kept[FUSED["ab1"]]
    assert list(again.lapsed) == [again.corrections[0]["id"]]
    assert "correction 1 (reject the parted cell at (16, 20) in frame 1) no longer applies" in caplog.text
    assert not replace(again, result=experiment.result).lapsed

    both = replace(experiment.reject([left, right]), result=FUSED.result("a0 ab1 a2"))
    assert not both.lapsed
    assert not both.graph.kept[FUSED["ab1"]]


def test_links_to_two_parts_of_an_outline_that_is_now_whole_cannot_both_hold():
    experiment, left, right = parted()
    whole = replace(experiment.accept(FUSED["a0"], left).accept(FUSED["b0"], right), result=FUSED.result())
    assert whole.graph.parent[FUSED["ab1"]] == FUSED["a0"]
    assert list(whole.lapsed) == [whole.corrections[1]["id"]]
    with pytest.raises(DataError, match="no longer parted"):
        whole.undo().corrected(whole.corrections[1])

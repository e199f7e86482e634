import pytest

from sctrack.graph import TrackGraph
from sctrack.linking import cascade
from sctrack.methods import run
from sctrack.rewrites import divisions
from tests import scenarios
from tests.sketches import rectangles

MOTHER, LEFT, RIGHT = (50, 40, 20, 20), (45, 43, 14, 14), (61, 43, 14, 14)


def linked(movie):
    graph = TrackGraph(movie)
    cascade.link(graph, expansion=1, cache_frames=5)
    return graph


def find(graph, expansion=1, size_ratio=1.3, rest_frames=20):
    return divisions.find(graph, expansion, size_ratio, rest_frames)


@pytest.mark.parametrize(
    "make", [scenarios.clean_split, scenarios.daughters_clear_of_mother, scenarios.three_daughters]
)
def test_the_lineage_is_right_only_after_the_rewrite(make):
    scenario = make()
    graph = linked(scenario.movie())
    matches = find(graph)
    assert scenario.found(graph) != scenario.expected
    divisions.apply(graph, matches)
    assert scenario.found(graph) == scenario.expected
    assert set(graph.rule[matches[0].daughters]) == {"division"}
    assert find(graph) == []


@pytest.mark.parametrize("daughters", [[(52, 42, 18, 18), (72, 43, 14, 14)], [(52, 42, 14, 14), (72, 43, 18, 18)]])
def test_the_mother_must_be_larger_than_each_daughter(daughters):
    graph = linked(rectangles([MOTHER], daughters))
    assert (len(find(graph, size_ratio=1)), len(find(graph))) == (1, 0)


def test_the_mother_must_be_in_the_orphans_search_area():
    graph = linked(rectangles([MOTHER], [LEFT, (90, 43, 14, 14)]))
    assert (len(find(graph, expansion=2)), len(find(graph))) == (1, 0)


@pytest.mark.parametrize(("age", "count"), [(19, 1), (20, 2)])
def test_a_daughter_rests_twenty_frames_before_she_divides(age, count):
    graph = linked(rectangles([MOTHER], *[[LEFT, RIGHT]] * age, [(41, 43, 8, 9), (50, 48, 8, 9), RIGHT]))
    assert (len(find(graph, rest_frames=0)), len(find(graph))) == (2, count)


@pytest.mark.parametrize(("classes", "count"), [("M..", 1), (".M.", 0), ("S..", 1), ("add", 1)])
def test_only_a_mother_in_m_divides_and_only_if_the_classes_include_m(classes, count):
    assert len(find(linked(rectangles([MOTHER], [LEFT, RIGHT], classes=classes)))) == count


def test_a_mother_in_m_need_not_be_larger():
    frames = [(53, 43, 14, 14)], [LEFT, RIGHT]
    assert [len(find(linked(rectangles(*frames, classes=classes)))) for classes in ("...", "M..")] == [0, 1]


def test_an_orphan_goes_to_the_more_similar_of_two_mothers():
    graph = run(rectangles([(80, 30, 40, 30), MOTHER], [(82, 32, 24, 24), LEFT, RIGHT]), "paper")
    assert graph.parent.tolist() == [-1, -1, 0, 1, 1]

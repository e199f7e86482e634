"""The default method's rewrites, each on a few rectangles and evidence written out by hand."""

from dataclasses import replace

import numpy as np
import pytest

from sctrack.graph import TrackGraph
from sctrack.interpolation import interpolate
from sctrack.linking.learned import selection
from sctrack.linking.learned.evidence import Cuts, Evidence, Links
from sctrack.rewrites import (
    cut_cells,
    false_objects,
    fused_cells,
    gaps,
    loose_ends,
    missed_ends,
    missed_mothers,
    mitoses,
)
from tests.sketches import rectangles

CELL, LEFT, RIGHT = (20, 20, 20, 10), (20, 20, 10, 10), (30, 20, 10, 10)


def offered(*rows):
    """Rows of (a, b, chance, chance of a division)."""
    a, b, chance, division = np.array(rows).reshape(-1, 4).T
    return Links(a.astype(int), b.astype(int), chance, division, chance)


def linked(frames, links):
    graph = TrackGraph(rectangles(*frames))
    selection.link(graph, links)
    return graph


def verdicts(graph, links, **sure):
    names = ("false", "fused", "missed_before", "missed_after")
    return Evidence(links, None, *(np.isin(np.arange(len(graph)), sure.get(name, [])) * 1.0 for name in names))


def test_of_two_rivals_the_likelier_is_linked():
    graph = linked([[LEFT, RIGHT], [CELL]], offered((0, 2, 0.6, 0), (1, 2, 0.9, 0)))
    assert graph.parent.tolist() == [-1, -1, 1]


@pytest.mark.parametrize(("division", "parents"), [(0.9, [-1, 0, 0]), (0.1, [-1, 0, -1])])
def test_a_second_child_needs_a_division(division, parents):
    links = offered((0, 1, 0.9, division), (0, 2, 0.8, division))
    graph = linked([[CELL], [LEFT, RIGHT]], links)
    matches = mitoses.find(graph, links)
    assert graph.parent.tolist() == [-1, 0, -1]
    mitoses.apply(graph, matches, links)
    assert graph.parent.tolist() == parents
    assert graph.rule[1] == ("division" if division > 0.5 else "learned")


def test_weak_evidence_joins_only_ends_that_are_free():
    links = offered((0, 2, 0.9, 0), (1, 2, 0.45, 0), (1, 3, 0.3, 0))
    graph = linked([[LEFT, RIGHT], [LEFT, RIGHT]], links)
    assert graph.parent[3] == -1
    loose_ends.apply(graph, loose_ends.find(graph, links), links)
    assert graph.parent.tolist() == [-1, -1, 0, 1]


def test_a_doubted_detection_is_rejected_only_if_no_track_vouches_for_it():
    graph = linked([[LEFT], [LEFT, RIGHT], [LEFT]], offered((0, 1, 1, 0), (1, 3, 1, 0)))
    false_objects.apply(graph, false_objects.find(graph, np.array([0, 0.9, 0.9, 0])))
    assert graph.rejected.tolist() == ["", "", "false_object", ""]


def test_pieces_are_rejoined_and_their_intensities_pooled():
    movie = rectangles([LEFT, RIGHT])
    light = {"mean_1": [10, 30], "variance_1": [4, 4], "total_1": [1000, 3000]}
    cells = replace(movie.detections, measurements={name: np.array(pair, float) for name, pair in light.items()})
    graph = TrackGraph(replace(movie, detections=cells))
    cut_cells.apply(graph, cut_cells.find(graph, Cuts(np.array([0]), np.array([1]), np.array([0.9]))))
    assert (graph.rejected.tolist(), graph.sources) == (["rejoined", "rejoined", ""], {2: (0, 1)})
    assert graph.detections.outlines[2].equals(rectangles([CELL]).detections.outlines[0])
    assert [graph.detections.measurements[name][2] for name in light] == [20, 104, 4000]


@pytest.mark.parametrize("links", [offered((0, 2, 0.9, 0), (1, 2, 0.9, 0)), offered()])
def test_a_fused_object_is_parted_like_the_cells_that_enter_it_or_else_in_half(links):
    graph = TrackGraph(rectangles([LEFT, RIGHT], [CELL]))
    fused_cells.apply(graph, fused_cells.find(graph, verdicts(graph, links, fused=[2])))
    assert (graph.rejected[2], graph.sources) == ("parted", {3: (2,), 4: (2,)})
    assert sorted(graph.detections.position[3:].tolist()) == graph.detections.position[:2].tolist()


def test_a_missed_mother_is_filled_once_not_as_two_daughters():
    graph = TrackGraph(rectangles([CELL], [], [LEFT, RIGHT]))
    graph.link(0, [1, 2], "division")
    missed_mothers.apply(graph, missed_mothers.find(graph))
    assert (graph.parent.tolist(), graph.detections.frame[3]) == ([-1, 3, 3, 0], 1)


def test_a_cell_missed_in_the_first_frame_is_carried_back_to_it():
    graph = TrackGraph(rectangles([LEFT], [RIGHT], [RIGHT]))
    graph.link(1, 2, "learned")
    missed_ends.apply(graph, missed_ends.find(graph, verdicts(graph, offered(), missed_before=[1])))
    assert (graph.parent[1], graph.detections.frame[3], graph.origin[3]) == (3, 0, "filled")


@pytest.mark.parametrize(("swerve", "y"), [(0, 24.5), (30, 54.5)])
def test_a_missed_cell_is_put_between_its_sightings_and_swerves_with_its_neighbours(swerve, y):
    others = [[(x, 20 + down, 10, 10) for x in (60, 90, 120)] for down in (0, swerve, 0)]
    graph = TrackGraph(rectangles([*others[0], LEFT], others[1], [*others[2], RIGHT]))
    graph.link([0, 1, 2, 4, 5, 6, 3], [4, 5, 6, 7, 8, 9, 10], "learned")
    gaps.apply(graph, gaps.find(graph), interpolate)
    assert (graph.detections.position[11].tolist(), graph.detections.area[11]) == ([29.5, y], 100)


def test_a_filled_cell_leaves_its_neighbour_her_pixels():
    graph = TrackGraph(rectangles([CELL], [RIGHT], [CELL]))
    graph.link(0, 2, "learned")
    gaps.apply(graph, gaps.find(graph), interpolate)
    assert graph.detections.outlines[3].equals(rectangles([LEFT]).detections.outlines[0])

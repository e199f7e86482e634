from dataclasses import replace

import numpy as np
import pytest

from sctrack.graph import TrackGraph
from sctrack.linking import cascade
from tests.sketches import rectangles

CELL = (50, 40, 10, 10)


def linked(movie, expansion=1, cache_frames=5):
    graph = TrackGraph(movie)
    cascade.link(graph, expansion, cache_frames)
    return graph


def test_a_sole_overlap_is_a_sure_link_even_beside_a_more_similar_cell():
    graph = linked(rectangles([CELL], [(59, 49, 30, 3), (39, 40, 10, 10)]))
    assert graph.parent.tolist() == [-1, 0, -1]
    assert (graph.rule[1], graph.confidence[1]) == ("overlap", 1)


@pytest.mark.parametrize("order", [1, -1])
def test_of_two_tracks_that_want_one_cell_the_more_similar_wins_in_any_order(order):
    rivals = [(44, 30, 8, 25), (53, 40, 10, 10)][::order]
    graph = linked(rectangles(rivals, [CELL]))
    assert rivals[graph.parent[2]] == (53, 40, 10, 10)
    assert graph.rule[2] == "similarity" and 0 < graph.confidence[2] < 1


def test_a_cell_that_overlaps_nothing_is_found_in_the_expanded_box():
    movie = rectangles([CELL], [(66, 40, 10, 10)])
    assert linked(movie, expansion=0).parent[1] == -1
    assert (linked(movie).parent[1], linked(movie).rule[1]) == (0, "box")


def test_a_cell_beyond_the_box_starts_a_track():
    movie = rectangles([CELL], [(72, 40, 10, 10)])
    assert (linked(movie).parent[1], linked(movie, expansion=2).parent[1]) == (-1, 0)


@pytest.mark.parametrize(("missed", "cache_frames", "parent"), [(1, 0, -1), (1, 5, 0), (5, 5, 0), (6, 5, -1)])
def test_the_cache_holds_a_track_for_five_frames(missed, cache_frames, parent):
    assert linked(rectangles([CELL], *[[]] * missed, [CELL]), cache_frames=cache_frames).parent[1] == parent


def test_intensity_decides_between_cells_that_look_alike():
    movie = rectangles([CELL], [(44, 40, 10, 10), (57, 40, 10, 10)])
    measured = replace(movie.detections, measurements={"mean_1": np.array([900.0, 200, 880])})
    assert linked(movie).parent.tolist() == [-1, 0, -1]
    assert linked(replace(movie, detections=measured)).parent.tolist() == [-1, -1, 0]

"""The paper's method as a whole, on odd and on real input."""

from dataclasses import replace
from itertools import pairwise
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import sctrack
from sctrack.methods import run
from sctrack.outlines import Outlines
from tests import scenarios
from tests.sketches import rectangles

VIA = Path(__file__).parents[2] / "shared" / "data" / "via"
boxes = st.tuples(st.integers(0, 40), st.integers(0, 30), st.integers(1, 20), st.integers(1, 20))


def as_points(movie, area):
    return replace(movie, detections=replace(movie.detections, outlines=Outlines.none(len(area)), area=area))


@given(st.lists(st.lists(boxes, max_size=4), min_size=1, max_size=6), st.booleans())
def test_any_movie_gives_edges_of_one_frame_with_a_rule_and_a_confidence(frames, points):
    movie = rectangles(*frames)
    graph = run(as_points(movie, movie.detections.area * np.nan) if points else movie, "paper", min_detections=3)
    children = np.flatnonzero(graph.parent >= 0)
    assert set(graph.rule[children]) <= {"overlap", "similarity", "box", "division", "gap"}
    assert ((graph.confidence[children] >= 0) & (graph.confidence[children] <= 1)).all()
    assert (graph.detections.frame[children] - graph.detections.frame[graph.parent[children]] == 1).all()


def test_a_movie_with_no_cells():
    assert len(run(rectangles([], []), "paper").tracks) == 0


def test_a_missed_cell_keeps_its_last_outline():
    graph = run(rectangles([(10, 10, 9, 9)], [], [(14, 10, 7, 7)]), "paper")
    first, filled, _ = graph.tracks[1]
    assert graph.origin[filled] == "filled"
    assert graph.detections.outlines[filled].equals(graph.detections.outlines[first])


def test_points_with_areas_divide():
    scenario = scenarios.clean_split()
    movie = scenario.movie()
    assert scenario.found(run(as_points(movie, movie.detections.area), "paper")) == scenario.expected


def test_points_of_unknown_size_are_followed():
    scenario = scenarios.seen_every_other_frame()
    movie = scenario.movie()
    graph = run(as_points(movie, movie.detections.area * np.nan), "paper")
    assert scenario.found(graph) == scenario.expected
    assert np.isnan(graph.detections.area).all()


def test_label_numbers_have_no_effect():
    masks = scenarios.upright().masks
    one, other = (sctrack.track(labels, "paper") for labels in (masks, np.where(masks, 999 - masks, 0)))
    assert one.tables.links().equals(other.tables.links())


@pytest.mark.skipif(not VIA.is_dir(), reason="the VIA examples are not here")
@pytest.mark.parametrize("method", ["paper", "default"])
@pytest.mark.parametrize("name", ["cell-cycle-a.json", "cell-cycle-b.json"])
def test_real_annotations_are_tracked_with_smoothed_classes(name, method):
    graph = sctrack.track(VIA / name, method)
    tracks = [graph.tracks[track + 1] for track in range(len(graph.tracks))]

    def changes(classes):
        return sum(a != b for track in tracks for a, b in pairwise(filter(None, classes[track])))

    assert np.median(graph.tracks.length) == graph.movie.frames
    assert graph.tracks.daughters.max() == 2
    assert {"S", "M"} < set(graph.classes[graph.kept]) <= {"G1/G2", "G1", "S", "G2", "M"}
    assert changes(graph.classes) < changes(graph.detections.raw_class) / 2

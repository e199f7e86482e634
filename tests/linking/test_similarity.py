from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from sctrack.detections import Detections
from sctrack.linking.similarity import ratio, shape_likeness, similarity
from tests.sketches import rectangles

A, B = np.array([0]), np.array([1])


def test_the_five_terms_by_hand():
    cells = rectangles([(10, 10, 10, 10)], [(10, 10, 20, 20)]).detections
    without_image = [1 / 4, 1 / np.hypot(5, 5), 1, 1 / 4]
    assert similarity(cells, A, B) == pytest.approx(np.mean(without_image), abs=1e-5)
    cells = replace(cells, measurements={"mean_1": np.array([50.0, 100]), "variance_1": np.array([10.0, 1])})
    assert similarity(cells, A, B) == pytest.approx(np.mean([*without_image, (0.5 + 0.1) / 2]), abs=1e-5)


def test_a_cell_that_stands_still_scores_one():
    assert similarity(rectangles([(5, 5, 9, 7)], [(5, 5, 9, 7)]).detections, A, B) == pytest.approx(1)


def test_shape_ignores_size_and_turning_but_not_stretching():
    polygons = rectangles([(0, 0, 20, 10), (30, 0, 20, 40), (60, 0, 50, 4)]).detections.outlines.polygons()
    turned, stretched = shape_likeness(polygons, np.array([0, 0]), np.array([1, 2]))
    assert turned == pytest.approx(1) and stretched < 0.5


def test_ratios_of_zero_negative_and_unknown_values():
    found = ratio(np.array([0, 0, -2, -1, np.nan]), np.array([0, 3, -4, 1, 1]))
    np.testing.assert_array_equal(found, [1, 0, 0.5, 0, np.nan])


@given(arrays(np.uint8, (6, 7), elements=st.integers(0, 3)))
def test_similarity_is_symmetric_and_bounded_for_any_outlines(mask):
    cells = Detections.from_mask(0, mask)
    a, b = np.indices((len(cells), len(cells))).reshape(2, -1)
    scores = similarity(cells, a, b)
    assert ((scores >= 0) & (scores <= 1)).all()
    assert scores == pytest.approx(similarity(cells, b, a))

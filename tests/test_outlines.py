import numpy as np
import shapely
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from sctrack.outlines import Outlines

masks = arrays(np.uint8, st.tuples(st.integers(1, 9), st.integers(1, 9)), elements=st.integers(0, 3), fill=st.nothing())


@given(masks)
def test_painting_gives_back_the_mask(mask):
    labels, outlines = Outlines.from_mask(mask)
    assert np.array_equal(outlines.paint(labels, np.zeros_like(mask)), mask)


@given(masks)
def test_polygons_are_valid_and_hold_exactly_their_pixels(mask):
    labels, outlines = Outlines.from_mask(mask)
    y, x = np.indices(mask.shape)
    for label, polygon in zip(labels, outlines.polygons(), strict=True):
        assert polygon.is_valid
        assert polygon.area == (mask == label).sum()
        assert np.array_equal(shapely.contains_xy(polygon, x, y), mask == label)


@given(masks)
def test_pixels_round_trip(mask):
    _, outlines = Outlines.from_mask(mask)
    assert np.array_equal(Outlines.from_pixels(len(outlines), *outlines.pixels()).runs, outlines.runs)


@given(masks)
def test_moments_are_those_of_the_pixels(mask):
    labels, outlines = Outlines.from_mask(mask)
    for label, area, centre, covariance in zip(labels, *outlines.moments(), strict=True):
        y, x = np.nonzero(mask == label)
        assert area == len(x)
        assert np.allclose(centre, [x.mean(), y.mean()])
        assert np.allclose(covariance, [x.var() + 1 / 12, (x * y).mean() - x.mean() * y.mean(), y.var() + 1 / 12])


@given(masks, st.integers(-3, 3), st.integers(-3, 3))
def test_overlap_agrees_with_shapely(mask, dx, dy):
    _, outlines = Outlines.from_mask(mask)
    a, b = np.indices((len(outlines),) * 2).reshape(2, -1)
    polygons = outlines.polygons()
    moved = shapely.transform(polygons, lambda xy: np.add(xy, [dx, dy]))
    expected = shapely.area(shapely.intersection(moved[a], polygons[b]))
    assert np.allclose(outlines.overlap(a, b, np.tile([dx, dy], (len(a), 1))), expected)

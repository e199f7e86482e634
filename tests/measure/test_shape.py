import numpy as np
import pytest
import shapely
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from sctrack.measure import shape
from sctrack.measure.shape import measure_shapes
from sctrack.outlines import Outlines

MASKS = arrays(np.uint8, st.tuples(st.integers(1, 9), st.integers(1, 9)), elements=st.integers(0, 3))


def measured(mask):
    return {name: column[0] for name, column in measure_shapes(Outlines.from_mask(mask)[1]).items()}


@pytest.mark.parametrize("radius", [5.3, 9, 40])
def test_a_disc(radius):
    y, x = np.indices((100, 100))
    disc = measured(np.hypot(x - 50.2, y - 49.9) < radius)
    assert disc["perimeter"] == pytest.approx(2 * np.pi * radius, rel=0.03)
    assert disc["major_axis"] == pytest.approx(2 * radius, rel=0.03)
    assert disc["circularity"] > 0.96
    assert disc["solidity"] == 1


@pytest.mark.parametrize("angle", [0, 0.4, np.pi / 4, 2])
def test_an_ellipse_at_any_angle(angle):
    y, x = np.indices((100, 100))
    turned = (x - 50.2 + 1j * (y - 49.9)) * np.exp(1j * angle)
    ellipse = measured(np.hypot(turned.real / 30, turned.imag / 15) < 1)
    assert [ellipse[name] for name in shape.SHAPES] == pytest.approx([145.3, 60, 30, 0.841, 1], rel=0.03)


@given(MASKS)
def test_perimeter_and_solidity_agree_with_counting_pixels(mask):
    labels, outlines = Outlines.from_mask(mask)
    shapes = measure_shapes(outlines)
    for index, label in enumerate(labels):
        own = np.pad(mask == label, 1)
        entries = [np.sum(own & ~np.roll(own, step, (0, 1))) for step in [(0, 1), (1, 0), (1, 1), (1, -1)]]
        hull = shapely.multipoints(np.argwhere(own)).convex_hull
        assert shapes["perimeter"][index] == pytest.approx(np.pi / 4 * np.dot(entries, [1, 1, 0.5**0.5, 0.5**0.5]))
        assert shapes["solidity"][index] == own.sum() / shapely.intersects_xy(hull, *np.indices(own.shape)).sum()


def test_bare_points_and_blocks(monkeypatch):
    _, some = Outlines.from_mask(np.random.default_rng(0).integers(0, 9, (9, 9)))
    whole = measure_shapes(some)
    monkeypatch.setattr("sctrack.outlines.RUNS_AT_ONCE", 5)
    for name, column in measure_shapes(Outlines.concatenate([Outlines.none(1), some, Outlines.none(2)])).items():
        np.testing.assert_equal(column, [np.nan, *whole[name], np.nan, np.nan])

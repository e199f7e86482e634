import cv2
import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from sctrack.measure.connectivity import pieces
from sctrack.outlines import Outlines


@given(st.integers(0, 2**32), st.floats(0, 0.7))
def test_pieces_are_the_connected_components(seed, density):
    mask = (np.random.default_rng(seed).random((30, 40)) < density).astype(np.uint8)
    _, expected = Outlines.from_mask(cv2.connectedComponents(mask, connectivity=8)[1])
    found = pieces(Outlines.from_mask(mask)[1])
    assert np.array_equal(found.starts, expected.starts)
    assert np.array_equal(found.runs, expected.runs)

import numpy as np
import pytest

from sctrack.phases.cell_cycle import tell_g1_from_g2
from tests.sketches import LETTERS, lettered


@pytest.mark.parametrize(
    ("letters", "g1_share", "expected"),
    [
        ("..S", 0.9, "11S"),
        ("M..", 0.9, "M11"),
        ("S..", 0.1, "S22"),
        ("..M", 0.1, "22M"),
        ("..S", 0.5, "..S"),
        ("S..", 0.5, "S.."),
        ("...", 0.9, "..."),
        ("S..S", 0.9, "S..S"),
    ],
)
def test_a_run_is_named_only_by_a_sign_that_the_model_supports(letters, g1_share, expected):
    graph = lettered(letters)
    told = tell_g1_from_g2(graph.classes, np.full(len(letters), g1_share), graph.tracks)
    assert "".join(LETTERS.get(name, name) for name in told) == expected
    assert {type(name) for name in told} == {str}

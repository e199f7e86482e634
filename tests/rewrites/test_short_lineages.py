import pytest

from sctrack.methods import run
from tests import scenarios
from tests.sketches import rectangles

STAYER, VISITOR = (10, 10, 10, 10), (100, 50, 20, 20)


def rejected(frames):
    movie = rectangles(*([STAYER, *frames.get(frame, [])] for frame in range(20)))
    return int((~run(movie, "paper").kept).sum())


def test_specks_are_rejected_and_stay_in_the_table():
    scenario = scenarios.stray_specks()
    assert scenario.found(run(scenario.movie(), "paper", min_detections=1)) != scenario.expected
    graph = run(scenario.movie(), "paper")
    assert scenario.found(graph) == scenario.expected
    assert set(graph.rejected[scenario.ids(scenarios.SPECK)]) == {"short lineage"}


@pytest.mark.parametrize(
    ("seen", "count"), [(range(3, 12), 9), (range(3, 13), 0), ([3, 8, 12], 0), (range(3), 0), (range(18, 20), 0)]
)
def test_short_is_under_ten_frames_and_clear_of_the_movies_ends(seen, count):
    assert rejected({frame: [VISITOR] for frame in seen}) == count


def test_short_tracks_of_a_long_lineage_are_kept():
    daughters = [(95, 53, 14, 14), (111, 53, 14, 14)]
    assert rejected(dict.fromkeys(range(3, 7), (VISITOR,)) | dict.fromkeys(range(7, 10), daughters)) == 0

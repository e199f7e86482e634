import string

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from sctrack.metrics.classes import f1_by_class
from sctrack.phases.cell_cycle import merge_g1_and_g2
from sctrack.rewrites import class_decoding, class_window
from sctrack.simulate import Culture, simulate
from sctrack.simulate.classes import noisy_classes
from tests.sketches import LETTERS, lettered, smoothed

pytestmark = pytest.mark.filterwarnings("error")

SISTERS = {1: 0, 2: 0}
FLICKERING = ["........S...............", "SSSSSSSSSS.SSSSSSSSSSSSS", "...........M............"]


def smooth(*tracks, mothers=None):
    return smoothed(class_decoding, *tracks, mothers=mothers)


@pytest.mark.parametrize(
    ("raw", "expected"),
    [
        ("aaaaadaaaaaaaaaaaaaadddddddddd", "aaaaaaaaaaaaaaaaaaaadddddddddd"),
        (".....S.......SSSSS.SSSSSS..........", "1111111111111SSSSSSSSSSSS2222222222"),
        ("111111121111SSSSSSSSSS22222122222", "111111111111SSSSSSSSSS22222222222"),
        ("...............", "..............."),
        ("__aaa_aaaa__", "aaaaaaaaaaaa"),
    ],
)
def test_one_track(raw, expected):
    assert smooth(raw) == [expected]


@pytest.mark.parametrize("short", ["M", "b"])
def test_a_short_phase_that_the_window_loses_is_kept(short):
    raw = f"SSSSSSSSSSSS{short * 3}aaaaaaaaaaaa"
    assert short not in smoothed(class_window, raw, window=10, threshold=6)[0]
    assert smooth(raw, "SSSSSSSSaSSSSSSSSSSS") == [raw, "S" * 20]


def test_a_division_says_where_m_is():
    family = ["SSSSSSSS..........M.", "..........", "..........", *FLICKERING]
    assert "M" not in smooth(*family)[0]
    assert smooth(*family, mothers=SISTERS)[0].endswith("MM")


def test_daughters_may_still_be_in_m():
    assert smooth("......MMM", "MM........", "MM........", mothers=SISTERS) == ["222222MMM", *["MM11111111"] * 2]


def test_a_false_division_does_not_overrule_clear_classes():
    assert smooth("S" * 20, "S" * 20, "S" * 3, *FLICKERING, mothers=SISTERS)[:2] == ["S" * 20] * 2


def test_a_wrong_link_may_break_the_order_of_phases():
    assert smooth("S" * 20 + "." * 20 + "S" * 20, *FLICKERING)[0] == "S" * 20 + "." * 20 + "S" * 20


def test_an_arrested_cell_is_not_sent_round_the_cycle():
    cycling = "." * 12 + "S" * 8 + "." * 5 + "MMM"
    arrested = "." * 100 + "S" + "." * 100 + "M" + "." * 100
    assert smooth(arrested, *[cycling] * 20, *FLICKERING)[0] == "." * 302


def test_a_cell_may_die_in_any_phase():
    found = smooth("." * 12 + "S" * 6 + "d" * 8, "." * 9 + "d" * 12, "." * 8 + "d" + "." * 15, *FLICKERING)
    assert found[:3] == ["1" * 12 + "S" * 6 + "d" * 8, "." * 9 + "d" * 12, "." * 24]


def test_g1_and_g2_stay_together_where_the_signs_disagree():
    found = smooth("..MMM", "." * 15 + "MMM", "." * 10, mothers=SISTERS)
    assert found[1:] == ["." * 15 + "MMM", "1" * 10]


def test_tracks_without_classes_get_none():
    assert smooth("____", "aaaa") == ["____", "aaaa"]
    assert not len(class_decoding.find(lettered("____")).ids)


def test_too_many_classes_are_left_alone_with_a_message(caplog):
    assert smooth(string.ascii_lowercase) == [string.ascii_lowercase]
    assert "26 classes" in caplog.text


def test_batches_do_not_change_the_result(monkeypatch):
    tracks = [*FLICKERING, ".....S.......SSSSS.SSSSSS..........", "SSS"]
    whole = smooth(*tracks)
    monkeypatch.setattr(class_decoding, "DECODED_AT_ONCE", 10)
    assert smooth(*tracks) == whole


@given(st.lists(st.text(".12SMd_", min_size=1, max_size=12), min_size=3, max_size=4))
def test_any_classes_are_decoded_with_none_invented(tracks):
    allowed = set("".join(tracks)) - {"_"} | (set(".12") if "." in "".join(tracks) else set())
    for raw, found in zip(tracks, smooth(*tracks, mothers=SISTERS), strict=True):
        assert found == raw if set(raw) == {"_"} else set(found) <= allowed


def test_it_has_half_the_error_of_the_window_and_makes_no_class_worse():
    truth = simulate(Culture(cells=25, frames=120, width=400, height=400, radius=5), seed=11).truth
    tracks, true = truth.tracks, merge_g1_and_g2(truth.classes[truth.tracks.members])
    raw = noisy_classes(truth, np.random.default_rng(11))
    texts = ["".join(LETTERS.get(name, name) for name in raw[tracks[t + 1]]) for t in range(len(tracks))]
    graph = lettered(*texts, mothers={t: mother - 1 for t, mother in enumerate(tracks.parent) if mother})
    by_window, decoded = graph.copy(), graph.copy()
    class_window.apply(by_window, class_window.find(by_window, window=10, threshold=6))
    class_decoding.apply(decoded, class_decoding.find(decoded))
    as_read, paper, ours = (np.array([*f1_by_class(true, g.classes).values()]) for g in (graph, by_window, decoded))
    assert as_read == pytest.approx([0.94, 0.52, 0.75], abs=0.1)
    assert 1 - ours.mean() <= 0.5 * (1 - paper.mean())
    assert (ours >= as_read).all()

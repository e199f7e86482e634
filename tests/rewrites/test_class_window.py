import pytest
from hypothesis import given
from hypothesis import strategies as st

from sctrack.rewrites import class_window
from tests.sketches import smoothed


def smooth(*tracks, mothers=None, window=10, threshold=6):
    return smoothed(class_window, *tracks, mothers=mothers, window=window, threshold=threshold)


@pytest.mark.parametrize(
    ("raw", "expected"),
    [
        ("aaabaaaaaaaaaa", "aaaaaaaaaaaaaa"),
        ("aabbbbbaaaaaaaaaa", "aaaaaaaaaaaaaaaaa"),
        ("aabbbbbbaaaaaaaaaa", "aabbbbbbaaaaaaaaaa"),
        ("aababababbbbbb", "aabbbbbbbbbbbb"),
        ("baaaaaaaaaaa", "baaaaaaaaaaa"),
        ("aaaaaaaabbabb", "aaaaaaaabbbbb"),
        ("__aaa_aaaaaaa_", "aaaaaaaaaaaaaa"),
        ("___", "___"),
    ],
)
def test_a_change_needs_six_of_the_ten_that_start_at_it(raw, expected):
    assert smooth(raw) == [expected]


def test_the_threshold_is_what_removes_a_flicker():
    assert smooth("aaabaaaaaaaaaa", threshold=1) == ["aaabaaaaaaaaaa"]


def test_no_window_reaches_past_a_division():
    assert smooth("aaaabaa", "bbbbbbbb", "bbbbbbbb", mothers={1: 0, 2: 0})[0] == "aaaaaaa"


@given(st.lists(st.text("abc", min_size=1, max_size=25), min_size=1, max_size=4))
def test_it_agrees_with_the_papers_words_followed_step_by_step(tracks):
    def stepwise(raw):
        current = raw[0]
        for index, letter in enumerate(raw):
            ahead = raw[index : index + 10]
            yield (current := letter if 10 * ahead.count(letter) >= 6 * len(ahead) else current)

    assert smooth(*tracks) == ["".join(stepwise(raw)) for raw in tracks]

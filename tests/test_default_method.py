"""The default method as a whole: its invariants on any movie, and its accuracy on simulated ones."""

import os
import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import sctrack
from sctrack.linking.learned import evidence
from sctrack.methods import run
from sctrack.outlines import Outlines
from sctrack.simulate import Culture, Faults, simulate
from tests import scenarios
from tests.discs import bystanders, discs
from tests.sketches import rectangles

NOISY = Faults(missed=0.05, cut=0.03, fused=0.06, false=0.03)
boxes = st.tuples(st.integers(0, 40), st.integers(0, 30), st.integers(1, 20), st.integers(1, 20))


@pytest.fixture(scope="module")
def noisy():
    return simulate(Culture(cells=25, frames=50, width=260, height=220, cycle_frames=45), NOISY, seed=5)


def links(graph):
    return graph.tables.links().drop("confidence")


def divisions(graph):
    """The frame and place of each mother's last detection."""
    mothers = graph.child_count > 1
    return np.column_stack([graph.detections.frame[mothers] * 8, graph.detections.position[mothers]])


@given(st.lists(st.lists(boxes, max_size=4), min_size=1, max_size=6), st.booleans(), st.booleans())
@pytest.mark.filterwarnings("error")
def test_any_movie_gives_a_sound_graph_and_loses_nothing(frames, points, keep_outlines):
    movie = rectangles(*frames)
    given_cells = movie.detections
    if points:
        bare = replace(given_cells, outlines=Outlines.none(len(given_cells)), area=given_cells.area * np.nan)
        movie = replace(movie, detections=bare)
    graph = run(movie, keep_outlines=keep_outlines)
    children, frame = np.flatnonzero(graph.parent >= 0), graph.detections.frame
    assert (frame[children] - frame[graph.parent[children]] == 1).all()
    assert all(graph.rule[children])
    assert ((graph.confidence[children] >= 0) & (graph.confidence[children] <= 1)).all()
    assert np.array_equal(graph.detections.position[: len(given_cells)], given_cells.position)
    assert set(graph.sources) == set(range(len(given_cells), len(graph)))
    assert all(sources and max(sources) < len(given_cells) for sources in graph.sources.values())
    assert set(graph.network.edges) == set(zip(graph.parent[children], children, strict=True))
    assert set(graph.network) == set(np.flatnonzero(graph.kept))


@pytest.mark.parametrize("others", [0, 3])
@pytest.mark.parametrize("speed", [0, 0.1])
@pytest.mark.parametrize("apart", [0.8, 1.2, 1.9])
@pytest.mark.parametrize("daughters", [2, 3])
def test_a_perfect_disc_divides(daughters, apart, speed, others):
    turns, size = 2 * np.pi * np.arange(daughters) / daughters, daughters**-0.5
    before = [[(0, 0, 1), *bystanders(others)]] * 12
    reach = apart + speed * np.arange(12)
    after = [[(r * np.cos(t), r * np.sin(t), size) for t in turns] + bystanders(others) for r in reach]
    graph = sctrack.track(discs(before + after))
    assert sorted(graph.tracks.daughters) == [0] * (others + daughters) + [daughters]
    assert len(graph) == graph.kept.sum() == len(graph.movie.detections)


@pytest.mark.parametrize("frames", [1, 2, 5])
@pytest.mark.parametrize("cells", [1, 3])
def test_still_discs_are_kept_however_short_the_movie(frames, cells):
    assert sctrack.track(discs([bystanders(cells)] * frames)).tracks.length.tolist() == [frames] * cells


def test_noisy_masks_give_nearly_the_true_divisions_where_the_paper_method_does_not(noisy):
    def mistakes(graph):
        apart = np.linalg.norm(divisions(graph)[:, None] - divisions(noisy.truth), axis=2)
        return (apart.min(axis=0) > 12).sum() + (apart.min(axis=1) > 12).sum()

    assert mistakes(run(noisy.movie)) < min(0.35 * len(divisions(noisy.truth)), mistakes(run(noisy.movie, "paper")) / 2)


def test_repairs_share_out_exactly_the_pixels_they_replace(noisy):
    graph = run(noisy.movie)

    def pixels(chosen):
        owner, x, y = graph.detections.outlines.take(ids := np.flatnonzero(chosen)).pixels()
        return sorted(zip(graph.detections.frame[ids][owner], x, y, strict=True))

    for repair in ("parted", "rejoined"):
        assert pixels(graph.origin == repair) == pixels(graph.rejected == repair) != []


@pytest.mark.parametrize("name", ["cut_for_two_frames", "fused_for_two_frames"])
def test_keeping_outlines_gives_the_same_lineage_with_no_repair(name):
    scenario = scenarios.SCENARIOS[name]()
    assert {"parted", "rejoined"} & set(run(scenario.movie()).origin)
    graph = run(scenario.movie(), keep_outlines=True)
    assert set(graph.origin) <= {"input", "filled"}
    assert scenario.found(graph) == scenario.expected


def test_label_numbers_have_no_effect(noisy):
    masks = np.array(noisy.masks)
    assert links(sctrack.track(masks)).equals(links(sctrack.track(np.where(masks, 70_000 - 3 * masks, 0))))


def test_the_thread_count_has_no_effect(noisy, tmp_path):
    np.save(tmp_path / "masks.npy", np.array(noisy.masks))
    script = "import sctrack; print(sctrack.track('masks.npy').tables.links().write_csv())"

    def output(threads):
        limits = dict.fromkeys(["OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "POLARS_MAX_THREADS"], str(threads))
        return subprocess.check_output([sys.executable, "-c", script], cwd=tmp_path, env=os.environ | limits)

    assert output(1) == output(4)


def test_a_long_movie_is_weighed_in_stretches_with_no_break_between_them(monkeypatch):
    movie = simulate(Culture(cells=8, frames=130, width=200, height=200, cycle_frames=90, spacing=1.3), seed=1).movie
    whole = run(movie)
    monkeypatch.setattr(evidence, "STRETCH_DETECTIONS", 100)
    cut_up = run(movie)
    assert not np.array_equal(cut_up.confidence, whole.confidence, equal_nan=True)
    count = len(movie.detections)
    assert (
        cut_up.parent[:count] != whole.parent[:count]
    ).sum() < count / movie.frames / 3  # a break costs a frame's links

"""What sctrack exports, it reads back."""

import tempfile
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

import sctrack
from sctrack.experiment import Experiment
from sctrack.info import Info
from sctrack.readers import read
from tests.readers.samples import links, pixels

CLASSES = ["", "G1/G2", 'it\'s <é> & "`"', "=1+1", "7"]


@st.composite
def experiments(draw):
    """Random pixels, so cells have holes and pieces; random links, so there are gaps and divisions of any degree."""
    shape = draw(st.tuples(st.integers(1, 6), st.integers(2, 7), st.integers(5, 9)))
    masks = draw(arrays(np.uint16, shape, elements=st.sampled_from([0, 2, 3, 900]), fill=st.nothing()))
    masks[:, :, 0], masks[0, 0, 1:3] = 0, (2, 3)
    masks[draw(st.lists(st.integers(1, 5), max_size=2).map(lambda ts: [t for t in ts if t < len(masks)]))] = 0
    movie = read(masks)
    found = movie.detections
    parent = [draw(st.integers(-1, earlier - 1)) for earlier in np.searchsorted(found.frame, found.frame).tolist()]
    classes = np.array([draw(st.sampled_from(CLASSES)) for _ in parent], object)
    movie = replace(movie, detections=replace(found, raw_class=classes), imported_parent=np.array(parent))
    minutes, microns = draw(st.sampled_from([(None, None), (2.5, 0.325), (10, 7)]))
    return Experiment(Info("a", None, {}, minutes, microns), movie).tracked("imported")


@contextmanager
def read_back(experiment, format, name):
    with tempfile.TemporaryDirectory() as folder:
        sctrack.export(experiment, format, Path(folder, name))
        yield read(Path(folder, name))


def cells(movie, *columns):
    """The cells in an order that does not depend on the format, each with its place and these columns."""
    found = movie.detections
    values = [getattr(found, column).tolist() for column in columns]
    return sorted(
        zip(found.frame.tolist(), found.position.round(3).tolist(), found.area.round(2).tolist(), *values, strict=True)
    )


def outlines(movie):
    found = movie.detections
    return sorted((t, found.outlines.take(np.array([i])).runs.tolist()) for i, t in enumerate(found.frame.tolist()))


def calibration(stated):
    return stated.minutes_per_frame, stated.microns_per_pixel


@given(experiments())
def test_ctc(experiment):
    with read_back(experiment, "ctc", "out") as back:
        assert pixels(back) == pixels(experiment.movie)
        assert back.imported_parent.tolist() == experiment.movie.imported_parent.tolist()


@given(experiments())
def test_masks(experiment):
    with read_back(experiment, "masks", "out.tif") as back:
        assert pixels(back) == pixels(experiment.movie)
        assert back.detections.label.tolist() == experiment.graph.tracks.number.tolist()
        assert calibration(back) == calibration(experiment.info)


def assert_same_graph(back, experiment):
    movie = experiment.movie
    assert (back.frames, back.width, back.height) == (movie.frames, movie.width, movie.height)
    assert cells(back, "label", "raw_class") == cells(movie, "label", "raw_class")
    assert links(back) == links(movie)
    assert calibration(back) == calibration(experiment.info)


@settings(max_examples=7)  # a Zarr store is many small files
@given(experiments())
def test_geff(experiment):
    with read_back(experiment, "geff", "out.geff") as back:
        assert_same_graph(back, experiment)


@given(experiments())
def test_trackmate(experiment):
    with read_back(experiment, "trackmate", "out.xml") as back:
        assert_same_graph(back, experiment)
        assert outlines(back) == outlines(experiment.movie)


@given(experiments())
def test_via(experiment):
    with read_back(experiment, "via", "out.json") as back:
        assert back.frames == experiment.movie.frames
        assert cells(back, "raw_class") == cells(experiment.movie, "raw_class")
        assert outlines(back) == outlines(experiment.movie)
        with read_back(Experiment(Info("a"), back).tracked("paper"), "via", "out.json") as again:
            assert again.source["via"]["keys"] == back.source["via"]["keys"]

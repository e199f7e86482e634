"""Small tracked experiments that hold what is awkward to write."""

from dataclasses import replace

import numpy as np
from hypothesis import strategies as st

from sctrack.detections import Detections
from sctrack.experiment import Experiment
from sctrack.graph import TrackGraph
from sctrack.info import Info
from sctrack.movie import Movie
from sctrack.outlines import Outlines

NAME = """=é <a href="x">&'`$^$"""
CLASSES = ["=1+1", '_G1 & <"S">,\n$^$', "分裂"]
MEASURED = "@GFP/mean (a.u.)"
WIDTH, HEIGHT = 61, 37


def movie_of(masks):
    found = Detections.concatenate([Detections.from_mask(frame, mask) for frame, mask in enumerate(masks)])
    return Movie(found, len(masks), masks.shape[2], masks.shape[1])


def at(graph, frame, label):
    return int(np.flatnonzero((graph.detections.frame == frame) & (graph.detections.label == label))[0])


def family_masks():
    """Cell 1 divides into 2, 3 and 4. 5 has a hole and two pieces, 6 is seen once, 7 is false. Frame 7 is empty."""
    masks = np.zeros((8, HEIGHT, WIDTH), np.uint16)
    for frame in (0, 1, 2):
        masks[frame, 4:10, 5 + frame : 11 + frame] = 1
    for frame in (3, 4, 5, 6):
        masks[frame, 1:4, 8:12], masks[frame, 5:8, 8:12], masks[frame, 9:12, 8:12] = 2, 3, 4
    masks[4][masks[4] == 2] = 0
    for frame in (0, 1, 3, 4):
        masks[frame, 20:27, 40:47], masks[frame, 22:24, 42:44], masks[frame, 30, 50] = 5, 0, 5
    masks[2, 19:22, 39:42], masks[5, 33:35, 2:4] = 6, 7
    return masks


def family(minutes_per_frame=None, microns_per_pixel=None):
    """Cell 2 has an open gap in frame 4. Cell 5 has a filled one in frame 2, which reaches under cell 6."""
    movie = movie_of(family_masks())
    found, count = movie.detections, len(movie.detections)
    classes = np.array([*CLASSES, ""], object)[found.frame % 4]
    movie = replace(movie, detections=replace(found, raw_class=classes, measurements={MEASURED: np.arange(count) / 2}))
    graph, latest = TrackGraph(movie, {"dead_class": CLASSES[0]}), {}
    for detection, label in enumerate(found.label.tolist()):
        if (parent := latest.get(label, latest.get(1) if label in (2, 3, 4) else None)) is not None:
            graph.link(parent, detection, "overlap", 0.75)
        latest[label] = detection
    before, after = at(graph, 1, 5), at(graph, 3, 5)
    guess = Detections.from_outlines(2, -1, found.outlines.take(np.array([before])))
    filled = graph.derive(guess, "filled", [(before, after)])[0]
    graph.link([before, filled], [filled, after], "gap", 0.5)
    graph.reject(at(graph, 5, 7), "false")
    return Experiment(Info(NAME, None, {}, minutes_per_frame, microns_per_pixel), movie, result=graph)


def points():
    found = family().movie.detections
    bare = replace(found, outlines=Outlines.none(len(found)), area=np.full(len(found), np.nan), measurements={})
    graph = TrackGraph(Movie(bare, 8, WIDTH, HEIGHT))
    graph.link(at(graph, 0, 1), at(graph, 1, 1), "nearest")
    return Experiment(Info("points"), graph.movie, result=graph)


def tracked(masks, links=()):
    """`links` are pairs of detection ids."""
    graph = TrackGraph(movie_of(masks))
    for parent, child in links:
        graph.link(parent, child, "given")
    return Experiment(Info("sample"), graph.movie, result=graph)


def empty():
    return tracked(np.zeros((3, HEIGHT, WIDTH), np.uint16))


@st.composite
def forests(draw):
    """Cells of any shape, linked at random to any earlier ones: gaps, late daughters, many daughters."""
    random = np.random.default_rng(draw(st.integers(0, 2**32)))
    masks = random.integers(0, draw(st.integers(2, 5)), (draw(st.integers(1, 6)), 5, 7)).astype(np.uint16)
    frame = movie_of(masks).detections.frame
    children = np.flatnonzero((frame > 0) & (random.random(len(frame)) < 0.8))
    return tracked(masks, [(random.choice(np.flatnonzero(frame < frame[child])), child) for child in children])


def links_of(experiment):
    return set(experiment.graph.network.edges)

"""Excerpts of real sequences, warped so that the network cannot learn them by heart."""

from dataclasses import replace
from pathlib import Path

import cv2
import numpy as np

from sctrack.arrays import nearest_ancestor
from sctrack.detections import Detections
from sctrack.graph import TrackGraph
from sctrack.methods import run
from sctrack.metrics.truth import read_truth
from sctrack.movie import Movie

DETECTIONS = 2500  # about as many as a simulated movie has


def read_sequence(path: Path) -> Movie:
    """A stack of true masks labelled by track, with its list of tracks beside it."""
    truth = read_truth(path)
    mother, latest, parent = truth.lines[:, 3], np.full(len(truth.lines) + 1, -1), []
    for index, track in enumerate(truth.track.tolist()):
        parent.append(latest[track] if latest[track] >= 0 else latest[mother[track - 1]])
        latest[track] = index
    return replace(truth.markers, imported_parent=np.array(parent))


def excerpt(movie: Movie, rng: np.random.Generator) -> TrackGraph:
    """A run of frames, perhaps only every second, third or fourth."""
    assert movie.imported_parent is not None
    cells, every = movie.detections, rng.integers(1, np.clip(movie.frames // 10, 1, 4) + 1)
    frames = min(max(DETECTIONS * movie.frames // len(cells), 7), movie.frames // every)
    first = rng.integers(movie.frames - (frames - 1) * every)
    warp = rng.uniform(0.7, 1.1) * (np.eye(2, 3) + rng.normal(0, 0.08, (2, 3)))
    width, height = (np.diag(warp) * [movie.width, movie.height]).astype(int).tolist()
    parts = []
    for frame in range(frames):
        ids = np.flatnonzero(cells.frame == first + frame * every)
        mask = cells.outlines.take(ids).paint(ids + 1, np.zeros((movie.height, movie.width), np.float32))
        shaken = warp + rng.normal(0, 0.0015, (2, 3))
        parts.append(
            Detections.from_mask(frame, cv2.warpAffine(mask, shaken, (width, height), flags=cv2.INTER_NEAREST))
        )
    warped, row = Detections.concatenate(parts), np.full(len(cells) + 1, -1)
    row[warped.label - 1] = np.arange(len(warped))
    parent = row[nearest_ancestor(movie.imported_parent, row[:-1] >= 0)[warped.label - 1]]
    return run(Movie(warped, frames, width, height, parent), "imported")

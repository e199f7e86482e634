"""A case is a sequence with known lineages, under one condition. It is the same on every run."""

import tempfile
import zlib
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import tifffile

from sctrack.arrays import Array, nearest_ancestor
from sctrack.experiment import Experiment
from sctrack.graph import TrackGraph
from sctrack.info import Info
from sctrack.methods import run
from sctrack.metrics.lineages import lineage_scores
from sctrack.metrics.truth import Truth, read_truth
from sctrack.movie import Movie
from sctrack.readers import read
from sctrack.simulate.faults import Faults, spoil
from sctrack.training.real import read_sequence
from sctrack.writers.ctc import Labels
from sctrack.writers.frames import COMPRESSION, by_frame

CLEAN, AUTO, MISSED, NOISY, THINNED = CONDITIONS = ("clean", "auto", "a fifth missed", "noisy", "every third frame")
FAULTS = {
    MISSED: Faults(missed=0.2, lasting=0),
    NOISY: Faults(missed=0.04, cut=0.03, fused=0.06, false=0.03, lasting=0),
}
EVERY, FEWEST_FRAMES_TO_THIN = 3, 30


@dataclass(frozen=True)
class Case:
    sequence: str
    condition: str
    masks: Path  # a folder of frames: all that any tracker is given
    checksum: int  # of those frames
    movie: Movie
    truth: Truth
    true_parent: Array  # per marker of the truth

    def score(self, graph: TrackGraph) -> dict:
        return lineage_scores(Experiment(Info(self.sequence), self.movie, result=graph), self.truth)


def cases(folder: Path) -> Iterator[Case]:
    """A case's folder of masks lasts until the next case is asked for."""
    sequence = folder.resolve().name
    truth, linked = read_truth(folder / "truth.tif"), read_sequence(folder / "truth.tif")
    reference = read(folder / "masks.tif")
    possible = {AUTO: (folder / "auto.tif").exists(), THINNED: reference.frames >= FEWEST_FRAMES_TO_THIN}
    for condition in (name for name in CONDITIONS if possible.get(name, True)):
        rng = np.random.default_rng(list(f"{sequence} {condition}".encode()))
        movie, markers, answer = reference, linked, truth
        if condition == AUTO:
            movie = read(folder / "auto.tif")
        elif condition == THINNED:
            movie, markers = _thinned(reference), _thinned(linked)
            answer = _as_truth(truth.path, markers)
        elif condition in FAULTS:
            movie = replace(reference, detections=spoil(TrackGraph(reference), FAULTS[condition], rng).detections)
        with tempfile.TemporaryDirectory() as scratch:
            masks = Path(scratch)
            checksum = _write_shuffled(movie, masks, rng)
            yield Case(sequence, condition, masks, checksum, read(masks), answer, markers.imported_parent)


def _thinned(movie: Movie) -> Movie:
    shown, parent = movie.detections.frame % EVERY == 0, movie.imported_parent
    cells = movie.detections.take(np.flatnonzero(shown))
    if parent is not None:
        new_id = np.append(np.cumsum(shown) - 1, -1)
        parent = new_id[nearest_ancestor(parent, shown)[shown]]
    frames = len(range(0, movie.frames, EVERY))
    return replace(movie, detections=replace(cells, frame=cells.frame // EVERY), frames=frames, imported_parent=parent)


def _as_truth(path: Path, linked: Movie) -> Truth:
    graph = run(linked, "imported")
    labels = Labels(graph.tracks)
    track = [labels.in_frame(frame, graph.tracks.number[ids]) for frame, ids in enumerate(by_frame(graph))]
    return Truth(path, linked, np.concatenate(track).astype(np.int64), labels.lines())


def _write_shuffled(movie: Movie, folder: Path, rng: np.random.Generator) -> int:
    """Labels are drawn afresh in each frame, as a reference's labels give away its tracks."""
    checksum = 0
    for frame, ids in enumerate(by_frame(TrackGraph(movie))):
        canvas = np.zeros((movie.height, movie.width), np.uint16)
        mask = movie.detections.outlines.take(ids).paint(rng.permutation(len(ids)) + 1, canvas)
        tifffile.imwrite(folder / f"mask{frame:05}.tif", mask, **COMPRESSION)
        checksum = zlib.crc32(mask, checksum)
    return checksum

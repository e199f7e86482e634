"""The F1 of each class: 2 TP / (2 TP + FP + FN), over detections."""

from dataclasses import replace
from pathlib import Path

import numpy as np

from sctrack.arrays import Array, texts
from sctrack.errors import DataError
from sctrack.graph import TrackGraph
from sctrack.movie import Movie
from sctrack.phases.cell_cycle import GAP, merge_g1_and_g2
from sctrack.readers.classes import with_classes


def read_true_classes(movie: Movie, path: Path) -> Array:
    """One for each input detection; empty where the table has none."""
    unclassed = replace(movie, detections=replace(movie.detections, raw_class=texts(len(movie.detections))))
    return with_classes(unclassed, path).detections.raw_class


def class_scores(graph: TrackGraph, true: Array) -> dict[str, float]:
    """Smoothed and raw, over the input detections that are in a track and have a true class."""
    ids = np.flatnonzero(graph.kept[: len(true)] & (true != ""))
    if not len(ids):
        raise DataError("no detection in a track has a true class")
    smoothed, raw = f1_by_class(true[ids], graph.classes[ids]), f1_by_class(true[ids], graph.detections.raw_class[ids])
    return {f"F1 {name}": f1 for name, f1 in smoothed.items()} | {f"raw F1 {name}": f1 for name, f1 in raw.items()}


def f1_by_class(true: Array, found: Array) -> dict[str, float]:
    """G1 and G2 count as G1/G2 if the truth does not always tell them apart."""
    if GAP in true:
        true, found = merge_g1_and_g2(true), merge_g1_and_g2(found)
    pairs = {name: (true == name, found == name) for name in sorted(set(true.tolist()))}
    return {name: float(2 * (are & called).sum() / (are.sum() + called.sum())) for name, (are, called) in pairs.items()}

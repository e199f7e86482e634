"""Scores of the links and divisions, by the Cell Tracking Challenge's own package, on the masks that `ctc` exports."""

from importlib.util import find_spec

import numpy as np

from sctrack.arrays import Array
from sctrack.errors import DataError, missing_extra
from sctrack.experiment import Experiment
from sctrack.graph import TrackGraph
from sctrack.metrics.truth import Truth
from sctrack.writers.ctc import Labels
from sctrack.writers.frames import paintings

MOST_TRACKS = 15_000  # true and found together: the package's IDF1 fills a square matrix of that side


def lineage_scores(experiment: Experiment, truth: Truth) -> dict[str, float | None]:
    """CDF1 is the challenge's BC(1): the right mother and the right daughters, within one frame."""
    if not find_spec("ctc_metrics"):
        raise missing_extra("scoring lineages", "evaluate")
    _check_comparable(experiment, truth)
    lines, matches = _match(experiment.graph, truth)

    from ctc_metrics.scripts.evaluate import calculate_metrics

    found = calculate_metrics(lines, truth.lines, matches, {}, ["MOTA", "IDF1", "BC", "TRA", "LNK"], is_valid=True)
    right, false, missed = (int(found[f"{kind}_div(1)"]) for kind in ("tp", "fp", "fn"))
    return {
        "MOTA": float(found["MOTA"]),
        "IDF1": float(found["IDF1"]),
        "CDF1": 2 * right / (2 * right + false + missed) if right + false + missed else None,
        "TRA": float(found["TRA"]),
        "LNK": float(found["LNK"]),
        "divisions right": right,
        "divisions false": false,
        "divisions missed": missed,
    }


def _check_comparable(experiment: Experiment, truth: Truth) -> None:
    graph, name = experiment.graph, experiment.info.name
    theirs, ours = (f"{m.frames} frames of {m.width} x {m.height}" for m in (truth.markers, graph.movie))
    if not graph.detections.outlines.counts[graph.kept].any():
        raise DataError(f"{name!r} has no tracked outlines to match with the true masks")
    if theirs != ours:
        raise DataError(f"{truth.path}: the truth has {theirs}, but {name!r} has {ours}")
    if (tracks := len(truth.lines) + len(graph.tracks)) > MOST_TRACKS:
        raise DataError(f"{truth.path}: at most {MOST_TRACKS:,} tracks, true and found, can be scored, not {tracks:,}")


def _match(graph: TrackGraph, truth: Truth) -> tuple[Array, dict[str, list[list[int]]]]:
    """The found tracks' rows, and in each frame the pairs in which a found cell covers over half of a marker."""
    markers, labels, frames = truth.markers.detections, Labels(graph.tracks), []
    for frame, painting in enumerate(paintings(graph)):
        found = labels.in_frame(frame, graph.tracks.number[painting.ids])
        ids = np.arange(*np.searchsorted(markers.frame, [frame, frame + 1]))
        ids = ids[np.argsort(truth.track[ids])]
        owner, x, y = markers.outlines.take(ids).pixels()
        pairs, shared = np.unique(owner << 16 | painting.labelled(found)[y, x], return_counts=True)
        marker, label = ids[pairs >> 16], pairs & 0xFFFF
        hit = (label > 0) & (2 * shared > markers.area[marker])
        frames.append([truth.track[ids], np.sort(found), truth.track[marker[hit]], label[hit]])
    keys = ["labels_ref", "labels_comp", "mapped_ref", "mapped_comp"]
    return labels.lines(), {key: [frame[index].tolist() for frame in frames] for index, key in enumerate(keys)}

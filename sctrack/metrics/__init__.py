"""Scores of a tracked experiment against the truth."""

from pathlib import Path

from sctrack.experiment import Experiment
from sctrack.metrics.classes import class_scores, read_true_classes
from sctrack.metrics.lineages import lineage_scores
from sctrack.metrics.truth import read_truth

type Scores = dict[str, float | None]


def evaluate(experiment: Experiment, truth: str | Path | None = None, true_classes: str | Path | None = None) -> Scores:
    """`truth` holds the true lineages, and `true_classes` is a table of frame, label and class."""
    graph, by_class = experiment.graph, {}
    if true_classes is not None:
        by_class = class_scores(graph, read_true_classes(graph.movie, Path(true_classes).expanduser()))
    if truth is None:
        return dict(by_class)
    return lineage_scores(experiment, read_truth(Path(truth).expanduser())) | by_class

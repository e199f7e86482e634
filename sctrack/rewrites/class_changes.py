"""What both class smoothers find, and the change that they make."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from sctrack.arrays import Array, texts
from sctrack.graph import TrackGraph


class ClassChanges(NamedTuple):
    ids: Array
    classes: Array

    @classmethod
    def none(cls) -> ClassChanges:
        return cls(np.zeros(0, np.int64), texts(0))

    @classmethod
    def between(cls, graph: TrackGraph, ids: Array, classes: Array) -> ClassChanges:
        """Those of the detections whose class in the graph is not the one given."""
        differs = graph.classes[ids] != classes
        return cls(ids[differs], classes[differs])


def apply(graph: TrackGraph, matches: ClassChanges) -> None:
    graph.classes[matches.ids] = matches.classes


def class_codes(classes: Array) -> tuple[Array, Array]:
    """The names in sorted order, and each class as an index into them, or -1 for none."""
    column = classes.tolist()
    names = sorted(set(column) - {""})
    code = {"": -1} | {name: index for index, name in enumerate(names)}
    return np.array(names, object), np.fromiter(map(code.__getitem__, column), np.int64, len(column))

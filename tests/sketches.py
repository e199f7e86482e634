"""Graphs from next to nothing: rectangles in frames, or rows of class letters."""

from dataclasses import replace

import numpy as np

from sctrack.detections import Detections
from sctrack.graph import TrackGraph
from sctrack.movie import Movie
from sctrack.outlines import Outlines

CLASSES = {".": "G1/G2", "1": "G1", "2": "G2", "_": ""}
LETTERS = {name: letter for letter, name in CLASSES.items()}


def rectangles(*frames, classes=None):
    """Each frame is a list of (left, top, width, height). Ids follow the order given, and rectangles may overlap."""
    parts = [Detections.from_outlines(0, 0, Outlines.none(0))]
    for frame, boxes in enumerate(frames):
        for left, top, width, height in boxes:
            mask = np.zeros((100, 200), np.uint8)
            mask[top : top + height, left : left + width] = 1
            parts.append(Detections.from_mask(frame, mask))
    found = Detections.concatenate(parts)
    if classes:
        found = replace(found, raw_class=_classes(classes))
    return Movie(found, len(frames), 200, 100)


def lettered(*tracks, mothers=None):
    """A track for each text, with a detection for each letter. `mothers` maps a text's index to its mother's."""
    starts, frame, parent = np.cumsum([0, *map(len, tracks)]), [], []
    for index, letters in enumerate(tracks):
        mother = starts[mothers[index] + 1] - 1 if index in (mothers or {}) else -1
        frame += [(frame[mother] + 1 if mother >= 0 else 0) + age for age in range(len(letters))]
        parent += [mother, *range(starts[index], starts[index + 1] - 1)]
    count, frame, parent = len(frame), np.array(frame), np.array(parent)
    cells = Detections(
        frame, frame, np.zeros((count, 2)), np.ones(count), _classes("".join(tracks)), Outlines.none(count)
    )
    graph = TrackGraph(Movie(cells, int(frame.max()) + 1, 9, 9))
    graph.link(parent[parent >= 0], np.flatnonzero(parent >= 0), "imported")
    return graph


def smoothed(rewrite, *tracks, mothers=None, **options):
    """The same texts after a class smoother has run."""
    graph = lettered(*tracks, mothers=mothers)
    matches = rewrite.find(graph, **options)
    assert graph.classes.tolist() == graph.detections.raw_class.tolist()
    rewrite.apply(graph, matches)
    parts = np.split(graph.classes, np.cumsum([len(track) for track in tracks])[:-1])
    return ["".join(LETTERS.get(name, name) for name in part) for part in parts]


def _classes(letters):
    return np.array([CLASSES.get(letter, letter) for letter in letters], object)

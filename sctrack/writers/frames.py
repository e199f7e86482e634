"""The tracked detections one frame at a time, and the pixels that each gets in a label image."""

import logging
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from sctrack.arrays import Array, offsets
from sctrack.errors import DataError
from sctrack.experiment import Experiment
from sctrack.graph import TrackGraph
from sctrack.progress import progress

COMPRESSION: dict[str, Any] = {"compression": "zlib", "compressionargs": {"level": 1}}  # one that every reader knows


def by_frame(graph: TrackGraph) -> Iterator[Array]:
    """The kept detections of every frame, empty frames too."""
    ids, frame, frames = np.flatnonzero(graph.kept), graph.detections.frame, graph.movie.frames
    ids = ids[np.argsort(frame[ids], kind="stable")]
    starts = offsets(np.bincount(frame[ids], minlength=frames))
    for index in progress(range(frames), "writing", frames):
        yield ids[starts[index] : starts[index + 1]]


def need_outlines(experiment: Experiment, format: str) -> None:
    detections = experiment.graph.detections
    if len(detections) and not len(detections.outlines.runs):
        raise DataError(f"{experiment.info.name!r} has points but no outlines, which {format} needs: try csv or geff")


@dataclass(frozen=True)
class Painting:
    ids: Array  # the detections that show in this frame
    pixels: Array  # as indices into the flattened frame
    owner: Array  # for each pixel, an index into ids
    shape: tuple[int, int]

    def labelled(self, labels: Array) -> Array:
        canvas = np.zeros(self.shape, labels.dtype)
        canvas.ravel()[self.pixels] = labels[self.owner]
        return canvas


def paintings(graph: TrackGraph) -> Iterator[Painting]:
    """Where outlines overlap, a cell that was seen wins over a filled one, and then the smaller over the larger."""
    detections, height, width = graph.detections, graph.movie.height, graph.movie.width
    rank = (graph.origin != "filled").astype(np.int8) + (graph.origin == "input")
    top, hidden = np.empty(height * width, np.int32), 0
    for frame, ids in enumerate(by_frame(graph), 1):
        ids = ids[np.lexsort((-detections.area[ids], rank[ids]))]
        owner, x, y = detections.outlines.take(ids).pixels()
        pixels = y * width + x
        np.put(top, pixels, owner)
        on_top = top[pixels] == owner
        shows = np.bincount(owner[on_top], minlength=len(ids)) > 0
        hidden += int(np.count_nonzero(rank[ids[~shows]]))
        if hidden and frame == graph.movie.frames:  # before the last frame, as nobody need ask for one after it
            logging.getLogger(__name__).warning(
                f"{hidden:,} cells have no pixel of their own, and are not in the masks"
            )
        yield Painting(ids[shows], pixels[on_top], (np.cumsum(shows) - 1)[owner[on_top]], (height, width))

"""One module per input format, and `read`, which chooses among them."""

from contextlib import ExitStack, closing
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from sctrack import limits
from sctrack.errors import DataError
from sctrack.measure.shape import measure_shapes
from sctrack.movie import Movie
from sctrack.readers.formats import read_listed, read_tracked_masks
from sctrack.readers.masks import read_masks
from sctrack.readers.sources import as_path, open_images, open_masks
from sctrack.readers.stack import Stack
from sctrack.readers.unframed import fitted


def read(
    segmentation: Any,
    *,
    image: Any = None,
    classes: str | Path | None = None,
    ring: int = 0,
    frames: int | None = None,
) -> Movie:
    """A segmentation and its image may each be a path, a glob pattern, an array or a sequence of frames.

    `ring` is the width in pixels of a ring to measure around each cell. `frames` keeps only the first so many.
    """
    if ring and image is None:
        raise DataError("a ring is measured in the images: give --image too")
    if not 0 <= ring <= limits.WIDEST_RING:
        raise DataError(f"a ring must be 0 to {limits.WIDEST_RING} pixels wide, not {ring}")
    if frames is not None and frames < 1:
        raise DataError(f"the number of frames to read must be at least 1, not {frames}")
    with ExitStack() as opened:
        images = None if image is None else opened.enter_context(closing(open_images(image)))
        movie = _segmentation(segmentation, images, None if classes else frames)
        if classes:
            from sctrack.readers.classes import with_classes

            movie = with_classes(movie, Path(classes).expanduser())
        movie = _with_shapes(_first(movie, frames))
        if images:
            from sctrack.readers.images import with_images

            movie = with_images(movie, images, ring, frames)
    return movie


def _segmentation(source: Any, images: Stack | None, frames: int | None) -> Movie:
    if path := as_path(source):
        if movie := read_tracked_masks(path):
            return movie
        if movie := read_listed(path):
            return fitted(movie, images) if images else movie
    with closing(open_masks(source)) as stack:
        return read_masks(stack, frames)


def _first(movie: Movie, frames: int | None) -> Movie:
    if frames is None or frames >= movie.frames:
        return movie
    kept = np.flatnonzero(movie.detections.frame < frames)
    parent = None if movie.imported_parent is None else movie.imported_parent[kept]
    source = {kind: {key: each[:frames] for key, each in facts.items()} for kind, facts in movie.source.items()}
    return replace(movie, detections=movie.detections.take(kept), frames=frames, imported_parent=parent, source=source)


def _with_shapes(movie: Movie) -> Movie:
    found = movie.detections
    if len(found) and not len(found.outlines.runs):
        return movie
    return replace(movie, detections=replace(found, measurements=measure_shapes(found.outlines)))

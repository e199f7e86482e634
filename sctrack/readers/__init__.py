"""One module per input format, and `read`, which chooses among them."""

from contextlib import closing
from dataclasses import replace
from typing import Any

from sctrack.measure.shape import measure_shapes
from sctrack.movie import Movie
from sctrack.readers.masks import read_masks
from sctrack.readers.sources import as_path, open_masks


def read(
    segmentation: Any, *, image: Any = None, classes: Any = None, ring: int = 0, frames: int | None = None
) -> Movie:
    if (path := as_path(segmentation)) and path.suffix.lower() == ".json":
        from sctrack.readers.via import read_via

        movie = read_via(path)
    else:
        with closing(open_masks(segmentation)) as stack:
            movie = read_masks(stack, frames)
    return replace(movie, detections=replace(movie.detections, measurements=measure_shapes(movie.detections.outlines)))

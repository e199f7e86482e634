"""One module per input format."""

from typing import Any

from sctrack.detections import Detections
from sctrack.movie import Movie


def read(segmentation: Any, *, image: Any = None, classes: Any = None, ring: int = 0) -> Movie:
    parts = [Detections.from_mask(frame, mask) for frame, mask in enumerate(segmentation)]
    height, width = segmentation[0].shape
    return Movie(Detections.concatenate(parts), len(parts), width, height)

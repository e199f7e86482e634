"""One module per input format, and `read`, which chooses among them."""

from contextlib import closing
from typing import Any

from sctrack.movie import Movie
from sctrack.readers.masks import read_masks
from sctrack.readers.sources import open_masks


def read(
    segmentation: Any, *, image: Any = None, classes: Any = None, ring: int = 0, frames: int | None = None
) -> Movie:
    with closing(open_masks(segmentation)) as stack:
        return read_masks(stack, frames)

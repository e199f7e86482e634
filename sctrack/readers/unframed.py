"""Movies from formats that list their cells, and need not state the size of the image."""

import math
from dataclasses import replace

import numpy as np

from sctrack import limits
from sctrack.arrays import Array
from sctrack.detections import Detections
from sctrack.errors import DataError
from sctrack.movie import Movie
from sctrack.readers.numbering import check_gaps
from sctrack.readers.stack import Stack

OFF_IMAGE = 0.05  # how far past the image's edge a cell's centre may be, as a share of the image


def listed_movie(
    name: object, found: Detections, parent: Array | None = None, extent: tuple[int, int, int] = (0, 0, 0)
) -> Movie:
    """Sorts by frame and place. The movie is the stated (frames, width, height), or as much more as the cells need."""
    if not len(found):
        raise DataError(f"{name}: there are no cells in this file")
    if not np.isfinite(found.position).all():
        raise DataError(f"{name}: a cell has a position that is not a number")
    limits.check_count(name, len(found), limits.MOST_DETECTIONS, "objects")
    limits.check_extent(name, found.frame.max() + 1, *np.abs(found.position).max(axis=0))
    numbers, counts = np.unique(found.frame, return_counts=True)
    limits.check_count(name, int(counts.max()), limits.MOST_DETECTIONS_IN_A_FRAME, "objects in a frame")
    check_gaps(name, numbers.tolist())
    reach = np.maximum(found.outlines.boxes[:, 2:].max(axis=0), found.position.max(axis=0) + 0.5)
    frames, width, height = np.maximum(extent, [found.frame.max() + 1, *(max(math.ceil(r), 1) for r in reach)]).tolist()
    limits.check_extent(name, frames, height, width)

    order = np.lexsort((found.area, *found.position.T, found.frame))
    if parent is not None:
        parent = np.append(np.argsort(order), -1)[parent[order]]
    return Movie(found.take(order), frames, width, height, parent)


def check_flat(name: object, z: Array) -> None:
    if len(np.unique(z[~np.isnan(z)])) > 1:
        raise DataError(f"{name}: the cells differ in z, as in a 3D movie, and sctrack tracks in 2D only")


def fitted(movie: Movie, images: Stack) -> Movie:
    """The movie in the size of its images. What runs off them is cut from the pixels, and stays in the polygons."""
    found, size = movie.detections, np.array([images.width, images.height])
    if len(found) and (found.position.max(axis=0) > size * (1 + OFF_IMAGE)).any():
        x, y = found.position.max(axis=0)
        raise DataError(
            f"{images.name}: the images are {images.width} x {images.height}, but the cells reach {x:.0f} x {y:.0f}"
        )
    ours, theirs = movie.microns_per_pixel, images.microns_per_pixel
    if ours and theirs and not math.isclose(ours, theirs, rel_tol=0.01):
        raise DataError(f"{images.name}: a pixel is {theirs:g} microns here, but {ours:g} in the segmentation")
    inside = found.outlines.moved(np.zeros((len(found), 2), np.int64), images.width, images.height)
    found = replace(found, outlines=replace(inside, drawn=found.outlines.drawn))
    return replace(movie, detections=found, width=images.width, height=images.height)

"""The paper's search area: a bounding box, widened on every side by `expansion` times its own size."""

import numpy as np
import shapely

from sctrack.arrays import Array
from sctrack.movie import Movie
from sctrack.neighbours import Neighbours


def bounding_boxes(movie: Movie) -> Array:
    """(left, top, right, bottom) of each detection. A bare point gets a square of its area, or of a likely size."""
    detections = movie.detections
    boxes, bare = detections.outlines.boxes - 0.5, detections.outlines.counts == 0
    if bare.any():
        side = np.where(detections.area > 0, np.sqrt(np.abs(detections.area)), _spacing(movie) / 2)[bare, None]
        boxes[bare] = np.hstack([detections.position[bare] - side / 2, detections.position[bare] + side / 2])
    return boxes


def within_reach(boxes: Array, seekers: Array, others: Array, expansion: float) -> tuple[Array, Array]:
    """The pairs (seeker, other) in which the other's box meets the seeker's search area."""
    own = boxes[seekers]
    margin = expansion * (own[:, 2:] - own[:, :2])
    areas = shapely.box(*(own + np.hstack([-margin, margin])).T)
    seeker, other = shapely.STRtree(shapely.box(*boxes[others].T)).query(areas)
    return seekers[seeker], others[other]


def _spacing(movie: Movie) -> float:
    """The median distance to the nearest neighbour in the same frame; the field's size for a cell that is alone."""
    frame, position = movie.detections.frame, movie.detections.position
    distance, _ = Neighbours(frame, position).nearest(frame, position, 2)
    return float(np.median(np.minimum(distance[:, 1], max(movie.width, movie.height))))

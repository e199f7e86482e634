"""Tells a label image from the other pictures that get given as one."""

import numpy as np

from sctrack.arrays import Array
from sctrack.errors import DataError
from sctrack.measure.connectivity import pieces
from sctrack.outlines import Outlines

SAMPLED_ROWS = 64
FEWEST_STEPS = 200  # too few to judge by
MOST_STEPS = 0.4  # of the labelled pixels: packed cells 3 pixels wide stay below it
MOST_PIECES = 10  # for the average label


def as_labels(name: str, picture: Array) -> Array:
    """The picture as whole numbers, or a DataError that says why it is no mask."""
    if picture.dtype.kind not in "buif":
        raise DataError(f"{name}: labels must be numbers, not {picture.dtype}")
    _check_not_raw(name, picture[:: -(-len(picture) // SAMPLED_ROWS)])
    return picture.view(np.uint8) if picture.dtype == bool else picture


def check_values(name: str, labels: Array) -> None:
    if not np.isfinite(labels).all():
        raise DataError(f"{name}: labels must be whole numbers, but some are NaN or infinite")
    for wrong, what in ((labels < 0, "negative"), (labels % 1 != 0, "fractional"), (labels >= 2.0**63, "too large")):
        if wrong.any():
            raise DataError(f"{name}: labels must be whole numbers from 0, but {labels[wrong][0]:g} is {what}")


def check_objects(name: str, mask: Array, outlines: Outlines, area: Array) -> None:
    """In a label image a value is one object, not a kind of object or a level of brightness."""
    if len(outlines) < 2:
        return
    boxes = outlines.boxes.astype(np.int64)
    extent = (boxes[:, 2] - boxes[:, 0]) * (boxes[:, 3] - boxes[:, 1])
    if area.sum() == mask.size and extent.max() == mask.size:
        raise DataError(f"{name}: the background is not 0; this looks like a raw image, not a mask")
    if 4 * area.sum() < extent.sum() and len(pieces(outlines)) > MOST_PIECES * len(outlines):
        raise DataError(f"{name}: each value covers many separate objects, as in a raw image or a map of classes")


def _check_not_raw(name: str, rows: Array) -> None:
    """Brightness changes from most pixels to the next, and labels only where two cells touch."""
    filled = rows != 0
    steps = np.count_nonzero((rows[:, 1:] != rows[:, :-1]) & filled[:, 1:] & filled[:, :-1])
    if steps > max(FEWEST_STEPS, MOST_STEPS * np.count_nonzero(filled)):
        check_values(name, rows[np.isnan(rows)])
        raise DataError(f"{name}: this looks like a raw image, not a mask; segment it first, and give it as --image")

"""A Cell Tracking Challenge folder, of a result or of ground truth: masks labelled by track, and a list of tracks."""

import re
from contextlib import closing
from dataclasses import replace
from pathlib import Path

import numpy as np

from sctrack import limits
from sctrack.arrays import Array
from sctrack.errors import DataError
from sctrack.movie import Movie
from sctrack.readers.failures import reading
from sctrack.readers.links import parents, rows_of
from sctrack.readers.masks import read_labels
from sctrack.readers.sources import open_masks


def read_ctc(listing: Path) -> Movie:
    label, first, last, mother = read_listing(listing).T
    with closing(open_masks(listing.parent)) as stack:
        movie = read_labels(stack)
    found = movie.detections
    order = np.argsort(found.label, kind="stable")
    painted, begins, counts = np.unique(found.label[order], return_index=True, return_counts=True)
    if (odd := np.setxor1d(painted, label)).size:
        where = "in the masks but not in this list" if odd[0] in painted else "in this list but in no mask"
        raise DataError(f"{listing}: track {odd[0]} is {where}")

    heads, tails, track = order[begins], order[begins + counts - 1], rows_of(listing, painted, label)
    skipped = first.min() - found.frame.min() if len(found) else 0  # the first mask need not be number 0
    spans = found.frame[np.stack([heads[track], tails[track]])] + skipped
    if (wrong := (spans != [first, last]).any(axis=0)).any():
        raise DataError(f"{listing}: track {label[wrong][0]} is not in the masks from its first frame to its last")
    born = np.stack([tails[rows_of(listing, painted, mother[mother > 0])], heads[track[mother > 0]]], axis=1)
    if (early := found.frame[born[:, 0]] >= found.frame[born[:, 1]]).any():
        raise DataError(f"{listing}: track {label[mother > 0][early][0]} starts before its parent has ended")
    within = np.stack([order[:-1], order[1:]], axis=1)[np.diff(found.label[order]) == 0]
    return replace(movie, imported_parent=parents(listing, found.frame, np.concatenate([within, born])))


def read_listing(listing: Path) -> Array:
    limits.check_file(listing, limits.LARGEST_JSON)
    with reading(listing, "text"):
        lines = listing.read_text("utf-8-sig").splitlines()
    for number, line in enumerate(lines, 1):
        if line.strip() and not re.fullmatch(r"([0-9]{1,18}\s+){3}[0-9]{1,18}", line.strip()):
            raise DataError(f"{listing}, line {number}: this is not four whole numbers: label, first, last and parent")
    return np.array(" ".join(lines).split(), np.int64).reshape(-1, 4)

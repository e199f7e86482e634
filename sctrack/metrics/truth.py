"""True lineages, as the Cell Tracking Challenge keeps them: markers labelled by track, and a list of the tracks."""

from contextlib import closing
from pathlib import Path
from typing import NamedTuple

import numpy as np

from sctrack.arrays import Array
from sctrack.errors import DataError
from sctrack.movie import Movie
from sctrack.readers.ctc import read_listing
from sctrack.readers.formats import CTC_LISTS
from sctrack.readers.links import rows_of
from sctrack.readers.masks import read_labels
from sctrack.readers.sources import open_masks


class Truth(NamedTuple):
    path: Path
    markers: Movie
    track: Array  # per marker; tracks are numbered afresh from 1, as the scoring's memory follows the largest
    lines: Array  # rows of (track, first frame, last frame, parent)


def read_truth(path: Path) -> Truth:
    """A listed track may lack markers in some of its frames, as in the challenge's own data."""
    listing, masks = _locate(path)
    label, first, last, mother = read_listing(listing).T
    with closing(open_masks(masks)) as stack:
        movie = read_labels(stack)
    markers = movie.detections
    if len(markers) == len(np.unique(markers.label)) and not mother.any():
        raise DataError(f"{masks}: the truth has no links to score; its labels must be track numbers")
    if (unlisted := np.setdiff1d(markers.label, label)).size:
        raise DataError(f"{listing}: track {unlisted[0]} is in the masks but not in this list")
    row, parent = rows_of(listing, label, markers.label), np.zeros(len(label), np.int64)
    parent[mother > 0] = rows_of(listing, label, mother[mother > 0]) + 1
    if (stray := (markers.frame < first[row]) | (markers.frame > last[row])).any():
        raise DataError(f"{listing}: track {markers.label[stray][0]} is in the masks outside its listed frames")
    if (odd := (first > last) | (last >= movie.frames) | ((parent > 0) & (last[parent - 1] >= first))).any():
        raise DataError(f"{listing}: the frames of track {label[odd][0]} are not after its parent's, within the movie")
    opens, closes = (np.isin(np.arange(len(label)), row[markers.frame == end[row]]) for end in (first, last))
    if (loose := (parent > 0) & ~(opens & closes[parent - 1])).any():
        raise DataError(
            f"{listing}: track {label[loose][0]} has no marker where it starts, or its parent where it ends"
        )
    return Truth(path, movie, row + 1, np.column_stack([np.arange(len(label)) + 1, first, last, parent]))


def _locate(path: Path) -> tuple[Path, Path]:
    """The list of tracks and the masks."""
    if not path.exists():
        raise DataError(f"{path}: there is no such file or folder")
    if path.name in CTC_LISTS:
        return path, path.parent
    if path.is_dir():
        if listing := next(filter(Path.is_file, (path / name for name in CTC_LISTS)), None):
            return listing, listing.parent
        raise DataError(f"{path}: this folder holds none of {', '.join(CTC_LISTS)}")
    if path.suffix.lower() == ".txt":
        raise DataError(f"{path}: give the stack of true masks that lies beside this list")
    if not (listing := path.with_suffix(".txt")).is_file():
        raise DataError(f"{path}: its list of tracks, {listing.name}, is not beside it")
    return listing, path

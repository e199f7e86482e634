"""The default method's class smoothing: each track's likeliest classes, by a model fitted to the movie itself."""

import logging

import numpy as np

from sctrack.arrays import Array, texts
from sctrack.graph import TrackGraph
from sctrack.phases import cell_cycle
from sctrack.phases.model import Model
from sctrack.phases.readings import Readings
from sctrack.phases.scheme import Scheme
from sctrack.rewrites.class_changes import ClassChanges, apply, class_codes

__all__ = ["apply", "find"]

MOST_CLASSES = 24  # the work grows with the square of their number
FITTED_DETECTIONS, DECODED_AT_ONCE = 30_000, 100_000


def find(graph: TrackGraph) -> ClassChanges:
    """Every detection gets a class, unless its whole track has none."""
    if not graph.detections.raw_class.any():
        return ClassChanges.none()
    tracks = graph.tracks
    names, codes = class_codes(graph.detections.raw_class[tracks.members])
    if len(names) > MOST_CLASSES:
        logging.getLogger(__name__).warning(
            f"{len(names):,} classes are too many to smooth: they are left as they came"
        )
    if not 0 < len(names) <= MOST_CLASSES:
        return ClassChanges.none()

    scheme = cell_cycle.scheme(names) if cell_cycle.fits(names) else Scheme.of_any(names)
    classed = np.unique(tracks.number[tracks.members[codes >= 0]]) - 1
    sample = classed[:: 1 + tracks.length[classed].sum() // FITTED_DETECTIONS]
    model = Model.fit(scheme, Readings.of(tracks, codes, sample))

    classes, g1_share = texts(len(codes)), np.zeros(len(codes))
    for batch in _batches(classed, tracks.length):
        readings = Readings.of(tracks, codes, batch)
        chances = model.chances(readings)
        classes[readings.place] = scheme.likeliest(chances)
        g1_share[readings.place] = cell_cycle.g1_share(scheme, chances)
    return ClassChanges.between(graph, tracks.members, cell_cycle.tell_g1_from_g2(classes, g1_share, tracks))


def _batches(rows: Array, length: Array) -> list[Array]:
    """Tracks of like length go together, as the longest of a batch sets its number of steps."""
    rows = rows[np.argsort(length[rows], kind="stable")]
    return np.split(rows, np.flatnonzero(np.diff(np.cumsum(length[rows]) // DECODED_AT_ONCE)) + 1)

"""The links of a lineage that was tracked elsewhere, as one parent for each detection."""

import logging

import numpy as np

from sctrack.arrays import Array
from sctrack.errors import DataError

log = logging.getLogger(__name__)


def rows_of(name: object, ids: Array, wanted: Array) -> Array:
    """Where each wanted id is among the ids."""
    order = np.argsort(ids)
    if (twice := ids[order][1:][np.diff(ids[order]) == 0]).size:
        raise DataError(f"{name}: more than one cell has the id {twice[0]}")
    if (unknown := wanted[~np.isin(wanted, ids)]).size:
        raise DataError(f"{name}: a link names {unknown[0]}, and no cell has that id")
    return order[np.searchsorted(ids[order], wanted)]


def parents(name: object, frame: Array, links: Array) -> Array:
    """`links` are pairs of rows, either way round. Where tracks merge, both end and a new one starts."""
    one, other = links.reshape(-1, 2).T
    if (level := frame[one] == frame[other]).any():
        raise DataError(f"{name}: a link joins two cells of one frame, {frame[one][level][0]}")
    forward = frame[one] < frame[other]
    earlier, later = np.where(forward, one, other), np.where(forward, other, one)
    parent = np.full(len(frame), -1, np.int64)
    parent[later] = earlier
    merged = np.unique(later[parent[later] != earlier])
    parent[merged] = -1
    if len(merged):
        places = "1 place" if len(merged) == 1 else f"{len(merged):,} places"
        log.warning(f"{name}: tracks merge in {places}; there both end and a new track starts")
    return parent

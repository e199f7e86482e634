"""The original SC-Track's names for tracks."""

import numpy as np

from sctrack.tracks import Tracks
from sctrack.tree_layout import daughters_of


def branches(tracks: Tracks) -> np.ndarray:
    """Each track's place in its lineage, breadth first from 0 at the root."""
    daughters, branch = daughters_of(tracks), np.zeros(len(tracks), np.int64)
    for root in daughters[0]:
        queue = [root]
        for place, track in enumerate(queue):
            branch[track - 1] = place
            queue += daughters[track]
    return branch


def cell_ids(tracks: Tracks) -> list[str]:
    """`LINEAGE_BRANCH` for each track. Track t is at t - 1."""
    return [f"{lineage}_{branch}" for lineage, branch in zip(tracks.lineage, branches(tracks), strict=True)]

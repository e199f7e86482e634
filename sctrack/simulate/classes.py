"""A classifier's mistakes about the cell cycle, which come in runs."""

import numpy as np

from sctrack.arrays import Array, follow
from sctrack.graph import TrackGraph

# A stain such as PCNA does not tell G1 from G2.
SEEN_AS = {"G1": 0, "G2": 0, "S": 1, "M": 2}
NAMES = np.array(["G1/G2", "S", "M"], object)
# [true, raw]. With the simulator's mix of phases it gives the raw F1 of the SC-Track paper: 0.94, 0.75 and 0.52.
CONFUSION = np.array([[0.946, 0.036, 0.018], [0.285, 0.705, 0.01], [0.44, 0.03, 0.53]])
LASTING = 0.5  # the chance that a frame shares the luck of the frame before


def noisy_classes(truth: TrackGraph, rng: np.random.Generator) -> Array:
    """The raw class that a classifier gives each true cell."""
    true = np.array([SEEN_AS[name] for name in truth.classes], int)
    source, _ = follow(np.where(rng.random(len(truth)) < LASTING, truth.parent, -1))
    luck = rng.random(len(truth))[source]
    return NAMES[(luck[:, None] > np.cumsum(CONFUSION, axis=1)[true, :-1]).sum(axis=1)]

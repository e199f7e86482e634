"""The order of the cell cycle's phases, and how G1 is told from G2 when the classifier sees them as one."""

import numpy as np

from sctrack.arrays import Array
from sctrack.phases.scheme import Scheme
from sctrack.tracks import Tracks

GAP = "G1/G2"
ORDER = ["M", "G1", "S", "G2", "M"]  # of one cell's life: a daughter can be seen before mitosis is over
SURE = 0.7  # the least chance of G1 or G2 at which a run is named so
SLIPPAGE = 0.3  # the odds that M leads to G1 with no division, or with one that the tracker missed


def fits(classes: Array) -> bool:
    return GAP in classes or len(set(ORDER) & set(classes)) >= 3


def scheme(classes: Array) -> Scheme:
    """The phases that the raw classes can show, in order. Any other class, such as dead, is a phase beside them."""
    cycle = [phase for phase in ORDER if any(_shows(raw, phase) for raw in classes)]
    names = [*cycle, *(raw for raw in classes if raw not in [*ORDER, GAP])]
    last, first_of_interphase = len(cycle) - 1, int(cycle[0] == "M")
    then, born = np.zeros((len(names), len(names) + 1)), np.zeros(len(names))
    then[np.arange(last), np.arange(last) + 1] = 1
    then[last, [first_of_interphase, -1]] = SLIPPAGE, 1
    then[last + 1 :] = 1
    born[: first_of_interphase + 1] = 1
    right = np.array([[_shows(raw, phase) for raw in classes] for phase in names])
    if "G1" not in classes and "G2" not in classes:
        names = [GAP if phase in ("G1", "G2") else phase for phase in names]
    return Scheme(np.array(names, object), right, then, born)


def g1_share(scheme: Scheme, chances: Array) -> Array:
    """For each row of the phases' chances, that of G1 given that the class is G1/G2."""
    both = chances[:, scheme.names == GAP]
    return both[:, :1].sum(axis=1) / np.maximum(both.sum(axis=1), 1e-300)


def tell_g1_from_g2(classes: Array, share: Array, tracks: Tracks) -> Array:
    """Rename each run of G1/G2, in classes ordered as `tracks.members`, by what comes before and after it.

    G1 follows mitosis and leads to S; G2 follows S and leads to mitosis. A run with no such sign, or with
    signs of both, stays as it is. So does one whose `g1_share` casts doubt on the sign.
    """
    before, after = np.roll(classes, 1), np.roll(classes, -1)
    before[tracks.starts[:-1]] = np.where(tracks.parent > 0, "M", "")
    after[tracks.starts[1:] - 1] = np.where(tracks.daughters > 0, "M", "")
    gap = classes == GAP
    opens, closes = gap & (before != GAP), gap & (after != GAP)
    g1 = (before[opens] == "M") | (after[closes] == "S")
    g2 = (before[opens] == "S") | (after[closes] == "M")
    run = np.cumsum(opens)[gap] - 1
    share = np.bincount(run, share[gap]) / np.bincount(run)
    told = classes.copy()
    told[gap] = np.select([g1 & ~g2 & (share >= SURE), g2 & ~g1 & (share <= 1 - SURE)], ["G1", "G2"], GAP)[run]
    return told


def merge_g1_and_g2(classes: Array) -> Array:
    return np.where((classes == "G1") | (classes == "G2"), GAP, classes)


def _shows(raw: str, phase: str) -> bool:
    return raw == phase or (raw == GAP and phase in ("G1", "G2"))

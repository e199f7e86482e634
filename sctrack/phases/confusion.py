"""How the classifier errs. Errors come in runs: a wrong reading may simply last into the next frame of its phase.

P(raw | phase, raw before) = lasting * [raw is raw before] + (1 - lasting) * fresh[phase, raw]
"""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from sctrack.arrays import Array
from sctrack.phases.course import STATES, shares
from sctrack.phases.posterior import Posterior
from sctrack.phases.readings import Readings

LASTING, MOST_LASTING = 0.3, 0.85  # an error that could last for ever would pass for a phase
PRIOR_FRAMES = 10  # how many frames the prior beliefs are worth
POOLED_FRAMES = 30  # how many frames of its own a kind of error needs to outweigh how long errors last in general
MOST_WRONG = 0.6


@dataclass(frozen=True)
class Confusion:
    right: Array  # [phase, raw class]: whether it is a right reading
    prior: Array  # [phase, raw class]
    first: Array  # [phase, raw class]: the chance of a reading with none before it in the phase
    fresh: Array  # [phase, raw class]: the chance of a reading that does not last from the frame before
    lasting: Array  # [phase, raw class before]; 0 for a right reading

    @classmethod
    def guess(cls, right: Array, flicker: float) -> Confusion:
        """`flicker` is the chance that a run of errors starts in a frame."""
        fresh = shares(shares(right * 1.0) + flicker * ~right / max(right.shape[1] - 1, 1))
        return cls(right, fresh, fresh, fresh, LASTING * ~right)

    def emissions(self) -> Array:
        phases, classes = self.right.shape
        emit = np.ones((classes + 1, classes + 1, phases, STATES))
        emit[:, :-1] = self.first.T[..., None]
        emit[:-1, :-1, :, 1:] = self._following().transpose(1, 2, 0)[..., None]
        return emit.reshape(classes + 1, classes + 1, -1)

    def refitted(self, found: Posterior, readings: Readings) -> Confusion:
        phases, classes = self.right.shape
        pair = np.ravel_multi_index((readings.raw_before, readings.raw), (classes + 1, classes + 1), mode="wrap")
        counts = np.stack([np.bincount(pair, state, (classes + 1) ** 2) for state in found.state.T])
        counts = counts.reshape(phases, STATES, classes + 1, classes + 1)[..., :-1]
        following = counts[:, 1:, :-1].sum(axis=1)  # [phase, raw class before, raw class]

        repeats, repeat_chance = (np.diagonal(table, axis1=1, axis2=2) for table in (following, self._following()))
        lasted, could_last = repeats * self.lasting / repeat_chance, following.sum(axis=2) * ~self.right
        usual = (lasted.sum() + PRIOR_FRAMES * LASTING) / (could_last.sum() + PRIOR_FRAMES)
        lasting = (
            np.minimum((lasted + POOLED_FRAMES * usual) / (could_last + POOLED_FRAMES), MOST_LASTING) * ~self.right
        )

        fresh = self._mostly_right(following.sum(axis=1) - lasted)
        first = self._mostly_right(counts.sum(axis=(1, 2)))
        return Confusion(self.right, self.prior, first, fresh, lasting)

    def _following(self) -> Array:
        """[phase, raw class before, raw class]."""
        lasting = self.lasting[..., None]
        return lasting * np.eye(self.right.shape[1]) + (1 - lasting) * self.fresh[:, None]

    def _mostly_right(self, counts: Array) -> Array:
        """Chances from counts. The limit on errors keeps a phase from drifting off to stand for another class."""
        chance = shares(counts + PRIOR_FRAMES * self.prior)
        wrong = (chance * ~self.right).sum(axis=1, keepdims=True)
        over = np.maximum(wrong, MOST_WRONG)
        return chance * np.where(self.right, (1 - MOST_WRONG) / (1 - over), MOST_WRONG / over)

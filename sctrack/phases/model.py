"""The course of the phases and the classifier's confusion, fitted together by expectation-maximisation."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from sctrack.arrays import Array
from sctrack.phases.confusion import Confusion
from sctrack.phases.course import STATES, Course
from sctrack.phases.posterior import Chain, Posterior, posterior
from sctrack.phases.readings import Readings
from sctrack.phases.scheme import Scheme

ROUNDS = 12
FLICKER_FRAMES, SHORT_PHASE = 2, 4


@dataclass(frozen=True)
class Model:
    course: Course
    confusion: Confusion

    @classmethod
    def fit(cls, scheme: Scheme, readings: Readings) -> Model:
        model = cls._guess(scheme, readings)
        for _ in range(ROUNDS):
            found = model._posterior(readings)
            model = cls(model.course.refitted(found, readings), model.confusion.refitted(found, readings))
        return model

    def chances(self, readings: Readings) -> Array:
        """[row, phase]: the chance of the phase, given the whole track."""
        return self._posterior(readings).state.reshape(len(readings.raw), -1, STATES).sum(axis=2)

    @classmethod
    def _guess(cls, scheme: Scheme, readings: Readings) -> Model:
        """Start from the raw runs: the shortest are errors, and the longest show how long a phase is.

        So a classifier that never flickers is trusted with short phases too.
        """
        order = np.argsort(readings.place)
        order = order[readings.raw[order] >= 0]
        raw, before = readings.raw[order], readings.raw_before[order]
        opens = np.flatnonzero(raw != before)
        length, inside = np.diff(opens, append=len(raw)), before[opens] >= 0
        flickers = np.count_nonzero((length <= FLICKER_FRAMES) & inside & np.roll(inside, -1))
        shown = scheme.right[:, raw[opens]] & (length > FLICKER_FRAMES)
        frames = (shown @ length**2 + SHORT_PHASE**2) / (shown @ length + SHORT_PHASE)
        return cls(Course.guess(scheme, frames), Confusion.guess(scheme.right, (flickers + 0.01) / (len(raw) + 1)))

    def _posterior(self, readings: Readings) -> Posterior:
        return posterior(Chain(self.course.starts(), self.course.moves(), self.confusion.emissions()), readings)

"""What is believed about the phases before the movie is fitted."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from sctrack.arrays import Array


@dataclass(frozen=True)
class Scheme:
    names: Array  # per phase: the class that it is reported as
    right: Array  # [phase, raw class]: whether that raw class is a right reading of the phase
    then: Array  # [phase, next phase, or division in a last column]: the odds of what follows its end
    born: Array  # per phase: the odds that a daughter starts in it

    @classmethod
    def of_any(cls, classes: Array) -> Scheme:
        """A phase for each class, in any order."""
        count = len(classes)
        return cls(classes, np.eye(count, dtype=bool), 1 - np.eye(count, count + 1), np.ones(count))

    def likeliest(self, chances: Array) -> Array:
        """The class for each row of the phases' chances. Phases of one name pool theirs."""
        names, name_of_phase = np.unique(self.names, return_inverse=True)
        return names[np.argmax(chances @ np.eye(len(names))[name_of_phase], axis=1)]

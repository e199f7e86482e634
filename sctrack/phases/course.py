"""How cells pass through their phases.

A phase is a row of stages, and each frame a cell advances by a Poisson number of them. So a phase has a usual
length, which one state with a fixed chance of ending would not. A few cells stall instead, for much longer.
Any frame may also jump to any state or divide, as a track does at a wrong link.
"""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from sctrack.arrays import Array
from sctrack.phases.posterior import Posterior
from sctrack.phases.readings import Readings
from sctrack.phases.scheme import Scheme

STAGES = 8  # so a phase's length varies by about a third
STATES = STAGES + 2  # of one phase: its first frame, the stages, and being stalled
STALLING, STALL_LENGTH = 0.03, 6  # the share of cells that stall in a phase, and how many times longer they take
DURATIONS = np.geomspace(0.25, 10_000, 200)  # the mean lengths, in frames, that a phase may be fitted to
JUMP, JUMP_FRAMES = 1e-3, 1000  # the prior chance of a jump in a frame, and how many frames that belief is worth
WRONG_BIRTH = 0.01  # the chance that a daughter is no daughter, and may be in any phase


def _advances() -> Array:
    """[duration, state, next state, or the phase's end in a last column]."""
    rate, steps = STAGES / DURATIONS[:, None], np.arange(STAGES)
    poisson = np.exp(-rate) * rate**steps / np.cumprod(np.maximum(steps, 1))
    table = np.zeros((len(DURATIONS), STATES, STATES + 1))
    for stage in range(STAGES):
        table[:, 1 + stage, 1 + stage : -2] = poisson[:, : STAGES - stage]
    table[:, 0] = (1 - STALLING) * table[:, 1]
    table[:, 0, -2], table[:, -1, -2] = STALLING, np.exp(-1 / (STALL_LENGTH * DURATIONS))
    table[..., -1] = np.maximum(1 - table.sum(axis=2), 1e-15)
    return table


ADVANCES = _advances()


@dataclass(frozen=True)
class Course:
    scheme: Scheme
    expected: Array  # per phase: the length in frames that was guessed, and that a fit needs evidence to leave
    duration: Array  # per phase: an index into DURATIONS
    then: Array  # [phase, next phase or division]: the chance of what follows its end
    jump: Array  # per phase, then for division: the chance of a jump to it in a frame
    start: Array  # [born or not, phase]

    @classmethod
    def guess(cls, scheme: Scheme, frames: Array) -> Course:
        count = len(scheme.names)
        duration = np.searchsorted(DURATIONS[:-1], frames)
        start = shares(np.stack([np.ones(count), scheme.born]))
        return cls(scheme, frames, duration, shares(scheme.then), np.full(count + 1, JUMP / (count + 1)), start)

    def starts(self) -> Array:
        """A daughter starts a phase; any other track is first seen at some stage of one."""
        midway = _spread(self.start[0])
        return np.stack([midway, (1 - WRONG_BIRTH) * _entered(self.start[1]) + WRONG_BIRTH * midway])

    def moves(self) -> Array:
        count, advances = len(self.then), ADVANCES[self.duration]
        within = np.einsum("pij,pq->piqj", advances[..., :-1], np.eye(count)).reshape(count * STATES, -1)
        onward = np.column_stack([_entered(self.then[:, :-1]), self.then[:, -1]])
        moves = (advances[..., -1:] * onward[:, None]).reshape(count * STATES, -1)
        moves[:, :-1] += within
        return (1 - self.jump.sum()) * moves + self._jumps()

    def refitted(self, found: Posterior, readings: Readings) -> Course:
        count, phases = len(self.then), np.arange(len(self.then))
        jumped = found.moves * (self._jumps() / np.maximum(self.moves(), 1e-300))  # so rounding leaves the rest >= 0
        landed = np.add.reduceat(jumped.sum(axis=0), np.arange(count + 1) * STATES)
        jump = (landed + JUMP_FRAMES * JUMP / (count + 1)) / (found.moves.sum() + JUMP_FRAMES)

        moved = (found.moves - jumped).reshape(count, STATES, -1)
        ended = moved[..., ::STATES]  # into a first frame, or a division
        within = moved[..., :-1].reshape(count, STATES, count, STATES)[phases, :, phases, 1:]
        counts = np.concatenate([within, ended.sum(axis=2, keepdims=True)], axis=2)
        fit = np.einsum("pij,dij->pd", counts, np.log(np.maximum(ADVANCES[..., 1:], 1e-300)))
        duration = np.argmax(fit - np.log(DURATIONS / self.expected[:, None]) ** 2, axis=1)

        first = found.state[: len(readings.born)].reshape(-1, count, STATES)
        begun = [first[~readings.born].sum(axis=(0, 2)) + 1, first[readings.born, :, 0].sum(axis=0) + self.scheme.born]
        then = shares(ended.sum(axis=1) + self.scheme.then)
        return Course(self.scheme, self.expected, duration, then, jump, shares(np.stack(begun)))

    def _jumps(self) -> Array:
        return np.append(_spread(self.jump[:-1]), self.jump[-1])


def shares(odds: Array) -> Array:
    return odds / odds.sum(axis=-1, keepdims=True)


def _entered(chance: Array) -> Array:
    """Each phase's chance, put on its first frame."""
    return np.kron(chance, np.arange(STATES) == 0)


def _spread(chance: Array) -> Array:
    """Each phase's chance, shared among its states by the time that cells spend in them."""
    return np.kron(chance, shares(np.array([0, *[1 / STAGES] * STAGES, STALLING * STALL_LENGTH])))

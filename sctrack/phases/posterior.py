"""The forward-backward algorithm, over all tracks at once."""

from itertools import pairwise
from typing import NamedTuple

import numpy as np

from sctrack.arrays import Array
from sctrack.phases.readings import Readings


class Chain(NamedTuple):
    start: Array  # [born or not, state]
    move: Array  # [state, next state, or division in a last column]
    emit: Array  # [raw class before, raw class, state]; the last of each raw class stands for none


class Posterior(NamedTuple):
    state: Array  # [row, state]: the chance of the state, given the whole track
    moves: Array  # [state, next state or division]: the expected count


def posterior(chain: Chain, readings: Readings) -> Posterior:
    move, divide = np.ascontiguousarray(chain.move[:, :-1]), chain.move[:, -1]
    evidence = chain.emit[readings.raw_before, readings.raw]
    evidence[readings.dividing] *= divide
    steps = [slice(*ends) for ends in pairwise(readings.starts.tolist())]

    forward, expected = np.empty_like(evidence), chain.start[readings.born.astype(int)]
    for rows in steps:
        here, seen = forward[rows], evidence[rows]
        np.multiply(expected[: len(here)], seen, out=here)
        total = here.sum(axis=1, keepdims=True)
        here /= total
        seen /= total
        expected = here @ move

    backward = np.ones_like(evidence)
    for rows, earlier in pairwise(reversed(steps)):
        seen = evidence[rows]
        seen *= backward[rows]
        np.matmul(seen, move.T, out=backward[earlier][: len(seen)])

    state = forward * backward
    moves = move * (forward[readings.row_before].T @ evidence[steps[0].stop :])
    return Posterior(state, np.column_stack([moves, state[readings.dividing].sum(axis=0)]))

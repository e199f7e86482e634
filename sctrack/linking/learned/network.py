"""A small message-passing network over the candidate links.

The first round judges each link alone. In every later round a link also sees the state of the links before and
after it and of its rivals, and the geometry that the last round's beliefs imply. Hopeless links are dropped as it goes.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

import numpy as np

from sctrack.arrays import Array, offsets
from sctrack.linking.learned.context import Beliefs
from sctrack.linking.learned.features import Problem, columns

ROUNDS = 5
HOPELESS = 0.004
CELL_VERDICTS = ("false", "fused", "missed_before", "missed_after")
ROWS_AT_ONCE = 1024  # keeps a layer's input in the processor's cache

type Tensor = Any  # a numpy array here, and an array that tracks gradients in training
type Gathered = tuple[Tensor, Array | None]  # a table, and which of its rows to take, where -1 gives zeros


@dataclass(frozen=True)
class Round:
    links: Array  # which of the problem's candidates are still in play
    logits: Tensor  # for each: is it a link, and is it a division
    state: Tensor
    beliefs: Beliefs


class Network:
    def __init__(self, weights: Mapping[str, Tensor]) -> None:
        self.weights = weights

    def rounds(self, problem: Problem) -> Iterator[Round]:
        cells, links = problem.cell_features, np.arange(len(problem.a))
        inputs: list[Gathered] = [(problem.link_features, None), (cells, problem.a), (cells, problem.b)]
        output = self.layers("round0", inputs, problem.movie_features)
        logits, state = output[:, :2], output[:, 2:]
        for number in range(1, ROUNDS + 1):
            alive = np.flatnonzero(self.chances(logits[:, 0]) > HOPELESS)
            links, logits, state = links[alive], logits[alive], state[alive]
            beliefs = Beliefs(problem, problem.a[links], problem.b[links], *self.chances(logits).T.copy())
            yield Round(links, logits, state, beliefs)
            if number < ROUNDS:
                inputs = [(state, None), (problem.link_features, links)]
                inputs += [(table, None) for table in beliefs.link_features()]
                inputs += [(state, adjacent) for adjacent in beliefs.adjacent]
                output = self.layers(f"round{number}", inputs, _movie(beliefs))
                logits, state = output[:, :2], state + output[:, 2:]

    def verdicts(self, last: Round) -> tuple[Tensor, Tensor]:
        """The logits of CELL_VERDICTS for each cell, and of being one cut cell for each contact."""
        beliefs, problem = last.beliefs, last.beliefs.problem
        past, future, a, b = beliefs.past, beliefs.future, problem.contacts.a, problem.contacts.b
        inputs: list[Gathered] = [(problem.cell_features, None), (beliefs.cell_features(), None)]
        inputs += [(last.state, links) for side in (past, future) for links in (side.best.first, side.best.second)]
        cells = self.layers("cells", inputs, _movie(beliefs))
        own = cells[:, len(CELL_VERDICTS) :]
        shared = [(s.next[a] == s.next[b]) * np.minimum(s.chance[a], s.chance[b]) for s in (past, future)]
        larger = problem.scene.size[a] >= problem.scene.size[b]
        inputs = [(problem.contact_features, None), (columns(shared, len(a)), None)]
        inputs += [(own, np.where(larger, a, b)), (own, np.where(larger, b, a))]
        return cells[:, : len(CELL_VERDICTS)], self.layers("contacts", inputs, _movie(beliefs))[:, 0]

    def layers(self, name: str, inputs: Sequence[Gathered], movie: Array) -> Tensor:
        """Two hidden layers over the inputs side by side, and the features that the whole movie shares."""
        first, from_movie, second, third, *biases = (self.weights[f"{name}.{part}"] for part in range(7))
        inputs = [(table if rows is None else np.ascontiguousarray(table), rows) for table, rows in inputs]
        bias, (table, rows) = biases[0] + movie @ from_movie, inputs[0]
        count, edges = len(table if rows is None else rows), offsets(np.array([table.shape[1] for table, _ in inputs]))
        output = np.empty((count, third.shape[1]), np.float32)
        side_by_side = np.zeros((ROWS_AT_ONCE, len(first)), np.float32)
        for start in range(0, count, ROWS_AT_ONCE):
            block, x = slice(start, start + ROWS_AT_ONCE), side_by_side[: count - start]
            for (table, rows), (left, right) in zip(inputs, pairwise(edges), strict=True):
                if rows is None:
                    x[:, left:right] = table[block]
                else:
                    x[:, left:right] = 0
                    some = np.flatnonzero(rows[block] >= 0)
                    x[some, left:right] = table.take(rows[block][some], axis=0)
            for weight, shift in ((first, bias), (second, biases[1])):
                x = x @ weight
                x += shift
                np.maximum(x, 0, out=x)
            output[block] = x @ third + biases[2]
        return output

    def chances(self, logits: Tensor) -> Array:
        return 1 / (1 + np.exp(-np.clip(logits, -30, 30)))


def _movie(beliefs: Beliefs) -> Array:
    return np.concatenate([beliefs.problem.movie_features, beliefs.movie_features()])

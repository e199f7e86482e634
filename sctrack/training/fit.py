"""Fits the network by gradient descent. The only module that needs PyTorch."""

import logging
from collections.abc import Sequence

import numpy as np
import torch
from torch.nn.functional import binary_cross_entropy_with_logits, linear, pad

from sctrack.arrays import Array
from sctrack.linking.learned.network import CELL_VERDICTS, Gathered, Network, Tensor
from sctrack.training.examples import Example

HIDDEN, STATE = 64, 22
OUTPUTS = {"cells": len(CELL_VERDICTS) + 12, "contacts": 1}
LEARNING_RATE = 4e-3


class Learner(Network):
    """The same rounds, on weights that track gradients. A layer is made when it first sees its input."""

    def __init__(self) -> None:
        self.weights: dict[str, Tensor] = {}

    def layers(self, name: str, inputs: Sequence[Gathered], movie: Array) -> Tensor:
        tables = [_gather(table, rows) for table, rows in inputs]
        widths = [table.shape[1] for table in tables]
        if f"{name}.0" not in self.weights:
            self._make(name, sum(widths), len(movie))
        first, from_movie, second, third, *biases = (self.weights[f"{name}.{part}"] for part in range(7))
        x = (biases[0] + torch.from_numpy(movie) @ from_movie).repeat(len(tables[0]), 1)
        for table, rows_of_first in zip(tables, first.split(widths), strict=True):
            x.addmm_(table, rows_of_first)  # input by input, so that features need no gradient
        return linear(linear(x.relu_(), second.T, biases[1]).relu_(), third.T, biases[2])

    def chances(self, logits: Tensor) -> Array:
        return super().chances(logits.detach().numpy())

    def _make(self, name: str, inputs: int, movie: int) -> None:
        outputs = OUTPUTS.get(name, 2 + STATE)
        shapes = [(inputs, HIDDEN), (movie, HIDDEN), (HIDDEN, HIDDEN), (HIDDEN, outputs)]
        parts = [
            torch.randn(shape) * gain / shape[0] ** 0.5 for shape, gain in zip(shapes, (1, 0.3, 1, 0.3), strict=True)
        ]
        parts += [torch.zeros(size) for size in (HIDDEN, HIDDEN, outputs)]
        self.weights |= {f"{name}.{index}": part.requires_grad_() for index, part in enumerate(parts)}

    def loss(self, example: Example) -> Tensor:
        rounds = list(self.rounds(example.problem))
        total = torch.zeros(())
        for round_ in rounds:
            truth = example.links[round_.links]
            weight = np.column_stack([np.ones(len(truth)), truth[:, 0] * 0.5])  # only a true link can be a division
            total += _entropy(round_.logits, truth, weight) * (1 if round_ is rounds[-1] else 0.3)
        cells, cuts = self.verdicts(rounds[-1])
        return total + _entropy(cells, example.cells) + _entropy(cuts, example.cuts)


def fit(examples: Sequence[Example], steps: int, rng: np.random.Generator) -> dict[str, Array]:
    torch.manual_seed(int(rng.integers(1 << 31)))
    torch.set_num_threads(1)
    learner = Learner()
    learner.loss(examples[0])
    weights = list(learner.weights.values())
    optimiser = torch.optim.AdamW(weights, LEARNING_RATE, weight_decay=0.03, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(
        optimiser, LEARNING_RATE, steps, pct_start=0.05, cycle_momentum=False
    )
    recent = []
    for step, index in enumerate(rng.integers(len(examples), size=steps).tolist(), 1):
        loss = learner.loss(examples[index]) / (len(examples[index].cells) + 500)
        optimiser.zero_grad()
        loss.backward()
        torch.nn.utils.clip_grad_norm_(weights, 0.5)
        optimiser.step()
        schedule.step()
        recent.append(loss.item())
        if step % 500 == 0:
            logging.getLogger(__name__).info("step %d of %d: loss %.4f", step, steps, np.mean(recent[-500:]))
    return {name: weight.detach().numpy() for name, weight in learner.weights.items()}


def _gather(table: Tensor, rows: Array | None) -> Tensor:
    table = torch.as_tensor(table)
    return table if rows is None else pad(table, (0, 0, 1, 0)).index_select(0, torch.from_numpy(rows + 1))


def _entropy(logits: Tensor, truth: Array, weight: Array | None = None) -> Tensor:
    weights = None if weight is None else torch.from_numpy(weight).float()
    return binary_cross_entropy_with_logits(logits, torch.from_numpy(truth).float(), weights, reduction="sum")

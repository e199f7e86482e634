from itertools import pairwise, product

import numpy as np
import pytest

from sctrack.phases.course import Course, shares
from sctrack.phases.posterior import Chain, posterior
from sctrack.phases.readings import Readings
from sctrack.phases.scheme import Scheme
from sctrack.rewrites.class_changes import class_codes
from tests.sketches import lettered


def test_it_agrees_with_summing_over_every_path():
    rng, graph = np.random.default_rng(0), lettered("ab", "_b_a", "a", mothers={1: 0, 2: 0})
    chain = Chain(shares(rng.random((2, 3))), shares(rng.random((3, 4))), rng.random((3, 3, 3)))
    readings = Readings.of(graph.tracks, class_codes(graph.classes)[1], np.arange(3))
    found, state, moves = posterior(chain, readings), [], np.zeros((3, 4))

    for raw, before, born in ([0, 1], [-1, 0], 0), ([-1, 1, -1, 0], [-1, -1, 1, 1], 1), ([0], [-1], 1):
        paths = np.array(list(product(range(3), repeat=len(raw))))
        steps = list(pairwise([*paths.T, *([] if born else [np.full(len(paths), 3)])]))
        odds = chain.start[born, paths[:, 0]] * chain.emit[before, raw, paths].prod(axis=1)
        chance = shares(odds * np.prod([chain.move[step] for step in steps], axis=0))
        state += [np.bincount(column, chance) for column in paths.T]
        for step in steps:
            np.add.at(moves, step, chance)
    assert found.state == pytest.approx(np.array(state)[readings.place])
    assert found.moves == pytest.approx(moves)


def test_the_chances_from_each_state_add_up_to_one():
    course = Course.guess(Scheme.of_any(np.array(["a", "b", "c"], object)), np.array([1, 30, 1e6]))
    assert course.moves().sum(axis=1) == pytest.approx(1)
    assert course.starts().sum(axis=1) == pytest.approx(1)

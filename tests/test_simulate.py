import numpy as np
import pytest

from sctrack.simulate import Culture, Faults, simulate
from sctrack.training.examples import example
from sctrack.training.real import excerpt
from sctrack.training.variety import random_culture

SMALL = Culture(cells=20, frames=40, width=200, height=150, cycle_frames=25, cycle_spread=0)


def test_the_seed_decides_the_movie():
    first, again, other = (np.array(simulate(SMALL, Faults(0.1, 0.1, 0.1, 0.1), seed).masks) for seed in (1, 1, 2))
    assert np.array_equal(first, again)
    assert not np.array_equal(first, other)


def test_cells_go_through_their_phases_and_divide_on_time():
    truth = simulate(SMALL).truth
    whole = truth.tables.tracks().filter("complete", fate="divided")["track"]
    assert len(whole)
    for track in whole:
        assert len(truth.tracks[track]) == 25
        assert list(dict.fromkeys(truth.classes[truth.tracks[track]])) == ["G1", "S", "G2", "M"]


@pytest.mark.parametrize(
    ("fault", "count", "area"), [("missed", -1, -1), ("cut", 1, 0), ("fused", -1, 0), ("false", 1, 1)]
)
def test_each_fault_changes_the_count_and_the_area_as_it_should(fault, count, area):
    simulation = simulate(SMALL, Faults(**{fault: 0.1}))
    found, true = simulation.movie.detections, simulation.truth.detections
    assert (np.sign(len(found) - len(true)), np.sign(found.area.sum() - true.area.sum())) == (count, area)


@pytest.mark.parametrize("seed", range(4))
def test_training_examples_offer_nearly_every_cell_its_true_parent(seed):
    rng = np.random.default_rng(seed)
    made = example(excerpt(simulate(random_culture(rng), seed=seed).truth.movie, rng), rng)
    later = (made.problem.scene.time > 0) & ~made.cells[:, 0]
    assert np.isin(np.flatnonzero(later), made.problem.b[made.links[:, 0]]).mean() > 0.8

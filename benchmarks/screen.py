"""A simulated screen for the benchmarks: 20 tracked experiments of 50,000 detections.

To fill a store with it:  python benchmarks/screen.py STORE
"""

import sys
from collections.abc import Iterator
from functools import cache

from graphstore import Store, open_store
from sctrack.experiment import Experiment
from sctrack.graph import TrackGraph
from sctrack.info import Info
from sctrack.simulate import Culture, Faults, simulate

CULTURES = {
    "control": Culture(cells=100, frames=200, width=1024, height=1024, cycle_frames=80),
    "treated": Culture(cells=122, frames=200, width=1024, height=1024, cycle_frames=105),
}


@cache
def lineages(condition: str) -> TrackGraph:
    """Simulating takes far longer than storing, so the wells of one condition hold the same cells."""
    return simulate(CULTURES[condition], Faults(), seed=0).truth


def experiments(count: int = 20) -> Iterator[Experiment]:
    """Named well-01 and on, in two conditions by turns."""
    for number in range(count):
        condition = list(CULTURES)[number % 2]
        info = Info(f"well-{number + 1:02}", condition, {"plate": str(number // 10 + 1)}, 10, 0.65)
        yield Experiment(info, lineages(condition).movie, result=lineages(condition))


def fill(store: Store, count: int = 20) -> None:
    """Add the experiments that the store lacks."""
    stored = store.entries()
    if not all(f"well-{number + 1:02}" in stored for number in range(count)):
        for experiment in experiments(count):
            if experiment.info.name not in stored:
                store.save(experiment)


if __name__ == "__main__":
    with open_store(sys.argv[1]) as opened:
        fill(opened)
        print(f"{sum(entry.counts['detections'] for entry in opened.entries().values()):,} detections")

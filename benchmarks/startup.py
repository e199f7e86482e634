"""How soon the commands with no work to do answer, beside a Python that does nothing.

python benchmarks/startup.py [--experiments 96] [--repeats 20]
"""

import argparse
import sys
import tempfile
from functools import partial
from pathlib import Path
from statistics import median

from harness.timing import SCTRACK, in_turns, timed

from graphstore import open_store
from sctrack.experiment import Experiment
from sctrack.info import Info
from sctrack.simulate import Culture, simulate


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--experiments", type=int, default=96, help="in the store that is listed")
    parser.add_argument("--repeats", type=int, default=20)
    given = parser.parse_args()
    truth = simulate(Culture(cells=5, frames=5)).truth
    with tempfile.TemporaryDirectory() as scratch, open_store(Path(scratch, "store")) as store:
        for number in range(given.experiments):
            store.save(Experiment(Info(f"well-{number}", "control"), truth.movie, result=truth))
        commands = {
            "python -c pass": partial(timed, sys.executable, "-c", "pass"),
            "sctrack --help": partial(timed, SCTRACK, "--help"),
            "sctrack list": partial(timed, SCTRACK, "list", "--store", store.location),
        }
        results = in_turns(commands, given.repeats)
    print(f"{'':16}{'median s':>10}{'slowest s':>11}{'CPU s':>8}")
    for name, runs in results.items():
        seconds, processor = [run.seconds for run in runs], median(run.processor_seconds for run in runs)
        print(f"{name:16}{median(seconds):10.3f}{max(seconds):11.3f}{processor:8.3f}")


if __name__ == "__main__":
    main()

"""What ten times the frames, and ten times the cells in a frame, cost `sctrack run` on simulated movies.

python benchmarks/scaling.py MASKS_FOLDER [--frames 50] [--cells 500] [--repeats 3]

Start-up flatters the ratio of whole processes, so that of the work alone is printed beside it.
"""

import argparse
from functools import partial
from pathlib import Path
from statistics import median

from harness.movies import simulated_masks
from harness.stages import WORK, Staged, staged
from harness.timing import in_turns


def figures(runs: list[Staged]) -> dict[str, float]:
    return {
        "detections": runs[0].detections,
        "process, s": median(run.run.seconds for run in runs),
        "work alone, s": median(run.work_seconds for run in runs),
    } | {f"  {stage}, s": median(run.seconds[stage] for run in runs) for stage in WORK}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("masks", type=Path, help="where the simulated masks are kept, to be made only once")
    for name, default in {"frames": 50, "cells": 500, "repeats": 3}.items():
        parser.add_argument(f"--{name}", type=int, default=default)
    given = parser.parse_args()
    sizes = {"base": (1, 1), "10 x frames": (10, 1), "10 x cells": (1, 10)}
    movies = {name: simulated_masks(given.masks, f * given.frames, c * given.cells) for name, (f, c) in sizes.items()}
    results = in_turns({name: partial(staged, masks) for name, masks in movies.items()}, given.repeats)
    base, *larger = map(figures, results.values())
    print(f"{'':14}{'base':>12}" + "".join(f"{name:>14}{'ratio':>7}" for name in list(sizes)[1:]))
    for row, small in base.items():
        form = ",.0f" if row == "detections" else ".3f"
        print(f"{row:14}{small:12{form}}" + "".join(f"{big[row]:14{form}}{big[row] / small:7.1f}" for big in larger))


if __name__ == "__main__":
    main()

"""`sctrack batch` on a simulated plate with one job and with two, and whether the two stores are the same.

python benchmarks/batch_jobs.py MASKS_FOLDER [--movies 96] [--frames 100] [--cells 100] [--jobs 2] [--repeats 3]
"""

import argparse
import hashlib
import sys
import tempfile
from functools import partial
from pathlib import Path
from statistics import median

from harness.movies import simulated_masks
from harness.timing import SCTRACK, Run, in_turns, timed

from graphstore import open_store
from graphstore.parts import encode


def batch(sheet: Path, jobs: int) -> tuple[Run, str]:
    """The run, and a digest of everything that it stored."""
    with tempfile.TemporaryDirectory() as scratch:
        run, digest = timed(SCTRACK, "batch", sheet, "--jobs", jobs, "--store", scratch), hashlib.sha256()
        with open_store(scratch) as store:
            for experiment in map(store.load, sorted(store.entries())):
                digest.update(repr(experiment.info).encode())
                for part in ("input", "result"):
                    digest.update(b"".join(encode(experiment, part).values()))
    return run, digest.hexdigest()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("masks", type=Path, help="where the simulated masks are kept, to be made only once")
    for name, default in {"movies": 96, "frames": 100, "cells": 100, "jobs": 2, "repeats": 3}.items():
        parser.add_argument(f"--{name}", type=int, default=default)
    given = parser.parse_args()
    movies = [simulated_masks(given.masks, given.frames, given.cells, seed).name for seed in range(given.movies)]
    sheet = given.masks.absolute() / "sheet.csv"
    sheet.write_text("\n".join(["segmentation", *movies]))
    results = in_turns({jobs: partial(batch, sheet, jobs) for jobs in (1, given.jobs)}, given.repeats)
    print(f"{given.movies} movies of {given.frames} frames and about {given.cells} cells")
    print(f"{'jobs':>4}{'seconds':>10}{'CPU s':>9}{'speed-up':>10}")
    for jobs, turns in results.items():
        runs = [run for run, _ in turns]
        gain = median(alone.seconds / run.seconds for (alone, _), run in zip(results[1], runs, strict=True))
        seconds, processor = median(run.seconds for run in runs), median(run.processor_seconds for run in runs)
        print(f"{jobs:4}{seconds:10.1f}{processor:9.1f}{gain:10.2f}")
    if len({digest for turns in results.values() for _, digest in turns}) > 1:
        sys.exit("the stores differ")
    print("every store is the same")


if __name__ == "__main__":
    main()

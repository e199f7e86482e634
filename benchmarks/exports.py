"""The time, peak memory and size of every export of one simulated movie, each as a whole `sctrack export` process.

python benchmarks/exports.py [--frames 500] [--cells 2000] [--side 2048] [FORMAT ...]
"""

import argparse
import math
import os
import shutil
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace
from pathlib import Path

from sctrack.writers.formats import FORMATS

CYCLE_FRAMES = 60


def fill_store(store: Path, frames: int, cells: int, side: int) -> dict[str, int]:
    """Deaths balance births, and each detection has a class and the shape measurements."""
    from graphstore import open_store
    from sctrack.experiment import Experiment
    from sctrack.graph import TrackGraph
    from sctrack.info import Info
    from sctrack.measure.shape import measure_shapes
    from sctrack.simulate import Culture, simulate

    death = 0.98 * math.log(2) / CYCLE_FRAMES
    truth = simulate(Culture(cells, frames, side, side, cycle_frames=CYCLE_FRAMES, death=death, walled=True)).truth
    found = replace(truth.detections, measurements=measure_shapes(truth.detections.outlines))
    graph = TrackGraph(replace(truth.movie, detections=found))
    children = (truth.parent >= 0).nonzero()[0]
    graph.link(truth.parent[children], children, "true")
    experiment = Experiment(Info("large", minutes_per_frame=10), graph.movie, result=graph)
    with open_store(store) as opened:
        opened.save(experiment)
    return experiment.counts()


def measure(store: Path, format: str, folder: Path) -> str:
    out = folder / (format + next(iter(FORMATS[format].suffixes), ""))
    command = [sys.executable, "-m", "sctrack_cli", "export", "large", "--store", store, "--format", format]
    started = time.perf_counter()
    _, status, usage = os.wait4(subprocess.Popen([*command, "--out", out]).pid, 0)
    seconds = time.perf_counter() - started
    if status:
        return f"{format:10} failed"
    size = sum(path.stat().st_size for path in folder.rglob("*"))
    shutil.rmtree(folder)
    peak = usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024)
    return f"{format:10} {seconds:8.1f} {usage.ru_utime + usage.ru_stime:8.1f} {peak / 1e6:8.0f} {size / 1e6:8.0f}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("formats", nargs="*", default=list(FORMATS))
    for name, default in {"frames": 500, "cells": 2000, "side": 2048}.items():
        parser.add_argument(f"--{name}", type=int, default=default)
    given = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        store = Path(scratch, "store")
        with ProcessPoolExecutor(1) as apart:  # a child's peak memory starts at its parent's
            print(apart.submit(fill_store, store, given.frames, given.cells, given.side).result())
        print(f"{'format':10} {'wall s':>8} {'CPU s':>8} {'peak MB':>8} {'file MB':>8}", flush=True)
        for format in given.formats:
            print(measure(store, format, Path(scratch, "out")), flush=True)


if __name__ == "__main__":
    main()

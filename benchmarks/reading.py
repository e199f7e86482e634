"""The time to read a segmentation, beside the floor: merely decoding its files.

python benchmarks/reading.py FOLDER_OF_TIFFS [--image PATH] [--ring PIXELS]
"""

import argparse
import resource
import sys
import time
from collections.abc import Callable
from pathlib import Path

import tifffile

from sctrack.measure.shape import measure_shapes
from sctrack.readers import read

REPEATS = 3


def report(what: str, work: Callable[[], object]) -> None:
    times = []
    for _ in range(REPEATS):
        wall, processor = time.perf_counter(), time.process_time()
        work()
        times.append((time.perf_counter() - wall, time.process_time() - processor))
    print("{:<18}{:8.2f} s{:8.2f} s of processor time".format(what, *min(times)))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--image")
    parser.add_argument("--ring", type=int, default=0)
    given = parser.parse_args()
    movie = read(given.folder)
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3)
    print(f"{len(movie.detections):,} detections in {movie.frames:,} frames; peak memory {peak:,.0f} MB")
    report("decoding alone", lambda: [tifffile.imread(file).shape for file in given.folder.glob("*.tif*")])
    report("read", lambda: read(given.folder))
    report("  of it, shapes", lambda: measure_shapes(movie.detections.outlines))
    if given.image:
        report("read with images", lambda: read(given.folder, image=given.image, ring=given.ring))


if __name__ == "__main__":
    main()

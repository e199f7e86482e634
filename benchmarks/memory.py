"""The time and peak memory of `sctrack run` on a million simulated detections, and of every export of the result.

python benchmarks/memory.py MASKS_FOLDER [--frames 500] [--cells 2000] [--formats [FORMAT ...]]
"""

import argparse
import tempfile
from pathlib import Path

from harness.movies import simulated_masks
from harness.stages import print_stages, staged
from harness.timing import SCTRACK, Run, timed

from sctrack.writers.formats import FORMATS


def show(what: str, run: Run) -> None:
    print(f"{what:16}{run.seconds:9.1f}{run.processor_seconds:9.1f}{run.peak_megabytes:9,.0f}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("masks", type=Path, help="where the simulated masks are kept, to be made only once")
    parser.add_argument("--frames", type=int, default=500)
    parser.add_argument("--cells", type=int, default=2000, help="2,000 fill 2048 x 2048 pixels")
    parser.add_argument("--formats", nargs="*", choices=FORMATS, default=list(FORMATS), metavar="FORMAT")
    given = parser.parse_args()
    masks = simulated_masks(given.masks, given.frames, given.cells)
    with tempfile.TemporaryDirectory() as scratch:
        tracked = staged(masks, scratch)
        print(f"{tracked.detections:,} detections in {given.frames} frames")
        print_stages([tracked])
        print(f"\n{'':16}{'seconds':>9}{'CPU s':>9}{'peak MB':>9}")
        show("run", tracked.run)
        for format in given.formats:
            out = "out" + next(iter(FORMATS[format].suffixes), "")
            options = ["--store", Path(scratch, "store"), "--format", format, "--out", out]
            show(f"export {format}", timed(SCTRACK, "export", "movie", *options))


if __name__ == "__main__":
    main()

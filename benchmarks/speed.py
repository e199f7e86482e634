"""`sctrack run` beside other trackers, with its stages and the floor: merely decoding the masks.

python benchmarks/speed.py FOLDER_OF_TIFFS... [--btrack PYTHON --btrack-config JSON] [--laptrack PYTHON]
                           [--sc-track PYTHON] [--repeats 5]

sctrack is timed as a whole process, which also stores the result and writes a CSV. A peer is timed only while it
imports, reads, measures and links. Each PYTHON is an interpreter that has the peer, tifffile and scikit-image.
"""

import argparse
import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path
from statistics import median

from harness.stages import print_stages, staged
from harness.timing import SCTRACK, in_turns, run_arguments, timed

PEERS = ("btrack", "laptrack", "sc-track")
RUNNER = Path(__file__).absolute().parent / "harness" / "peers.py"


def peer_seconds(python: Path, peer: str, masks: Path, *options: Path) -> float:
    return timed(python.absolute(), RUNNER, peer, *(path.absolute() for path in (masks, *options))).report["seconds"]


def compare(masks: Path, given: argparse.Namespace) -> None:
    contenders: dict[str, Callable[[], float]] = {
        "sctrack": lambda: timed(SCTRACK, *run_arguments(masks)).seconds,
        "decoding": partial(peer_seconds, Path(sys.executable), "decoding", masks),
    }
    for peer in PEERS:
        if python := vars(given)[peer]:
            options = [given.btrack_config] if peer == "btrack" else []
            contenders[peer] = partial(peer_seconds, python, peer, masks, *options)
    stages = [staged(masks) for _ in range(given.repeats)]  # first, as it also brings the files into memory
    results = in_turns(contenders, given.repeats)

    print(f"\n{masks.name}: {stages[0].detections:,} detections; medians and ranges of {given.repeats} turns")
    print(f"{'':16}{'seconds':>9}{'':18}{'over sctrack':>13}")
    for name, seconds in results.items():
        ratios = [theirs / ours for theirs, ours in zip(seconds, results["sctrack"], strict=True)]
        print(f"{name:16}{median(seconds):9.2f}{spread(seconds):18}{median(ratios):13.2f}{spread(ratios)}")
    print()
    print_stages(stages)


def spread(values: list[float]) -> str:
    return f"  ({min(values):.2f}-{max(values):.2f})"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folders", nargs="+", type=Path)
    for peer in PEERS:
        parser.add_argument(f"--{peer}", dest=peer, metavar="PYTHON", type=Path)
    parser.add_argument("--btrack-config", metavar="JSON", type=Path, help="btrack's published cell_config.json")
    parser.add_argument("--repeats", type=int, default=5)
    given = parser.parse_args()
    if given.btrack and not given.btrack_config:
        parser.error("--btrack needs --btrack-config")
    for masks in given.folders:
        compare(masks, given)


if __name__ == "__main__":
    main()

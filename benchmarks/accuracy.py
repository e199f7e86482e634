"""Errors in links, identities and divisions on real sequences, beside other trackers', as Markdown.

    python benchmarks/accuracy.py FOLDER[=WEIGHTS]... [--weights FILE] [--each-case]
                                  [--peers PYTHON --btrack-config JSON [--peer-cache JSON]]

A FOLDER holds masks.tif, the reference segmentation; truth.tif and truth.txt, the true tracks in the Cell Tracking
Challenge's form; and perhaps auto.tif, a segmenter's masks. To score a sequence with a network that never saw it,
give other weights. PYTHON is an interpreter that has btrack, laptrack, tifffile and scikit-image.
The best peer is whichever did best in each case, for each metric.
"""

import argparse
import sys
from pathlib import Path

from scoring import doubt, errors
from scoring.cases import CLEAN, cases
from scoring.peers import Peers

from sctrack.errors import DataError
from sctrack.linking.learned import evidence
from sctrack.methods import run

METHODS = ("default", "paper")


def measure(sequences: list[tuple[Path, Path]], peers: Peers | None) -> tuple[list, dict]:
    """Every case's scores, and for each sequence the default method's links in the clean case."""
    results, judged = [], {}
    for folder, weights in sequences:
        evidence.WEIGHTS = weights
        evidence.trained_network.cache_clear()
        for case in cases(folder):
            print(f"{case.sequence}, {case.condition}", file=sys.stderr)
            graphs = {method: run(case.movie, method) for method in METHODS}
            ours = {method: case.score(graph) for method, graph in graphs.items()}
            results.append(errors.Result(case.sequence, case.condition, ours, peers.scores(case) if peers else {}))
            if case.condition == CLEAN:
                judged[case.sequence] = doubt.judge(case, graphs["default"])
    return results, judged


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folders", nargs="+", metavar="FOLDER[=WEIGHTS]")
    parser.add_argument("--weights", metavar="FILE", default=evidence.WEIGHTS, help="for folders that name none")
    parser.add_argument("--each-case", action="store_true", help="also print every tracker's errors in every case")
    parser.add_argument("--peers", metavar="PYTHON", type=Path)
    parser.add_argument("--btrack-config", metavar="JSON", type=Path, help="btrack's published cell_config.json")
    parser.add_argument("--peer-cache", metavar="JSON", type=Path, help="keeps the peers' scores between runs")
    given = parser.parse_args()
    if bool(given.peers) != bool(given.btrack_config) or (given.peer_cache and not given.peers):
        parser.error("--peers and --btrack-config go together, and --peer-cache needs them")
    named = (text.partition("=") for text in given.folders)
    sequences = [(Path(folder), Path(weights or given.weights)) for folder, _, weights in named]
    for path in (*(path for pair in sequences for path in pair), given.peers, given.btrack_config):
        if path and not path.exists():
            parser.error(f"{path}: there is no such file or folder")

    results, judged = measure(sequences, given.peers and Peers(given.peers, given.btrack_config, given.peer_cache))
    errors.print_by_condition(results)
    doubt.print_doubt(judged)
    doubt.print_calibration(judged)
    if given.each_case:
        errors.print_by_case(results)


if __name__ == "__main__":
    try:
        main()
    except DataError as error:
        sys.exit(str(error))

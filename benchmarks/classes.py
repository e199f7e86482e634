"""Class smoothing on simulated movies: the F1 of G1/G2, S and M, raw and by each method.

    python benchmarks/classes.py

`true links` compares the two smoothers alone. `tracked` runs each whole method on a faulty segmentation.
The exit status is 1 if the default has over half the paper's error in mean F1, or makes a class worse than raw.
"""

import sys
from dataclasses import replace

import numpy as np

from sctrack.graph import TrackGraph
from sctrack.methods import imported, run
from sctrack.metrics.classes import f1_by_class
from sctrack.neighbours import Neighbours
from sctrack.phases.cell_cycle import merge_g1_and_g2
from sctrack.rewrites import class_decoding, class_window
from sctrack.simulate import Culture, Faults, Mitosis, simulate
from sctrack.simulate.classes import noisy_classes

SEEDS = (101, 102, 103)
CYCLES = {45: 2, 70: 3, 120: 5, 200: 8}  # the frames in a cycle, and in mitosis
FAULTS = Faults(missed=0.04, cut=0.02, fused=0.05, false=0.03)
CLASSES = ("G1/G2", "S", "M")


def on_true_links(simulation):
    """The true, raw, paper's and default classes of the detections."""
    truth = simulation.truth
    raw = noisy_classes(truth, np.random.default_rng(simulation.seed))
    paper = TrackGraph(replace(truth.movie, detections=replace(truth.detections, raw_class=raw)))
    imported(paper)
    default = paper.copy()
    class_window.apply(paper, class_window.find(paper, window=10, threshold=6))
    class_decoding.apply(default, class_decoding.find(default))
    return truth.classes, raw, paper.classes, default.classes


def tracked(simulation):
    """The same, for the cells that the segmenter got whole. One that a method rejects keeps its raw class."""
    true, found = simulation.truth.detections, simulation.movie.detections
    distance, cell = Neighbours(true.frame, true.position).nearest(found.frame, found.position, 1)
    whole = np.flatnonzero(distance[:, 0] < 1)
    smoothed = [run(simulation.movie, method).classes[whole] for method in ("paper", "default")]
    return simulation.truth.classes[cell[whole, 0]], found.raw_class[whole], *smoothed


def report(title, movies):
    """Print one row, over the detections of all the movies, and say whether it meets the target."""
    true, *found = map(np.concatenate, zip(*movies, strict=True))
    scores = [f1_by_class(merge_g1_and_g2(true), classes) for classes in found]
    raw, paper, default = f1 = np.array([[score[name] for name in CLASSES] for score in scores])
    ratio = (1 - default.mean()) / (1 - paper.mean())
    gap = np.isin(true, ["G1", "G2"]) & (merge_g1_and_g2(found[2]) == "G1/G2")
    told = gap & (found[2] != "G1/G2")
    cells = [title, *(" ".join(f"{value:.2f}" for value in row) for row in f1), f"{ratio:.2f}"]
    print(
        "|", " | ".join(cells), f"| {told.sum() / gap.sum():.0%} | {(found[2] == true)[told].mean():.1%} |", flush=True
    )
    return ratio <= 0.5 and (default >= raw).all()


def main():
    print("| Links | Cycle, frames | Raw | paper | default | Error ratio | G1 or G2 told | Told rightly |")
    print("|---" * 8 + "|")
    met = []
    for cycle, mitosis in CYCLES.items():
        culture = Culture(cells=25, frames=2 * cycle, radius=7, cycle_frames=cycle, mitosis=Mitosis(frames=mitosis))
        simulations = [simulate(culture, FAULTS, seed) for seed in SEEDS]
        for links, classify in (("true links", on_true_links), ("tracked", tracked)):
            met.append(report(f"{links} | {cycle}", map(classify, simulations)))
    return int(not all(met))


if __name__ == "__main__":
    sys.exit(main())

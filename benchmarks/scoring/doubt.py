"""Whether the links' confidences find the wrong links, and mean what they say."""

from itertools import pairwise
from statistics import mean
from typing import NamedTuple

import numpy as np

from scoring.cases import Case
from scoring.markdown import print_table, quotient
from sctrack.arrays import Array, Podium
from sctrack.graph import TrackGraph
from sctrack.neighbours import Neighbours
from sctrack.outlines import Outlines

FEWEST_WRONG = 10  # with fewer, the share that is found says little
BANDS = (0, 0.5, 0.7, 0.8, 0.9, 0.95, 0.99, 1)
CANDIDATES = 6  # the nearest detections, among which one may cover a marker


class Judged(NamedTuple):
    """One row for each link."""

    confidence: Array
    right: Array  # the truth has this link
    matched: Array  # both of its ends are true cells

    def between_true_cells(self) -> "Judged":
        return Judged(*(column[self.matched] for column in self))


def judge(case: Case, graph: TrackGraph) -> Judged:
    marker, children = _markers(graph, case), np.flatnonzero(graph.parent >= 0)
    earlier, later = marker[graph.parent[children]], marker[children]
    matched = (earlier >= 0) & (later >= 0)
    return Judged(graph.confidence[children], matched & (case.true_parent[later] == earlier), matched)


def _markers(graph: TrackGraph, case: Case) -> Array:
    """For each detection, the marker that it covers over half of; -1 if there is none, or several."""
    markers, cells, kept = case.truth.markers.detections, graph.detections, np.flatnonzero(graph.kept)
    _, near = Neighbours(cells.frame[kept], cells.position[kept]).nearest(markers.frame, markers.position, CANDIDATES)
    marker, cell = np.nonzero(near >= 0)[0], kept[near[near >= 0]]
    shared = Outlines.concatenate([cells.outlines, markers.outlines]).overlap(cell, marker + len(cells))
    best = Podium(marker, shared, len(markers)).first
    best = best[(best >= 0) & (2 * shared[best] > markers.area)]
    found = np.full(len(cells), -1)
    found[cell[best]] = marker[best]
    return np.where(np.bincount(cell[best], minlength=len(cells)) == 1, found, -1)


def _found_by_doubt(links: Judged) -> tuple[int, int]:
    """Of k wrong links, how many are among the 2k least confident; and k. A tie counts against the method."""
    wrong = int((~links.right).sum())
    doubted = np.lexsort((~links.right, links.confidence))[: 2 * wrong]
    return int((~links.right[doubted]).sum()), wrong


def print_doubt(judged: dict[str, Judged]) -> None:
    rows, last = [[sequence, f"{len(links.right):,}"] for sequence, links in judged.items()], []
    for cases in (judged.values(), map(Judged.between_true_cells, judged.values())):
        counts = [_found_by_doubt(links) for links in cases]
        for row, (found, wrong) in zip(rows, counts, strict=True):
            row += [wrong, quotient(found, wrong, ".0%")]
        shares = [found / wrong for found, wrong in counts if wrong >= FEWEST_WRONG]
        last += ["", f"{mean(shares):.0%}" if shares else "-"]
    found = "In the 2k least confident"
    head = ["Sequence", "Links", "Wrong (k)", found, "Wrong between true cells (k)", found]
    print_table("Doubt, in the clean cases", head, [*rows, [f"Mean, where k is {FEWEST_WRONG} or more", "", *last]])


def print_calibration(judged: dict[str, Judged]) -> None:
    links = Judged(*map(np.concatenate, zip(*judged.values(), strict=True)))
    band, rows = np.digitize(links.confidence, BANDS[1:-1]), []
    for index, (low, high) in enumerate(pairwise(BANDS)):
        confidence, right, matched = (column[band == index] for column in links)
        stated, found = quotient(confidence.sum(), len(right), ".1%"), quotient(right.sum(), len(right), ".1%")
        rows.append([f"{low} to {high}", f"{len(right):,}", stated, found, quotient(right.sum(), matched.sum(), ".1%")])
    head = ["Confidence", "Links", "Mean confidence", "Right", "Right, of those between true cells"]
    print_table("Calibration, in the clean cases", head, rows)

"""The trackers' errors, by condition and over all cases."""

from statistics import mean
from typing import NamedTuple

from scoring.cases import CONDITIONS
from scoring.markdown import print_table, quotient

METRICS = ("LNK", "IDF1", "CDF1")
DIVISIONS = ("divisions right", "divisions false", "divisions missed")


class Result(NamedTuple):
    sequence: str
    condition: str
    ours: dict[str, dict]  # the scores, by method
    peers: dict[str, dict]


def error(scores: list[dict], metric: str) -> float:
    """In percent: the mean over the cases, but with divisions pooled, as some cases have few."""
    if metric != "CDF1":
        return 100 * (1 - mean(score[metric] for score in scores))
    right, false, missed = (sum(score[count] for score in scores) for count in DIVISIONS)
    return 100 * (false + missed) / max(2 * right + false + missed, 1)


def best_peer(result: Result, metric: str) -> dict:
    return min(result.peers.values(), key=lambda score: error([score], metric))


def print_by_condition(results: list[Result]) -> None:
    groups = {name: [result for result in results if result.condition == name] for name in CONDITIONS}
    groups = {name: group for name, group in groups.items() if group} | {"all": results}
    head = ["Condition", "Cases", "Metric", *results[0].ours]
    if results[0].peers:
        head += ["Best peer", "default / best peer"]
    rows = [[name, len(group), metric, *_cells(group, metric)] for name, group in groups.items() for metric in METRICS]
    print_table("Error, in percent", head, rows)


def _cells(results: list[Result], metric: str) -> list[str]:
    ours = {method: error([result.ours[method] for result in results], metric) for method in results[0].ours}
    cells = [f"{percent:.2f}" for percent in ours.values()]
    if results[0].peers:
        theirs = error([best_peer(result, metric) for result in results], metric)
        cells += [f"{theirs:.2f}", quotient(ours["default"], theirs, ".2f")]
    return cells


def print_by_case(results: list[Result]) -> None:
    rows = [
        [sequence, condition, tracker, *(f"{error([score], m):.2f}" for m in METRICS), *map(score.get, DIVISIONS)]
        for sequence, condition, ours, peers in results
        for tracker, score in (ours | peers).items()
    ]
    head = ["Sequence", "Condition", "Tracker", *METRICS, *map(str.capitalize, DIVISIONS)]
    print_table("Error in each case, in percent", head, rows)

import math
import statistics as stat
from collections import Counter

import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from graphstore.statistics import STATISTICS, compute, panels
from graphstore.statistics.survival import OUTCOMES, durations, life_table
from sctrack.errors import DataError
from tests.graphstore.queries.by_hand import ByHand
from tests.graphstore.queries.cultures import screen

COMPARED = [name for name, statistic in STATISTICS.items() if statistic.compares]


def by_hand(name, experiment, **parameters):
    return list(getattr(ByHand(screen()[experiment]), name)(**parameters))


def assert_agrees(table, name, experiment, **parameters):
    rows = table.filter(experiment=experiment).drop("experiment", "condition", "^.*_unit$").to_dicts()
    assert rows == [pytest.approx(row, abs=1e-9) for row in by_hand(name, experiment, **parameters)]


def test_the_screen_has_every_fate():
    hands = [ByHand(experiment) for experiment in screen().values()]
    fates = Counter(hand.fate(cell) for hand in hands for cell in hand.cells if cell.mother)
    assert len(fates) == 5 and min(fates.values()) >= 3


@pytest.mark.parametrize("name", COMPARED)
def test_a_statistic_agrees_with_one_worked_out_by_hand(screened, name):
    table = compute(screened, name)
    assert table["experiment"].n_unique() == len(screen())
    for experiment in screen():
        assert_agrees(table, name, experiment)
    for column, unit, plain in (("time_unit", "min", "frame"), ("length_unit", "µm", "px")):
        if column in table:
            assert dict(table["experiment", column].rows()) == dict.fromkeys(screen(), unit) | {"control-3": plain}


def test_a_family(screened):
    hand = ByHand(screen()["control-1"])
    middle = max((c for c in hand.cells if len(c.ancestors()) == 1), key=lambda c: len(c.descendants()))
    assert len(middle.descendants()) > 2
    for cell in (middle, middle.mother, middle.descendants()[-1]):
        track = hand.number(cell)
        assert_agrees(compute(screened, "family", ["control-1"], track=track), "family", "control-1", track=track)


def test_a_trace_of_area_is_in_square_microns(screened):
    table = compute(screened, "traces", ["control-2"], measurement="area", window=3)
    assert_agrees(table, "traces", "control-2", measurement="area", window=3)
    assert panels("traces", table, measurement="area")[0].y_label == "area (µm²)"


def test_the_experiment_is_the_replicate_and_units_are_never_mixed(screened, caplog):
    rows = compute(screened, "cycles", by="condition").rows_by_key(["condition", "time_unit"], named=True, unique=True)
    groups = {("control", "min"): ["control-1", "control-2"], ("drug", "min"): ["drug-1", "drug-2"]}
    assert set(rows) == {*groups, ("control", "frame")}
    for key, names in groups.items():
        each = [by_hand("cycles", name)[0] for name in names]
        means = [row["mean"] for row in each]
        assert rows[key]["mean"] == pytest.approx(stat.mean(means))
        assert rows[key]["mean_sem"] == pytest.approx(stat.stdev(means) / math.sqrt(2))
        assert (rows[key]["experiments"], rows[key]["n"]) == (2, sum(row["n"] for row in each))
    assert rows["control", "frame"]["mean_sem"] is None
    assert "separate rows" in caplog.text


def test_figures_without_units_are_averaged_over_all_replicates(screened):
    table = compute(screened, "fates", by="dose").filter(dose="0", fate="divided")
    shares = [by_hand("fates", f"control-{n}")[0]["fraction"] for n in (1, 2, 3)]
    assert table["experiments", "fraction"].row() == pytest.approx((3, stat.mean(shares)))


def test_curves_at_different_frame_rates_are_lined_up(folder_screen):
    table = compute(folder_screen, "growth", ["control-1", "control-2"], "condition")
    ten, fifteen = ([row["cells"] for row in by_hand("growth", name)] for name in ("control-1", "control-2"))
    assert table["time"].to_list() == sorted({*range(0, 560, 10), *range(0, 840, 15)})
    for time, experiments, cells in table["time", "experiments", "cells"].rows():
        there = [fifteen[int(time // 15)], *([ten[int(time // 10)]] if time <= 550 else [])]
        assert (experiments, cells) == (len(there), stat.mean(there))


@pytest.mark.parametrize(
    ("name", "share", "within"), [("clones", "fraction_of_all", []), ("classes", "fraction", ["time"])]
)
def test_the_shares_of_a_group_add_up_to_one(folder_screen, name, share, within):
    table = compute(folder_screen, name, ["control-1", "control-2", "drug-1"], "condition")
    sums = table.group_by("condition", *within).agg(pl.col(share).sum())[share]
    assert sums.to_list() == pytest.approx([1] * len(sums))


def test_a_median_that_one_replicate_never_reached_is_not_averaged_away(folder_screen):
    each = compute(folder_screen, "generations").filter(time_unit="min")
    partly = each.group_by("condition", "generation").agg(known=pl.col("km_median").is_not_null().mean())
    partly = partly.filter(pl.col("known").is_between(0, 1, "none"))
    grouped = compute(folder_screen, "generations", by="condition").filter(time_unit="min")
    assert grouped.join(partly, ["condition", "generation"])["km_median"].unique().to_list() == [None]


def test_experiments_without_the_tag_are_a_group_of_their_own(folder_screen):
    assert compute(folder_screen, "summary", by="plate")["plate", "experiments"].rows() == [
        ("A", 2),
        ("B", 2),
        (None, 1),
    ]


@pytest.mark.parametrize(
    ("name", "arguments", "message"),
    [
        ("nothing", {}, "no statistic named 'nothing'"),
        ("growth", {"experiments": ["nobody"]}, "no experiment named 'nobody'"),
        ("growth", {"by": "colour"}, "group by: condition, dose, plate"),
        ("growth", {"window": 3}, "no parameter 'window'"),
        ("family", {"track": 1}, "name one experiment"),
        ("family", {"experiments": ["drug-1"]}, "needs the parameter 'track'"),
        ("family", {"experiments": ["drug-1"], "track": 9999}, "'drug-1' has no track 9999"),
        ("traces", {"window": "-1"}, "whole number"),
        ("traces", {"measurement": "class"}, "not a measurement"),
    ],
)
def test_a_bad_request_is_explained(folder_screen, name, arguments, message):
    with pytest.raises(DataError, match=message):
        compute(folder_screen, name, **arguments)


def lives(*pairs):
    return pl.DataFrame(pairs, ["frames", "outcome"], orient="row")


def test_kaplan_meier_matches_the_textbook():
    """Freireich and others (1963), weeks of remission on 6-MP. Censored after week k means still seen in week k + 1."""
    ended, censored = [6, 6, 6, 7, 10, 13, 16, 22, 23], [6, 9, 10, 11, 17, 19, 20, 25, 32, 32, 34, 35]
    rows = lives(*[(week, "ended") for week in ended], *[(week + 1, "cut_off") for week in censored])
    curve = life_table(rows)["waiting"].gather(sorted(set(ended))).to_list()
    assert curve == pytest.approx([0.857, 0.807, 0.753, 0.690, 0.627, 0.538, 0.448], abs=5e-4)
    assert durations(rows)["km_median"].item() == 23


@given(st.lists(st.tuples(st.integers(1, 12), st.sampled_from(OUTCOMES)), min_size=1))
def test_a_life_table_accounts_for_every_cell(pairs):
    table = life_table(lives(*pairs))
    assert table["n"][0] == sum(table[OUTCOMES].row(-1)) == len(pairs)
    assert table["waiting"].is_sorted(descending=True)
    assert (table["fraction_ended"] + table["fraction_died"] <= 1 + 1e-12).all()
    assert (table["fraction_ended"] <= 1 - table["waiting"] + 1e-12).all()

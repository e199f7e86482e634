import json

import numpy as np
import pytest
import tifffile
from sctrack_cli.main import app
from typer.testing import CliRunner

import sctrack
from sctrack import DataError
from sctrack.metrics import evaluate, lineages
from sctrack.metrics.classes import f1_by_class
from tests import scenarios

pytest.importorskip("ctc_metrics")

PERFECT = dict.fromkeys(["MOTA", "IDF1", "CDF1", "TRA", "LNK"], 1)


def write_truth(scenario, path, step=1):
    """A stack labelled by track, and its list of tracks."""
    track = {cell.name: step * number for number, cell in enumerate(scenario.cells, 1)}
    masks = np.zeros(scenario.masks.shape, np.uint32)
    for (frame, label), name in scenario.names.items():
        masks[frame][scenario.masks[frame] == label] = track[name]
    lines = [(track[c.name], c.frames[0], c.frames[-1], track.get(c.mother, 0)) for c in scenario.cells]
    tifffile.imwrite(path, masks, photometric="minisblack")
    np.savetxt(path.with_suffix(".txt"), lines, fmt="%d")
    return path


@pytest.fixture
def truth(tmp_path):
    return write_truth(scenarios.clean_split(), tmp_path / "truth.tif")


def tracked(masks=None, **options):
    return sctrack.ingest(scenarios.clean_split().masks if masks is None else masks, "a").tracked("paper", **options)


def test_a_right_lineage_scores_one_whatever_the_true_labels(tmp_path):
    scores = evaluate(tracked(), write_truth(scenarios.clean_split(), tmp_path / "sparse.tif", step=500_000_000))
    assert scores == PERFECT | {"divisions right": 1, "divisions false": 0, "divisions missed": 0}


def test_a_missed_division_by_hand(truth):
    """One daughter carries on her mother's track: of 166 cells, the mother's 14 get the wrong identity."""
    scores = evaluate(tracked(size_ratio=9), truth)
    assert (scores["CDF1"], scores["divisions missed"], scores["MOTA"]) == (0, 1, 1)
    assert scores["IDF1"] == pytest.approx(1 - 14 / 166)
    assert scores["LNK"] == pytest.approx(1 - (1.5 + 1) / (1.5 * 161))


def test_it_agrees_with_the_challenges_package_on_exported_files(truth, tmp_path):
    from ctc_metrics import evaluate_sequence

    masks = scenarios.clean_split().masks
    masks[[0, 14, 20], :, 125:] = 0
    experiment, folder = tracked(masks), tmp_path / "01_GT"
    (folder / "TRA").mkdir(parents=True)
    (folder / "TRA" / "man_track.txt").write_text(truth.with_suffix(".txt").read_text())
    for frame, mask in enumerate(tifffile.imread(truth)):
        tifffile.imwrite(folder / "TRA" / f"man_track{frame:03}.tif", mask.astype(np.uint16))
    sctrack.export(experiment, "ctc", tmp_path / "01_RES")
    theirs = evaluate_sequence(str(tmp_path / "01_RES"), str(folder), ["MOTA", "IDF1", "TRA", "LNK", "BC"], threads=1)
    ours = evaluate(experiment, folder)
    assert ours == evaluate(experiment, truth)
    assert [ours[name] for name in PERFECT] == pytest.approx([theirs.get(name, theirs["BC(1)"]) for name in PERFECT])
    assert ours["TRA"] < 1


def test_a_listed_track_with_no_marker_is_allowed(truth):
    with truth.with_suffix(".txt").open("a") as listing:
        listing.write("99 4 4 0\n")
    assert evaluate(tracked(), truth)["TRA"] == 1


def test_a_result_that_matches_nothing_scores_zero(truth):
    masks = np.zeros_like(scenarios.clean_split().masks)
    masks[3:20, :5, :5] = 1
    scores = evaluate(tracked(masks), truth)
    assert (scores["IDF1"], scores["TRA"], scores["LNK"], scores["CDF1"]) == (0, 0, 0, 0)


def test_with_no_division_to_score_there_is_no_cdf1(tmp_path):
    scenario = scenarios.film(scenarios.bystanders(2))
    scores = evaluate(tracked(scenario.masks), write_truth(scenario, tmp_path / "two.tif"))
    assert (scores["TRA"], scores["LNK"], scores["CDF1"]) == (1, 1, None)


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("1 0 13 0", "", "not in this list"),
        ("1 0 13 0", "1 0 12 0", "outside its listed frames"),
        ("1 0 13 0", "1 0 13 2", "after its parent"),
        ("4 0 29 0", "4 0 99 0", "within the movie"),
        ("1 0 13 0\n2 14", "1 0 13 0\n9 20 21 1\n2 14", "no marker where it starts"),
        ("1 0 13 0", "1 0 13", "four whole numbers"),
        ("2 14 29 1", "2 14 29 77", "77"),
    ],
)
def test_a_bad_list_is_named(truth, old, new, cause):
    listing = truth.with_suffix(".txt")
    listing.write_text(listing.read_text().replace(old, new))
    with pytest.raises(DataError, match=f"truth.txt.*{cause}"):
        evaluate(tracked(), truth)


def test_truths_that_cannot_be_used(truth, tmp_path, monkeypatch):
    for experiment, path, cause in [
        (tracked(), tmp_path / "absent", "no such file"),
        (tracked(), write_truth(scenarios.film(scenarios.bystanders(1)), tmp_path / "one.tif"), "no links"),
        (tracked(), tmp_path, "man_track.txt"),
        (tracked(scenarios.five_frames().masks), truth, "30 frames.*5 frames"),
        (tracked(np.zeros((30, 200, 260), np.uint8)), truth, "no tracked outlines"),
    ]:
        with pytest.raises(DataError, match=cause):
            evaluate(experiment, path)
    monkeypatch.setattr(lineages, "MOST_TRACKS", 13)
    with pytest.raises(DataError, match="at most 13 tracks"):
        evaluate(tracked(), truth)


def test_g1_and_g2_are_merged_only_if_the_truth_merges_them():
    found = np.array(["G1", "G1/G2", "S", "S"], object)
    assert f1_by_class(np.array(["G1/G2", "G1/G2", "G1/G2", "S"], object), found) == {"G1/G2": 4 / 5, "S": 2 / 3}
    assert f1_by_class(np.array(["G1", "G1", "G2", "S"], object), found) == {"G1": 2 / 3, "G2": 0, "S": 2 / 3}


def test_the_command_scores_lineages_and_classes(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    scenario = scenarios.alive_and_dead()
    true = {(frame, label): scenario.true_classes(name)[frame] for (frame, label), name in scenario.names.items()}
    for name, classes in {"raw.csv": scenario.classes, "true.csv": true}.items():
        rows = [f"{frame},{label},{value}\n" for (frame, label), value in classes.items()]
        (tmp_path / name).write_text("".join(["frame,label,class\n", *rows]))
    tifffile.imwrite("a.tif", scenario.masks)
    write_truth(scenario, tmp_path / "truth.tif")

    def command(line):
        return CliRunner().invoke(app, [*line.split(), "--store", "store"], catch_exceptions=False)

    command("run a.tif --classes raw.csv --method paper")
    rows = json.loads(command("evaluate a --truth truth.tif --true-classes true.csv --format json").stdout)
    scores = {row["metric"]: row["value"] for row in rows}
    assert (scores["IDF1"], scores["F1 dead"], scores["raw F1 dead"]) == (1, 1, 2 * 11 / (12 + 16))
    assert command("evaluate a").exit_code == 2

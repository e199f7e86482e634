import json
from dataclasses import replace

import pytest
from sctrack_cli.main import app
from typer.testing import CliRunner

from graphstore.statistics import compute
from sctrack import DataError
from sctrack.info import Info
from tests.squares import Lanes

one_store = pytest.mark.parametrize("location", ["folder"], indirect=True)
LANES = Lanes(*["a b"] * 4)  # a has the even ids, and b the odd
STRAIGHT = {"a0 a1 a2 a3", "b0 b1 b2 b3"}


@pytest.fixture
def sctrack(store, location):
    for name in ("one", "other"):
        store.save(LANES.experiment(*STRAIGHT, name=name))
    return lambda *words: CliRunner().invoke(app, [*words, "--store", location], catch_exceptions=False)


@one_store
@pytest.mark.parametrize(
    ("options", "tracks"),
    [
        ("--link 2 5", {"a0 a1 b2 b3", "a2 a3", "b0 b1"}),
        ("--unlink 2 4", {"a0 a1", "a2 a3", "b0 b1 b2 b3"}),
        ("--accept 0 2", STRAIGHT),
        ("--division 2 4 5", {"a0 a1", "a1: a2 a3", "a1: b2 b3", "b0 b1"}),
        ("--death 0", {"a0", "a1 a2 a3", "b0 b1 b2 b3"}),
        ("--reject 2,7", {"a0 F1 a2 a3", "b0 b1 b2"}),
        ("--set-class M --where 0", STRAIGHT),
    ],
)
def test_each_kind_is_stored_listed_and_undone(sctrack, store, options, tracks):
    assert "added: " in sctrack("edit", "one", *options.split()).stderr
    assert LANES.tracks(store.load("one").graph) == tracks
    (listed,) = json.loads(sctrack("edit", "one", "--format", "json").stdout)
    assert listed["entry"] == store.load("one").corrections[0]["id"]
    assert "dropped: " in sctrack("edit", "one", "--undo").stderr
    assert LANES.tracks(store.load("one").graph) == STRAIGHT


def test_a_query_touches_only_this_experiment(sctrack, store):
    untouched = store.entry("other")
    cypher = "MATCH (d:Detection) WHERE d.id = CASE d.experiment WHEN 'one' THEN 2 ELSE 3 END RETURN d"
    trial = sctrack("edit", "one", "--reject", cypher, "--dry-run", "--format", "json")
    assert [row["id"] for row in json.loads(trial.stdout)] == [2]
    assert not store.load("one").corrections

    sctrack("edit", "one", "--reject", cypher)
    assert LANES.tracks(store.load("one").graph) == {"a0 F1 a2 a3", "b0 b1 b2 b3"}
    sctrack("edit", "one", "--set-class", "S", "--where", "MATCH (d:Detection {frame: 1}) RETURN collect(d)")
    assert store.load("one").tables.detections().filter(**{"class": "S"})["id"].to_list() == [2, 3, 8]
    sctrack("edit", "one", "--keep", "MATCH (d:Detection {experiment: $experiment}) WHERE d.rejected RETURN d")
    assert LANES.tracks(store.load("one").graph) == STRAIGHT

    assert (
        "none of its" in sctrack("edit", "one", "--reject", "MATCH (d:Detection {experiment: 'other'}) RETURN d").stderr
    )
    for returned in ("d.id", "d.id AS id", "t"):
        with pytest.raises(DataError, match="must return Detection nodes"):
            sctrack("edit", "one", "--reject", f"MATCH (t:Track)-[:HAS_DETECTION]->(d) RETURN {returned}")
    assert len(store.load("one").corrections) == 3
    assert store.entry("other") == untouched


def test_corrections_survive_tracking_and_reach_exports_and_statistics(sctrack, store, tmp_path):
    sctrack("edit", "one", "--division", "2", "4", "5")
    for method in ("paper", "default"):
        sctrack("track", "one", "--method", method)
        assert store.load("one").graph.parent[[4, 5]].tolist() == [2, 2]
    assert compute(store, "summary")["divisions"].to_list() == [1, 0]
    sctrack("export", "one", "--format", "ctc", "--out", str(tmp_path / "ctc"))
    lines = next((tmp_path / "ctc").glob("*track.txt")).read_text().splitlines()
    assert sum(line.split()[3] != "0" for line in lines) == 2


@one_store
def test_replacing_is_refused_until_the_corrections_are_cleared(sctrack, store):
    sctrack("edit", "one", "--death", "0")
    sctrack("edit", "one", "--death", "1")
    sctrack("edit", "one", "--drop", store.load("one").corrections[0]["id"])
    assert [entry["cells"] for entry in store.load("one").corrections] == [[1]]
    with pytest.raises(DataError, match="--clear-corrections"):
        sctrack("ingest", "masks.tif", "--name", "one", "--replace")
    sctrack("edit", "one", "--clear-corrections")
    store.save(LANES.experiment(name="one"), replace=True)


def test_set_changes_what_is_said_and_keeps_the_rest(sctrack, store):
    sctrack("edit", "one", "--unlink", "2", "4")
    settings = ["name=well 1", "condition=drug", "dose=1=2", "plate=A", "minutes-per-frame=5", "microns_per_pixel=0.5"]
    sctrack("edit", "one", *(word for setting in settings for word in ("--set", setting)))
    info = Info("well 1", "drug", {"dose": "1=2", "plate": "A"}, 5, 0.5)
    assert (sorted(store.entries()), store.entry("well 1").info) == (["other", "well 1"], info)
    minutes = store.rows("MATCH (t:Track {experiment: 'well 1'}) RETURN t.minutes AS m ORDER BY m")[1]
    assert minutes == [[10], [10], [20]]
    sctrack("edit", "well 1", "--set", "condition=", "--set", "dose=", "--set", "minutes_per_frame=")
    assert store.entry("well 1").info == replace(info, condition=None, tags={"plate": "A"}, minutes_per_frame=None)


@one_store
def test_bad_edits_change_nothing(sctrack, store):
    before = store.entries()
    for options, message in {
        "--link 4 2": "forward in time",
        "--reject 0,99": "no detection 99",
        "--undo": "no corrections",
        "--set name=other": "exists already",
        "--set name=other --dry-run": "exists already",
        "--set frames=3": "cannot be named",
        "--set minutes_per_frame=soon": "must be a number",
        "--set microns_per_pixel=-1": "must be a number",
        "--set plate=": "no tag",
    }.items():
        with pytest.raises(DataError, match=message):
            sctrack("edit", "one", *options.split())
    for options in ("--set-class M", "--where 1", "--undo --death 1", "--set name", "--link 1"):
        assert sctrack("edit", "one", *options.split()).exit_code == 2
    assert store.entries() == before

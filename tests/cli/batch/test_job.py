import os
import shutil
from concurrent.futures import ThreadPoolExecutor

import pytest
import tifffile
from sctrack_cli.batch.job import Job
from sctrack_cli.steps import Reading, Tracking

import sctrack
from graphstore import open_store
from tests.cli.batch.screens import revisions, write_movie


@pytest.fixture
def location(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_movie("a.tif", seed=0)
    return str(tmp_path / "store")


@pytest.fixture
def run(location):
    def run(segmentation="a.tif", tracking=None, replace=False, **reading):
        return Job(Reading(segmentation, "a", **reading), tracking or Tracking(), location, replace).run()

    return run


def test_untouched_files_are_not_read_again(run, location, monkeypatch):
    assert run().status == "stored"
    before = revisions(location)
    monkeypatch.delattr(Reading, "read")
    assert run().status == run(replace=True).status == "done before"
    assert revisions(location) == before


def test_a_moved_movie_is_known_by_its_content(run):
    shutil.copy("a.tif", "raw.tif")
    run(image="raw.tif")
    shutil.move("a.tif", "moved.tif")
    assert run("moved.tif", image="raw.tif").status == "done before"
    assert "a different movie" in run("moved.tif").reason


def test_a_different_movie_is_never_taken_for_done(run, location, store):
    masks = tifffile.imread("a.tif")
    run()
    before, facts = revisions(location), os.stat("a.tif")  # noqa: PTH116
    tifffile.imwrite("a.tif", masks[::-1], metadata={"axes": "TYX"})
    os.utime("a.tif", ns=(facts.st_atime_ns, facts.st_mtime_ns))  # the same name, size and date
    assert "a different movie" in run().reason and revisions(location) == before
    assert run(replace=True).status == "stored"
    assert store.load("a").movie.detections.area[0] == (masks[-1] == masks[-1][masks[-1] > 0].min()).sum()


def test_corrections_are_never_replaced(run, store):
    run()
    store.update("a", lambda experiment: experiment.reject([0]))
    write_movie("a.tif", seed=1)
    assert "would lose its corrections" in run(replace=True).reason
    assert len(store.load("a").corrections) == 1


def test_a_movie_that_was_only_ingested_is_tracked(run, store):
    store.save(sctrack.ingest("a.tif", "a"))
    assert run().status == "updated" and store.entry("a").method == "default"


def test_a_changed_row_changes_only_what_it_states(run, store):
    run(condition="drug", minutes_per_frame=5, tag=["well=A1"])
    parts = store.entry("a").parts
    outcome = run(condition="control", tag=["plate=2"])
    assert (outcome.status, outcome.notices[0]) == ("updated", "condition is now 'control', and was 'drug'")
    info = store.entry("a").info
    assert (info.condition, info.minutes_per_frame, info.tags) == ("control", 5, {"well": "A1", "plate": "2"})
    assert store.entry("a").parts == parts


def test_only_other_tracking_options_track_again(run, store):
    run()
    asked = [Tracking("paper"), Tracking("paper", keep_outlines=True), Tracking(), Tracking(dead_class="dead")]
    assert [run(tracking=tracking).status for tracking in asked] == ["updated", "done before", "done before", "updated"]
    assert store.load("a").result.settings == {"method": "paper", "dead_class": "dead"}


def test_imported_links_are_kept(run, store):
    sctrack.export(sctrack.track("a.tif"), "ctc", "tracked")
    assert run("tracked").status == "stored" and store.entry("a").method == "imported"
    shutil.move("tracked", "moved")
    assert run("moved").status == "done before"


def test_workers_racing_on_one_movie_store_it_once(location):
    job = Job(Reading("a.tif"), Tracking(), location, replace=False)
    with ThreadPoolExecutor(3) as pool:
        statuses = sorted(outcome.status for outcome in pool.map(Job.run, [job] * 3))
    assert statuses == ["done before", "done before", "stored"]
    with open_store(location) as store:
        assert list(store.entries()) == ["a"]

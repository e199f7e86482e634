import signal

import psutil
import pytest
import tifffile

from tests.cli.batch.screens import (
    Trap,
    contents,
    finish,
    revisions,
    run_batch,
    start_batch,
    wait_for,
    write_movie,
    write_screen,
)


def workers_of(batch):
    return [child for child in psutil.Process(batch.pid).children() if "spawn_main" in " ".join(child.cmdline())]


def test_two_jobs_give_the_same_store_as_one(tmp_path, location):
    sheet = write_screen(tmp_path, 5)
    assert run_batch(sheet, tmp_path / "one", "--jobs", "1")[0] == run_batch(sheet, location, "--jobs", "2")[0] == 0
    stored = contents(location)
    assert stored == contents(tmp_path / "one")
    assert [(info.name, info.condition, info.tags) for info, *_ in stored.values()] == [
        (f"w{i}", f"c{i % 2}", {"well": f"A{i}"}) for i in range(5)
    ]


def test_bad_movies_are_listed_last_and_done_by_a_second_run(tmp_path):
    sheet, store = write_screen(tmp_path, 4), tmp_path / "store"
    (tmp_path / "w0.tif").write_text("not a picture")
    (tmp_path / "w2.tif").unlink()
    tifffile.imwrite(tmp_path / "w3.tif", (tifffile.imread(tmp_path / "w3.tif") > 0).astype("uint8"))
    status, said = run_batch(sheet, store, "--jobs", "2")
    *_, tally, first, second = said.splitlines()
    assert (status, tally) == (1, "2 stored, 2 failed") and "Traceback" not in said
    assert first.startswith("error: w0: ") and second.startswith("error: w2: ") and "no such file" in second
    assert said.count("the mask is binary") == 1
    before = revisions(store)
    for seed in (0, 2):
        write_movie(tmp_path / f"w{seed}.tif", seed)
    status, said = run_batch(sheet, store)
    assert (status, said.splitlines()[-1]) == (0, "2 stored, 2 done before")
    assert revisions(store).items() > before.items()


def test_a_fault_in_the_last_row_stops_the_first_movie(tmp_path):
    sheet = write_screen(tmp_path, 1)
    sheet.write_text(sheet.read_text() + ",c1,A1,\n")
    assert run_batch(sheet, tmp_path / "store") == (1, f"error: {sheet}, line 3: there is no segmentation\n")
    assert not (tmp_path / "store").exists()


def test_a_dead_worker_costs_one_movie(tmp_path):
    sheet, store = write_screen(tmp_path, 3), tmp_path / "store"
    trap = Trap(sheet, 1)
    batch = start_batch(sheet, store)
    with trap.holding_a_worker():
        [worker] = workers_of(batch)
        worker.kill()
        status, said = finish(batch)
    assert status == 1 and said.splitlines()[-1].startswith("error: w1: its worker died")
    assert list(revisions(store)) == ["w0", "w2"]


def test_an_interrupted_batch_leaves_no_worker(tmp_path):
    sheet, store = write_screen(tmp_path, 2), tmp_path / "store"
    trap = Trap(sheet, 1)
    batch = start_batch(sheet, store)
    with trap.holding_a_worker():
        [worker] = workers_of(batch)
        for process in (worker, batch):
            process.send_signal(signal.SIGINT)
        status, said = finish(batch)
        wait_for(lambda: not worker.is_running())
    assert status and "Traceback" not in said and list(revisions(store)) == ["w0"]


@pytest.mark.parametrize("options", [["--jobs", "0"], ["--jobs", "2", "--scheduler", "inproc://none"]])
def test_bad_usage(tmp_path, options):
    assert run_batch(tmp_path / "sheet.csv", tmp_path / "store", *options)[0] == 2

"""The folder store's index, and the processes that answer from it."""

import os
import shutil
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import pytest
from filelock import FileLock

from graphstore import open_store
from graphstore.embedded.index import Index
from graphstore.embedded.reach import ALL, Reach
from graphstore.embedded.scope import experiments_named
from graphstore.statistics import STATISTICS
from sctrack.errors import DataError
from sctrack.progress import display
from sctrack.rewrites.corrections import new_entry
from tests.graphstore.queries.cultures import tiny

KEPT = "MATCH (d:Detection) WHERE NOT d.rejected RETURN d.experiment AS name, count(*) ORDER BY name"
SLOW = (
    "MATCH (d:Detection) RETURN sum(reduce(a = 0.0, i IN range(1, 99999) | reduce(b = a, j IN range(1, 9999) | b + j)))"
)
CELLS = int(tiny("a").graph.kept.sum())


@pytest.fixture
def folder(tmp_path):
    with open_store(tmp_path / "store") as store:
        for name in "abc":
            store.save(tiny(name))
        yield store


def kept(store):
    return dict(store.rows(KEPT)[1])


def indexed_by(store, cypher):
    """The experiments that a query has to index."""
    names = []
    token = display.set(lambda items, *_: names.extend(items) or [])
    try:
        store.rows(cypher)
    finally:
        display.reset(token)
    return names


def reject_one(store, name):
    store.update(name, lambda e: e.corrected(new_entry(e.graph, "reject", [int(e.graph.kept.argmax())])))


def test_only_what_changed_is_indexed_again(folder):
    assert indexed_by(folder, KEPT) == ["a", "b", "c"]
    reject_one(folder, "b")
    folder.close()
    assert indexed_by(folder, KEPT) == ["b"]
    folder.close()
    assert indexed_by(folder, KEPT) == []
    assert kept(folder) == {"a": CELLS, "b": CELLS - 1, "c": CELLS}
    by_id = "MATCH (d:Detection {id: 0}) RETURN d.experiment AS name ORDER BY name"
    assert folder.rows(by_id)[1] == [["a"], ["b"], ["c"]]
    assert indexed_by(folder, "MATCH (d:Detection {experiment: 'c'}) RETURN d") == ["c"]


def test_the_index_follows_renaming_and_removing(folder):
    assert folder.rows("MATCH (t:Track {experiment: 'a'}) RETURN count(t) > 0")[1] == [[True]]
    of_a = set((folder.root / "index").iterdir())
    kept(folder)
    folder.update("a", lambda e: replace(e, info=replace(e.info, name="z", tags={"experiment": "b"})))
    folder.remove("b")
    assert kept(folder) == {"c": CELLS, "z": CELLS}
    assert folder.rows("MATCH (e:Experiment) RETURN e.name ORDER BY e.name")[1] == [["c"], ["z"]]
    assert not any(path.exists() for path in of_a)


@pytest.mark.parametrize(
    "spoil",
    [lambda data: b"", lambda data: data[: len(data) // 2], lambda data: data[:20_000] + bytes(len(data) - 20_000)],
    ids=["emptied", "cut short", "zeroed"],
)
def test_a_damaged_index_is_rebuilt(folder, spoil):
    before = kept(folder)
    for path in (folder.root / "index").glob("*.grafeo"):
        path.write_bytes(spoil(path.read_bytes()))
    assert kept(folder) == before
    folder.close()
    assert indexed_by(folder, KEPT) == ["a", "b", "c"]
    assert kept(folder) == before


@pytest.mark.parametrize("afterwards", ["free", "blocked"])
def test_the_index_may_be_deleted_even_while_it_is_made(folder, afterwards):
    def delete(_):
        shutil.rmtree(folder.root / "index", ignore_errors=True)
        if afterwards == "blocked":
            (folder.root / "index").touch()

    assert dict(Index(folder, delete).graph(None, ALL).rows(KEPT, {})[1]) == dict.fromkeys("abc", CELLS)
    reject_one(folder, "a")
    assert kept(folder)["a"] == CELLS - 1


def test_a_read_only_folder_answers(folder):
    """Permissions do not bind root, unless it gives up the capability to ignore them."""
    command = [sys.executable, "-m", "sctrack_cli", "query", KEPT, "--format", "csv", "--store", folder.root]
    if os.geteuid() == 0:
        if not shutil.which("setpriv"):
            pytest.skip("root needs setpriv to be refused a write")
        command = ["setpriv", "--bounding-set=-dac_override", "--inh-caps=-dac_override", *command]
    folder.root.chmod(0o555)
    done = subprocess.run(command, capture_output=True, text=True)
    folder.root.chmod(0o755)
    assert f"c,{CELLS}" in done.stdout, done.stderr
    assert not (folder.root / "index").exists()


def test_a_query_makes_no_store(tmp_path):
    with open_store(tmp_path / "none") as store:
        assert store.rows("MATCH (n) RETURN count(n)")[1] == [[0]]
    assert not (tmp_path / "none").exists()


def test_a_writer_may_replace_what_is_being_indexed(folder):
    changes = ["b"]

    def write(name):
        if changes:
            folder.save(tiny(changes.pop(), condition="new"), replace=True)

    graph = Index(open_store(folder.root), write).graph(None, ALL)
    assert graph.rows("MATCH (e:Experiment {condition: 'new'}) RETURN e.name", {})[1] == [["b"]]


def test_queries_do_not_wait_for_writers(folder):
    with FileLock(folder.root / "writer.lock"):
        assert len(kept(folder)) == 3


def test_a_slow_query_blocks_neither_queries_nor_writers(folder):
    kept(folder)
    worker = folder._pool._idle[0]._process
    with ThreadPoolExecutor(4) as threads:
        slow = threads.submit(folder.rows, SLOW, timeout=1000)
        try:
            while folder._pool._idle:
                time.sleep(0.01)
            answers = threads.map(lambda n: folder.rows("RETURN $n", {"n": n})[1], range(12))
            assert list(answers) == [[[n]] for n in range(12)]
            reject_one(folder, "a")
            assert kept(folder)["a"] == CELLS - 1 and not slow.done()
        finally:
            worker.kill()
    with pytest.raises(DataError, match="stopped unexpectedly"):
        slow.result()


def test_the_store_answers_after_a_query_was_stopped(folder):
    with pytest.raises(DataError, match="time limit"):
        folder.rows(SLOW, timeout=0.2)
    assert len(kept(folder)) == 3


def test_a_script_needs_no_main_guard_and_its_worker_ends_with_it(folder, tmp_path):
    script = tmp_path / "analysis.py"
    script.write_text(f"""
import graphstore, os, threading
print("started")
store = graphstore.open_store({folder.location!r})
store.rows({KEPT!r})
print(store._pool._idle[0]._process.pid, flush=True)
threading.Timer(0.3, os._exit, [0]).start()
store.rows({SLOW!r})
""")
    started, worker = subprocess.run([sys.executable, script], capture_output=True, text=True).stdout.split()
    assert started == "started"
    deadline = time.monotonic() + 30
    while subprocess.run(["ps", "-o", "stat=", "-p", worker], capture_output=True).stdout.strip()[:1] not in b"Z":
        assert time.monotonic() < deadline
        time.sleep(0.05)


@pytest.mark.parametrize("name", STATISTICS)
def test_a_statistic_needs_only_part_of_one_experiment(name):
    cypher, parameters = STATISTICS[name].cypher, {"experiment": "a", "measurement": "mean_1"}
    assert experiments_named(cypher, parameters) == ["a"]
    assert Reach.of(cypher, parameters) != ALL

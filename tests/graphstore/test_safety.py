"""What both stores promise when writers die or meet, and when what is stored is damaged."""

import json
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path

import pytest

from graphstore import open_store
from sctrack import DataError
from tests.graphstore.samples import (
    colony,
    command,
    contents,
    corrected,
    expected_graph,
    graph_in,
    relabelled,
    retracked,
    stored,
)


class Backstage:
    """Reaches behind a store, as a failing disk or a later sctrack would."""

    def __init__(self, location, server):
        self.root, self.server = Path(location), server

    def parts(self):
        if self.server:
            return {part for (part,) in self.server.run("MATCH (c:_SctrackChunk) RETURN c.part")}
        return {path.name for path in self.root.glob("parts/*")}

    def spoil(self, part, file, change):
        """A change that gives None deletes the file."""
        if self.server:
            match = f"MATCH (c:_SctrackChunk {{id: '{part}/{file}/0'}})"
            content = change(self.server.run(f"{match} RETURN c.bytes")[0][0])
            self.server.run(f"{match} {'DELETE c' if content is None else 'SET c.bytes = $bytes'}", bytes=content)
        else:
            path = self.root / "parts" / part / f"{file}.parquet"
            content = change(path.read_bytes())
            path.unlink() if content is None else path.write_bytes(content)

    def set_format(self, version):
        if self.server:
            self.server.run("MATCH (s:_SctrackStore) SET s.format = $version", version=version)
        else:
            path = self.root / "catalogue.json"
            path.write_text(json.dumps(json.loads(path.read_text()) | {"format": version}))

    def spoil_entry(self, old, new):
        if self.server:
            self.server.run("MATCH (e:_SctrackEntry) SET e.json = replace(e.json, $old, $new)", old=old, new=new)
        else:
            path = self.root / "catalogue.json"
            path.write_text(path.read_text().replace(old, new))


@pytest.fixture
def backstage(location, request):
    return Backstage(location, request.getfixturevalue("neo4j_server") if "://" in location else None)


def writer(location, code):
    """Another process, which starts on `code` when it is given a line."""
    script = (
        "import itertools, sys; from graphstore import open_store; from tests.graphstore.samples import *\n"
        f"with open_store(sys.argv[1]) as store:\n  print(flush=True); input()\n  {code}"
    )
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    return subprocess.Popen([sys.executable, "-c", script, location], cwd=Path(__file__).parents[2], **pipes)


def release(process):
    process.stdout.readline()
    process.stdin.write(b"\n")
    process.stdin.flush()


def test_a_killed_writer_leaves_the_old_experiment_or_the_new(store, backstage):
    store.save(colony(seed=0))
    versions = [colony(seed=0), colony(seed=1)]
    loop = "for new in itertools.cycle([colony(seed=1), colony()]): store.save(new, replace=True); print(flush=True)"
    for share in (0.1, 0.3, 0.5, 0.7, 0.9):
        with writer(store.location, loop) as process:
            release(process)
            process.stdout.readline()
            started = time.monotonic()
            process.stdout.readline()
            time.sleep(share * (time.monotonic() - started))
            assert process.poll() is None
            process.kill()
        graph = graph_in(store)
        assert graph in map(expected_graph, versions)
        assert stored(store.location) in map(contents, versions)
    store.save(colony("b"))
    assert backstage.parts() == {part for entry in store.entries().values() for part in entry.parts.values()}


def test_writers_in_several_processes_lose_nothing(store):
    code = """for i in range(4):
        store.save(colony(f'{0}{{i}}', i))
        while 'shared' not in store.entries(): pass
        store.update('shared', lambda old: relabelled(old, tags=old.info.tags | {{f'{0}{{i}}': 'x'}}))"""
    processes = [writer(store.location, code.format(letter)) for letter in "xyz"]
    for process in processes:
        release(process)
    store.save(colony("shared"))
    for process in processes:
        process.communicate()
        assert process.returncode == 0
    names = [f"{letter}{i}" for letter in "xyz" for i in range(4)]
    shared = relabelled(colony("shared"), tags={"well": "B2"} | dict.fromkeys(names, "x"))
    assert graph_in(store) == expected_graph(shared, *(colony(name, int(name[1])) for name in names))


def test_of_two_saves_under_one_name_one_wins_whole(store):
    with ThreadPoolExecutor(4) as threads:
        saves = [threads.submit(store.save, colony(seed=seed)) for seed in range(4)]
    [winner] = [seed for seed, save in enumerate(saves) if save.exception() is None]
    assert sum("exists already" in str(save.exception()) for save in saves) == 3
    assert stored(store.location) == contents(colony(seed=winner))
    assert graph_in(store) == expected_graph(colony(seed=winner))


def while_changing(store, change, act):
    """Do `act` while another client makes `change` again and again. Gives its result and the number of changes."""
    done = threading.Event()

    def keep_changing():
        with open_store(store.location) as other:
            count = 0
            while not done.is_set():
                change(other, count := count + 1)
            return count

    with ThreadPoolExecutor(1) as thread:
        changes = thread.submit(keep_changing)
        try:
            result = act()
        finally:
            done.set()
    return result, changes.result()


def test_readers_never_see_half_a_change(store):
    first = colony(seed=0)
    versions, made = [first, retracked(first, 1), colony(seed=2)], []
    store.save(first)

    def change(other, count):
        other.update("a", lambda old: retracked(old, 1) if count % 3 == 1 else versions[count % 3])
        made.append(count)

    def read():
        seen, deadline = [], time.monotonic() + 120
        while (len(seen) < 6 or len(made) < 3) and time.monotonic() < deadline:
            seen.append((graph_in(store), contents(store.load("a").result.parent)))
        return seen

    seen, changes = while_changing(store, change, read)
    assert changes > 2
    for graph, parent in seen:
        assert graph in map(expected_graph, versions)
        assert parent in [contents(version.result.parent) for version in versions]


def test_quick_changes_cannot_starve_a_slow_one(store):
    store.save(colony())
    tries = []

    def tag(other, count):
        other.update("a", lambda old: relabelled(old, tags={"count": str(int(old.info.tags.get("count", 0)) + 1)}))

    def slow(old):
        tries.append(time.sleep(0.5))
        assert len(tries) < 8
        return retracked(old, 5)

    _, changes = while_changing(store, tag, lambda: store.update("a", slow))
    assert store.load("a").result.settings["seed"] == 5
    assert store.entry("a").info.tags == {"count": str(changes)}


def test_the_turn_of_a_killed_writer_runs_out(store):
    store.save(colony())
    entry = store.entry("a")
    assert store._commit(entry, replace(entry, turn=0.2), {}, store.load("a"))
    store.update("a", corrected)
    assert store.entry("a").turn == 0
    assert store.entry("a").counts["corrections"] == 1


def flip(content):
    middle = len(content) // 3
    return content[:middle] + bytes([content[middle] ^ 1]) + content[middle + 1 :]


@pytest.mark.parametrize(
    "damage", [flip, lambda old: old[:-9], lambda _: b"", lambda _: None], ids=["flipped", "cut", "empty", "gone"]
)
def test_a_damaged_file_is_named_and_can_be_replaced(store, backstage, damage):
    store.save(colony("a"))
    store.save(colony("b"))
    parts = store.entry("a").parts
    for part, file in [("previews", "1"), ("result", "links"), ("input", "runs")]:
        backstage.spoil(parts[part], file, damage)
        with pytest.raises(DataError, match=f"{parts[part]}/{file}"):
            stored(store.location)
    assert stored(store.location, "b") == contents(colony("b"))
    store.save(colony("a"), replace=True)
    assert stored(store.location) == contents(colony("a"))


@pytest.mark.parametrize(
    ("old", "new"), [('"frames"', '"frames'), ('"input"', '"inpvt"'), ('"input": "', '"input": "../')]
)
def test_a_damaged_entry_is_said_in_one_line(store, backstage, old, new):
    store.save(colony())
    backstage.spoil_entry(old, new)
    with pytest.raises(DataError, match="is damaged"):
        store.load("a")


def test_a_newer_format_is_neither_read_nor_written(store, backstage):
    store.save(colony())
    backstage.set_format(2)
    for act in (lambda: store.save(colony("b")), lambda: store.remove("a"), lambda: graph_in(store)):
        with pytest.raises(DataError, match="format 2, which needs a newer sctrack"):
            act()
    done = command("list", "--store", store.location)
    assert (done.returncode, done.stderr.count("\n")) == (1, 1)
    backstage.set_format(1)
    assert graph_in(store) == expected_graph(colony())

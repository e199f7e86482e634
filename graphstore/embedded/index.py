"""The index: the engine's files, made from the store's record when a query needs them.

There is a file for each experiment, one for the whole store and one for the latest choice of several, for each reach
of query. A file notes the revisions that it holds, so only experiments that changed are indexed again.
Writers never touch these files, and any of them may be deleted at any time.
"""

from __future__ import annotations

import hashlib
import shutil
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path

from graphstore.embedded.engine import VERSION, EngineError, Graph
from graphstore.embedded.reach import ALL, Reach
from graphstore.entry import Entry
from graphstore.folder import FolderStore
from graphstore.schema import GraphRows
from graphstore.store import new_id

LAYOUT = f"3-{VERSION}"  # count up whenever the same record would give another graph
OPEN_WITH_DETECTIONS = 6


class Index:
    def __init__(self, store: FolderStore, on_indexing: Callable[[str], None]) -> None:
        self.store, self._on_indexing = store, on_indexing
        self._folder = store.root / "index"
        self._open: dict[str, Graph] = {}  # by file name, the latest used last

    def graph(self, experiments: Sequence[str] | None, reach: Reach) -> Graph:
        """The current graph of these experiments, or of all."""
        while True:
            entries = self.store.entries()
            try:
                return self._graph(entries, experiments, reach)
            except Exception:
                if self.store.entries() == entries:  # else a writer removed an experiment that was yet to be read
                    raise

    def _graph(self, entries: dict[str, Entry], experiments: Sequence[str] | None, reach: Reach) -> Graph:
        wanted = {name: entry for name, entry in entries.items() if experiments is None or name in experiments}
        if not wanted:
            return Graph.in_memory()
        scope = _digest(*wanted) if len(wanted) == 1 else "store" if len(wanted) == len(entries) else "several"
        if reach.depth == "some" and len(wanted) > 1:
            reach = ALL  # better one slow start than another for each property that is asked about
        name = f"{scope}.{reach.depth}" + f"-{_digest(repr(reach.extras))}" * bool(reach.extras)
        graph = self._open.pop(name, None)
        if graph is None or graph.contents != _revisions(wanted):
            graph = None  # frees its memory before the next is loaded
            try:
                graph = self._from_file(self._folder / f"{name}.grafeo", wanted, reach, entries)
            except (OSError, EngineError):  # the folder is read-only or full, or the index was deleted meanwhile
                graph = self._follow(Graph.in_memory(), wanted, reach)
        self._open[name] = graph
        for old in [name for name in self._open if not name.endswith("tracks")][:-OPEN_WITH_DETECTIONS]:
            del self._open[old]
        return graph

    def _from_file(self, path: Path, wanted: dict[str, Entry], reach: Reach, entries: dict[str, Entry]) -> Graph:
        from filelock import FileLock

        seen = _identity(path)
        graph, held = _read(path)
        if graph and held == _revisions(wanted):
            return graph
        self._folder.mkdir(exist_ok=True)
        with FileLock(path.with_suffix(".lock")):
            if _identity(path) != seen:  # another query has just made it
                graph, held = _read(path)
                if graph and held == _revisions(wanted):
                    return graph
            # An open file cannot be written to, so changes go into a draft that then takes its place.
            drafts = path.with_suffix(".draft")
            shutil.rmtree(drafts, ignore_errors=True)
            drafts.mkdir()
            graph, draft = None, drafts / new_id()  # not shared, even if the lock's file is deleted
            if held.items() & _revisions(wanted).items():
                shutil.copyfile(path, draft)
                self._follow(Graph.for_writing(draft), wanted, reach).close()
            else:
                graph = self._follow(Graph.in_memory(), wanted, reach)
                graph.save(draft)
            draft.replace(path)
            shutil.rmtree(drafts, ignore_errors=True)
            self._sweep(entries)
            return graph or Graph.for_reading(path)

    def _follow(self, graph: Graph, wanted: dict[str, Entry], reach: Reach) -> Graph:
        held, revisions = graph.contents, _revisions(wanted)
        for name, _ in held.items() - revisions.items():
            graph.remove(name)
        for name, _ in sorted(revisions.items() - held.items()):
            self._on_indexing(name)
            entry, experiment = self.store._load(name, wanted[name])  # a later entry, if a writer got in first
            graph.add(entry, reach.cut(GraphRows.of(experiment)))
            revisions |= _revisions({name: entry})
        graph.contents = revisions
        return graph

    def _sweep(self, entries: dict[str, Entry]) -> None:
        """Delete the files of experiments that are gone."""
        scopes = {"store", "several", *map(_digest, entries)}
        for path in self._folder.iterdir():
            if path.name.partition(".")[0] not in scopes:
                shutil.rmtree(path, ignore_errors=True)
                with suppress(OSError):
                    path.unlink()


def _digest(name: str) -> str:
    return hashlib.sha256(name.encode()).hexdigest()[:16]


def _revisions(entries: dict[str, Entry]) -> dict[str, str]:
    return {name: f"{entry.revision}/{LAYOUT}" for name, entry in entries.items()}


def _identity(path: Path) -> tuple[int, int] | None:
    with suppress(FileNotFoundError):
        status = path.stat()
        return status.st_ino, status.st_mtime_ns
    return None


def _read(path: Path) -> tuple[Graph | None, dict[str, str]]:
    """A file's graph and its contents. A missing or damaged file has neither."""
    try:
        graph = Graph.for_reading(path)
        return graph, graph.contents
    except EngineError:
        return None, {}

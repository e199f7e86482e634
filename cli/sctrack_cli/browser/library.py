"""The store, and the experiments that pages are looking at."""

import threading
from collections import OrderedDict
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Annotated

from fastapi import Depends, Request

from graphstore import Entry, Store
from sctrack.experiment import Experiment

DETECTIONS_KEPT = 1_500_000  # in memory, over all the experiments looked at lately


@dataclass(frozen=True)
class Snapshot:
    entry: Entry
    experiment: Experiment


class Library:
    """Holds no lock on the store, so other commands carry on, and their changes show as new revisions."""

    def __init__(self, store: Store, query_timeout: float) -> None:
        self.store, self.query_timeout = store, query_timeout
        self._snapshots: OrderedDict[str, Snapshot] = OrderedDict()
        self._keeping, self._writing = threading.Lock(), threading.Lock()

    def snapshot(self, name: str, revision: str | None = None) -> Snapshot:
        """The current experiment; or the revision that a page is showing, if that is at hand."""
        kept = self._snapshots.get(name)
        if kept and kept.entry.revision == revision:
            return kept
        entry = self.store.entry(name)
        while not kept or kept.entry.revision != entry.revision:
            kept = Snapshot(entry, self.store.load(name))
            entry = self.store.entry(name)  # if it changed meanwhile, the two may not belong together
        with self._keeping:
            self._snapshots[name] = kept
            self._snapshots.move_to_end(name)
            while len(self._snapshots) > 1 and self._detections_kept() > DETECTIONS_KEPT:
                self._snapshots.popitem(last=False)
        return kept

    @contextmanager
    def reading_ahead(self) -> Iterator[None]:
        """Meanwhile, read as many experiments as are kept, so that a first click need not wait for the store."""
        done = threading.Event()

        def read() -> None:
            room = DETECTIONS_KEPT
            for name, entry in self.store.entries().items():
                if done.is_set() or (room := room - entry.counts["detections"]) < 0:
                    return
                self.snapshot(name)

        with ThreadPoolExecutor(1) as thread:
            thread.submit(read)  # a failure is left for the page that asks for that experiment
            try:
                yield
            finally:
                done.set()

    def update(self, name: str, change: Callable[[Experiment], Experiment]) -> None:
        with self._writing:  # the store would redo the loser's work; waiting is cheaper
            self.store.update(name, change)

    def _detections_kept(self) -> int:
        return sum(snapshot.entry.counts["detections"] for snapshot in self._snapshots.values())


async def _library(request: Request) -> Library:
    return request.app.state.library


TheLibrary = Annotated[Library, Depends(_library)]


def _snapshot(library: TheLibrary, name: str, revision: str | None = None) -> Snapshot:
    return library.snapshot(name, revision)


Shown = Annotated[Snapshot, Depends(_snapshot)]

"""A change is three steps: upload its parts, switch the entry, and bring the nodes up to date.

The switch is the change. Before it nothing shows, and after it any client can finish the rest.
"""

from __future__ import annotations

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import nullcontext, suppress
from contextvars import copy_context
from functools import partial
from typing import TYPE_CHECKING, Any

from graphstore.entry import Entry
from graphstore.neo4j import catalogue, chunks, layout
from graphstore.neo4j.catalogue import State, owner_of, read_state
from graphstore.neo4j.connection import Connection
from graphstore.neo4j.progress import catch_up, try_to_catch_up
from graphstore.neo4j.query import TooSlow, answer
from graphstore.store import Rows, Store
from sctrack.errors import DataError

if TYPE_CHECKING:
    from graphstore.parts import Files
    from sctrack.experiment import Experiment

TRIES_BEFORE_HOLDING, QUERY_TRIES = 2, 6


class Neo4jStore(Store):
    def __init__(self, location: str) -> None:
        self._connection = Connection(location)
        super().__init__(location)
        self._background = ThreadPoolExecutor(1, "sctrack-neo4j")  # Python waits for it before it exits
        self._unshown: dict[str, tuple[Entry, Experiment]] = {}  # our changes that the nodes may lack, by owner

    def entries(self) -> dict[str, Entry]:
        entries = read_state(self._connection).entries.values()
        return {entry.info.name: entry for entry in sorted(entries, key=lambda entry: entry.info.name)}

    def close(self) -> None:
        """Waits until the nodes show every change that was made through this store."""
        try:
            self._background.shutdown()
            for entry, _ in list(self._unshown.values()):  # these failed in the background
                self._finish([owner_of(entry)], entry.info.name)
        finally:
            self._unshown.clear()
            self._connection.close()
            super().close()

    def _read(self, part: str, file: str) -> bytes:
        return chunks.download(self._connection, part, file)

    def _commit(
        self, old: Entry | None, new: Entry | None, files: dict[str, Files], experiment: Experiment | None
    ) -> bool:
        if read_state(self._connection).switches is None:
            layout.set_up(self._connection)
        if not self._upload_and_switch(old, new, files):
            chunks.sweep(self._connection)
            return False
        entries = [entry for entry in (old, new) if entry]
        owners = list(dict.fromkeys(map(owner_of, entries)))
        if new and experiment:
            self._unshown[owner_of(new)] = new, experiment
        finish = partial(self._finish, owners, entries[-1].info.name)
        if old and new and len(owners) == 1:  # an edit, which someone may be waiting on in the browser
            self._background.submit(copy_context().run, finish)
        else:
            try:
                finish()
            finally:
                self._unshown.pop(owners[-1], None)
        return True

    def _upload_and_switch(self, old: Entry | None, new: Entry | None, files: dict[str, Files]) -> bool:
        with self._connection.claim(list(files)):
            while True:
                with suppress(layout.Overtaken):
                    chunks.upload(self._connection, files)
                    return catalogue.switch(self._connection, old, new, partial(chunks.check_uploaded, files=files))

    def _finish(self, owners: list[str], name: str) -> None:
        """Bring our nodes up to date, then clear up after ourselves and after writers that were killed."""
        try:
            for owner in owners:
                unshown = self._unshown.get(owner)
                catch_up(self._connection, owner, self._experiment)
                if unshown and self._unshown.get(owner) is unshown:
                    self._unshown.pop(owner, None)
            chunks.sweep(self._connection)
        except DataError as error:
            raise DataError(f"{error}. The change to {name!r} is stored; the next query will show it") from error
        for owner in read_state(self._connection).behind():
            if owner not in self._connection.claimed():
                with suppress(DataError):  # another experiment's trouble is no reason to fail this change
                    try_to_catch_up(self._connection, owner, self._experiment)

    def _experiment(self, entry: Entry) -> Experiment:
        unshown = self._unshown.get(owner_of(entry))
        return unshown[1] if unshown and unshown[0].revision == entry.revision else self._decode(entry)

    def _query(
        self, cypher: str, parameters: dict[str, Any], timeout: float, experiments: Sequence[str] | None
    ) -> Rows:
        """An answer counts only if the nodes matched the record before it, and nothing was switched meanwhile."""
        for attempt in range(QUERY_TRIES):
            with catalogue.holding_switches(self._connection) if attempt >= TRIES_BEFORE_HOLDING else nullcontext():
                before = read_state(self._connection)
                for owner in before.behind(experiments):
                    catch_up(self._connection, owner, self._experiment)
                if self._switched_since(before, experiments):
                    continue
                try:
                    rows = answer(self._connection, cypher, parameters, timeout)
                    if not self._switched_since(before, experiments):
                        return rows
                except DataError as error:  # a query may also trip over a node that is being deleted
                    if isinstance(error, TooSlow) or not self._switched_since(before, experiments):
                        raise
        raise DataError(f"{self.location}: experiments kept changing while the query ran: try again later")

    def _switched_since(self, before: State, experiments: Sequence[str] | None) -> bool:
        return read_state(self._connection).version(experiments) != before.version(experiments)

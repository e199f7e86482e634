"""The entries. Changing one is the single step that makes a change happen."""

import json
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from typing import Any

from neo4j import Transaction

from graphstore.entry import FORMAT_VERSION, Entry, check_version
from graphstore.neo4j.connection import Connection
from graphstore.neo4j.layout import ENTRY, INTERNAL, PROGRESS, STORE
from graphstore.store import new_id
from sctrack.errors import DataError

POLL_SECONDS = 0.03
HOLD_SECONDS = 30

_READ = f"""
RETURN COLLECT {{ MATCH (s:{STORE}) RETURN [s.format, s.switches] }},
       COLLECT {{ MATCH (e:{ENTRY}) WHERE e.json IS NOT NULL RETURN e.json }},
       COLLECT {{ MATCH (p:{PROGRESS}) WHERE p.owner IS NOT NULL RETURN properties(p) }}
"""
_LOCK = f"""
MERGE (s:{STORE} {{id: 1}}) ON CREATE SET s:{INTERNAL}, s.format = $format, s.switches = 0
SET s.locked = true
RETURN s.format
"""


def owner_of(entry: Entry) -> str:
    """What an experiment's nodes belong to: its input, which outlasts a new name or new tracks."""
    return entry.parts["input"]


@dataclass(frozen=True)
class Progress:
    owner: str
    step: str  # new with every batch
    shown: str | None = None  # the revision that the nodes show, unless they are between two
    names: Sequence[str] = ()  # every name that some of the nodes may carry

    @classmethod
    def of(cls, properties: dict[str, Any]) -> "Progress":
        return cls(
            properties["owner"], properties.get("step", ""), properties.get("shown"), properties.get("names", ())
        )


@dataclass(frozen=True)
class State:
    switches: int | None  # how many there have been; None for a server that was never written to
    entries: dict[str, Entry]  # by owner
    progress: dict[str, Progress]

    def behind(self, names: Sequence[str] | None = None) -> list[str]:
        """The owners, under these names or any, whose nodes do not match the record. The removed come first."""
        return [
            owner
            for owner in [*sorted(self.progress.keys() - self.entries.keys()), *self.entries]
            if not self.is_current(owner) and (names is None or not self._names(owner).isdisjoint(names))
        ]

    def is_current(self, owner: str) -> bool:
        entry, progress = self.entries.get(owner), self.progress.get(owner)
        return entry.revision == progress.shown if entry and progress else not entry and not progress

    def version(self, names: Sequence[str] | None) -> object:
        """Differs between two states if one of these experiments, or any, was switched between them."""
        revisions = {e.revision for e in self.entries.values() if names is None or e.info.name in names}
        return revisions, self.switches if names is None else None

    def _names(self, owner: str) -> set[str]:
        entry, progress = self.entries.get(owner), self.progress.get(owner)
        return {*(progress.names if progress else []), *([entry.info.name] if entry else [])}


def read_state(connection: Connection) -> State:
    [[stores, entries, progress]] = connection.run(_READ)
    for version, _ in stores:
        check_version(version, connection.uri)
    return State(
        stores[0][1] if stores else None,
        {owner_of(entry): entry for entry in _parse(entries, connection)},
        {properties["owner"]: Progress.of(properties) for properties in progress},
    )


def lock(transaction: Transaction, connection: Connection) -> dict[str, Entry]:
    """Keep every other switch out until this transaction ends. Gives the entries by name."""
    check_version(transaction.run(_LOCK, format=FORMAT_VERSION).value()[0], connection.uri)
    entries = _parse(transaction.run(f"MATCH (e:{ENTRY}) RETURN e.json").value(), connection)
    return {entry.info.name: entry for entry in entries}


def switch(connection: Connection, old: Entry | None, new: Entry | None, check: Callable[[Transaction], None]) -> bool:
    """Put `new` in the place of `old`, unless another writer came first or `check` raises."""

    def attempt(transaction: Transaction) -> bool | None:
        entries = lock(transaction, connection)
        if (old and entries.pop(old.info.name, None) != old) or (new and new.info.name in entries):
            return False
        count = f"MATCH (s:{STORE}) WHERE coalesce(s.held_until, 0) < timestamp() SET s.switches = s.switches + 1"
        if not transaction.run(f"{count} RETURN 1").value():
            return None
        check(transaction)
        place = f"MATCH (e:{ENTRY} {{name: $old}})" if old else f"CREATE (e:{INTERNAL}:{ENTRY})"
        change = "SET e.name = $new, e.json = $json" if new else "DELETE e"
        text = new and json.dumps(new.to_json())
        transaction.run(f"{place} {change}", old=old and old.info.name, new=new and new.info.name, json=text).consume()
        return True

    while (switched := connection.transact(attempt)) is None:
        time.sleep(POLL_SECONDS)
    return switched


@contextmanager
def holding_switches(connection: Connection) -> Iterator[None]:
    """Make writers wait a while, for a query that they would otherwise overtake again and again."""
    holder = new_id()
    hold = f"MATCH (s:{STORE}) SET s.holder = $holder, s.held_until = timestamp() + $milliseconds"
    connection.run(hold, holder=holder, milliseconds=HOLD_SECONDS * 1000)
    try:
        yield
    finally:
        with suppress(DataError):  # it ends by itself
            connection.run(f"MATCH (s:{STORE} {{holder: $holder}}) REMOVE s.holder, s.held_until", holder=holder)


def _parse(texts: list[str], connection: Connection) -> list[Entry]:
    try:
        return [Entry.from_json(json.loads(text)) for text in texts]
    except (ValueError, KeyError, TypeError) as error:
        raise DataError(f"{connection.uri}: an experiment's entry is damaged: {error!r}") from error

"""What every store does, on top of the few things that each kind must provide."""

from __future__ import annotations

import os
import re
import time
from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace as replaced
from typing import TYPE_CHECKING, Any, Self

from graphstore.entry import Entry
from sctrack.errors import DataError

if TYPE_CHECKING:
    import polars as pl

    from graphstore.parts import Files
    from sctrack.experiment import Experiment

type Rows = tuple[list[str], list[list[Any]]]

DEFAULT_LOCATION = "lineages.sctrack"
TRIES_BEFORE_TURN = 2


class PartGone(DataError):
    """A part is not in the store, as when another writer has just replaced it."""


class Store(ABC):
    def __init__(self, location: str) -> None:
        self.location = location
        self._last: tuple[Entry, Experiment] | None = None  # parts never change, so these need no second read

    @abstractmethod
    def entries(self) -> dict[str, Entry]:
        """Every experiment's entry by name, as of one moment."""

    @abstractmethod
    def _read(self, part: str, file: str) -> bytes:
        """One file of the part with this id. Raises PartGone."""

    @abstractmethod
    def _commit(
        self, old: Entry | None, new: Entry | None, files: dict[str, Files], experiment: Experiment | None
    ) -> bool:
        """Put `new` in the place of `old`, all or nothing, with the files of its new parts by id.

        False, with nothing changed, if `old` is no longer current or another experiment has the new name.
        """

    @abstractmethod
    def _query(
        self, cypher: str, parameters: dict[str, Any], timeout: float, experiments: Sequence[str] | None
    ) -> Rows:
        """Answer a query that has passed the guard."""

    def close(self) -> None:
        self._last = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def entry(self, name: str) -> Entry:
        if found := self.entries().get(name):
            return found
        raise DataError(f"{self.location}: there is no experiment named {name!r}")

    def load(self, name: str) -> Experiment:
        return self._load(name, self.entry(name))[1]

    def check_free(self, name: str, *, replace: bool = False) -> Entry | None:
        """Raise if `save` would refuse this name; else give the entry that it would replace."""
        old = self.entries().get(name)
        if old and not replace:
            raise DataError(f"{self.location}: {name!r} exists already: choose another name, or pass --replace")
        if old and "corrections" in old.parts:
            raise DataError(
                f"{self.location}: replacing {name!r} would lose its corrections: "
                "choose another name, or first run `sctrack edit NAME --clear-corrections`"
            )
        return old

    def save(self, experiment: Experiment, *, replace: bool = False) -> None:
        """Add an experiment, or with `replace` put it in the place of one that has no corrections."""
        old = self.check_free(experiment.info.name, replace=replace)
        new, files = _prepare(experiment, {})
        while not self._commit(old, new, files, experiment):
            old = self.check_free(experiment.info.name, replace=replace)

    def update(self, name: str, change: Callable[[Experiment], Experiment]) -> Experiment:
        """Store `change(experiment)`, which must return a new experiment and leave the given one as it is.

        If another writer gets in first, the change is made again on top of theirs. So that quick changes cannot
        overtake a slow one for ever, it then takes a turn, for which the others wait.
        """
        tries, seconds = 0, 0.0
        while True:
            old, before = self._load(name, self._after_turns(name))
            if tries >= TRIES_BEFORE_TURN:
                free, old = old, replaced(old, turn=2 * seconds + 1)
                if not self._commit(free, old, {}, before):
                    continue
            started = time.monotonic()
            try:
                after = change(before)
                if after.info.name != name and after.info.name in self.entries():
                    raise DataError(f"{self.location}: {after.info.name!r} exists already: choose another name")
                new, files = _prepare(after, _unchanged(old, before, after))
            except BaseException:
                if tries >= TRIES_BEFORE_TURN:
                    with suppress(DataError, OSError):  # the turn also runs out by itself
                        self._commit(old, replaced(old, turn=0), {}, before)
                raise
            if self._commit(old, new, files, after):
                self._last = new, after
                return after
            tries, seconds = tries + 1, time.monotonic() - started

    def remove(self, name: str) -> None:
        while not self._commit(self.entry(name), None, {}, None):
            pass

    def rows(
        self,
        cypher: str,
        parameters: dict[str, Any] | None = None,
        *,
        timeout: float = 60,
        experiments: Sequence[str] | None = None,
    ) -> Rows:
        """Answer a Cypher query that only reads, as column names and rows of JSON values.

        `experiments` promises that the query needs no others, which spares a folder from indexing them.
        """
        from graphstore.guard import check_read_only

        check_read_only(cypher)
        return self._query(cypher, parameters or {}, timeout, experiments)

    def query(
        self,
        cypher: str,
        parameters: dict[str, Any] | None = None,
        *,
        timeout: float = 60,
        experiments: Sequence[str] | None = None,
    ) -> pl.DataFrame:
        """The answer of `rows` as a data frame. A node or a map is a struct."""
        from graphstore.frame import data_frame

        return data_frame(*self.rows(cypher, parameters, timeout=timeout, experiments=experiments))

    def _decode(self, entry: Entry) -> Experiment:
        """The experiment at this very revision. Raises PartGone if that has been replaced."""
        from graphstore.parts import decode

        known: dict[str, Any] = {}
        if last := self._last:
            if last[0].revision == entry.revision:
                return last[1]
            known = {last[0].parts["input"]: last[1].movie, last[0].parts.get("result", ""): last[1].result}
        return decode(entry, self._read, known)

    def _load(self, name: str, entry: Entry) -> tuple[Entry, Experiment]:
        """That entry, or a later one if it is replaced while it is being read, and its experiment."""
        while True:
            try:
                last = self._last = entry, self._decode(entry)
                return last
            except PartGone:
                missed, entry = entry, self.entry(name)
                if entry.revision == missed.revision:
                    raise

    def _after_turns(self, name: str) -> Entry:
        """The entry, once no writer has a turn or its time is up. Timed here, as computers' clocks differ."""
        entry, since = self.entry(name), time.monotonic()
        while time.monotonic() - since < entry.turn:
            time.sleep(0.05)
            if (now := self.entry(name)) != entry:
                entry, since = now, time.monotonic()
        return entry


def _unchanged(old: Entry, before: Experiment, after: Experiment) -> dict[str, str]:
    same = {
        "input": after.movie is before.movie,
        "previews": after.movie is before.movie,
        "result": after.result is before.result,
        "corrections": after.corrections == before.corrections,
    }
    return {part: part_id for part, part_id in old.parts.items() if same[part]}


def _prepare(experiment: Experiment, unchanged: dict[str, str]) -> tuple[Entry, dict[str, Files]]:
    from graphstore.parts import encode
    from graphstore.schema import NODES

    result, movie = experiment.result, experiment.movie
    for name in (movie if result is None else result).detections.measurements:
        if not name or "\0" in name or name in (*NODES["Detection"], "track", "parent", "lineage", "generation"):
            raise DataError(f"{experiment.info.name!r}: a measurement cannot be named {name!r}")
    if result is not None:
        if result.movie is not movie:
            raise DataError(f"the tracks of {experiment.info.name!r} were made from another movie")
        experiment.graph.check()
    parts, files = dict(unchanged), {}
    for part in ("input", "previews", "result", "corrections"):
        if part not in parts and (encoded := encode(experiment, part)):
            parts[part] = new_id()
            files[parts[part]] = encoded
    method = None if result is None else result.settings.get("method")
    entry = Entry(
        experiment.info, movie.frames, movie.width, movie.height, method, experiment.counts(), parts, new_id()
    )
    return Entry.from_json(entry.to_json()), files  # as it will be read back


def new_id() -> str:
    return os.urandom(16).hex()


def open_store(location: str | os.PathLike[str] | None = None) -> Store:
    """A folder, or a bolt:// or neo4j:// server. By default, SCTRACK_STORE or else ./lineages.sctrack."""
    location = os.fspath(location or os.environ.get("SCTRACK_STORE") or DEFAULT_LOCATION)
    if re.search(r"://|^(bolt|neo4j)(\+\w+)?:", location, re.I):  # a mistyped URI must not become a folder
        from graphstore.neo4j import Neo4jStore

        return Neo4jStore(location)
    from graphstore.folder import FolderStore

    return FolderStore(location)

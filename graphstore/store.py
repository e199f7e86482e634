"""What every store does, on top of the few things that each kind must provide."""

from __future__ import annotations

import os
from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any, Self

from graphstore.entry import Entry
from sctrack.errors import DataError

if TYPE_CHECKING:
    import polars as pl

    from graphstore.parts import Files
    from sctrack.experiment import Experiment

type Rows = tuple[list[str], list[list[Any]]]

DEFAULT_LOCATION = "lineages.sctrack"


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

    def _query(
        self, cypher: str, parameters: dict[str, Any], timeout: float, experiments: Sequence[str] | None
    ) -> Rows:
        raise NotImplementedError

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
        return self._load(name)[1]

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
        """Store `change(experiment)`. If another writer gets in first, the change is made again on top of theirs."""
        while True:
            old, before = self._load(name)
            after = change(before)
            if after.info.name != name:
                self.check_free(after.info.name)
            same = {
                "input": after.movie is before.movie,
                "previews": after.movie is before.movie,
                "result": after.result is before.result,
                "corrections": after.corrections == before.corrections,
            }
            new, files = _prepare(after, {part: part_id for part, part_id in old.parts.items() if same[part]})
            if self._commit(old, new, files, after):
                self._last = new, after
                return after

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

    def _load(self, name: str) -> tuple[Entry, Experiment]:
        import polars as pl

        from graphstore.parts import decode

        while True:
            entry, last = self.entry(name), self._last
            if last and last[0].revision == entry.revision:
                return last
            known: dict[str, Any] = {}
            if last:
                known = {last[0].parts["input"]: last[1].movie, last[0].parts.get("result", ""): last[1].result}
            try:
                last = self._last = entry, decode(entry, self._read, known)
                return last
            except PartGone:
                if self.entry(name).revision == entry.revision:
                    raise
            except pl.exceptions.PolarsError as error:
                raise DataError(f"{self.location}: a file of {name!r} is damaged: {error}") from error


def _prepare(experiment: Experiment, unchanged: dict[str, str]) -> tuple[Entry, dict[str, Files]]:
    from graphstore.parts import encode

    result, movie = experiment.result, experiment.movie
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
    return entry, files


def new_id() -> str:
    return os.urandom(16).hex()


def open_store(location: str | os.PathLike[str] | None = None) -> Store:
    """A folder, or a bolt:// or neo4j:// server. By default, SCTRACK_STORE or else ./lineages.sctrack."""
    location = os.fspath(location or os.environ.get("SCTRACK_STORE") or DEFAULT_LOCATION)
    if "://" in location:
        from graphstore.neo4j import Neo4jStore

        return Neo4jStore(location)
    from graphstore.folder import FolderStore

    return FolderStore(location)

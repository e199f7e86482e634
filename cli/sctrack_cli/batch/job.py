"""One movie of a batch. Doing it twice, or on two workers at once, stores it once.

numpy and polars are imported only once the work starts, so that a worker can first limit their threads.
"""

from __future__ import annotations

import logging
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass, field, replace
from typing import TYPE_CHECKING, Any, Literal

from graphstore import Store, open_store
from sctrack.errors import DataError
from sctrack_cli.steps import Reading, Tracking
from sctrack_cli.terminal import one_line

if TYPE_CHECKING:
    from sctrack.experiment import Experiment

type Status = Literal["stored", "updated", "done before", "failed"]

log = logging.getLogger("sctrack.batch")


@dataclass(frozen=True)
class Outcome:
    name: str
    status: Status
    counts: dict[str, int] = field(default_factory=dict)
    reason: str = ""  # for a failure
    notices: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class Job:
    """All that is sent to a worker. It has no credentials: a worker takes those from its own environment."""

    reading: Reading
    tracking: Tracking
    store: str
    replace: bool

    @property
    def name(self) -> str:
        return self.reading.experiment_name

    def failed(self, reason: str) -> Outcome:
        return Outcome(self.name, "failed", reason=reason)

    def run(self) -> Outcome:
        with _notices() as notices:
            try:
                with open_store(self.store) as store:
                    status, experiment = self._do(store)
                outcome = Outcome(self.name, status, experiment.counts())
            except (DataError, OSError, MemoryError) as error:
                outcome = self.failed(one_line(error))
            except Exception as error:  # even a fault of ours in one movie must not stop the rest
                outcome = self.failed(f"{type(error).__name__}: {one_line(error)}")
        return replace(outcome, notices=notices)

    def _do(self, store: Store) -> tuple[Status, Experiment]:
        from sctrack_cli.batch.identity import has_stamp, is_same_input, stamp_of, stamped

        stamp = stamp_of(self.reading)  # before reading, so that a file written meanwhile is noticed next time
        stored = store.load(self.name) if self.name in store.entries() else None
        if stored and has_stamp(stored, stamp):
            return self._bring_up_to_date(store, stored)
        read = self.reading.read()
        if stored and is_same_input(stored, read):
            return self._bring_up_to_date(store, stored)
        if stored and not self.replace:
            raise DataError("the store has a different movie of this name: choose another name, or pass --replace")
        if stored:
            store.check_free(self.name, replace=True)  # corrections would be lost
        experiment = _tracked(stamped(read, stamp), self.tracking)
        try:
            store.save(experiment, replace=stored is not None)
        except DataError:
            if stored or self.name not in store.entries():
                raise
            return self._do(store)  # another worker came first, perhaps with this very movie
        return "stored", experiment

    def _bring_up_to_date(self, store: Store, stored: Experiment) -> tuple[Status, Experiment]:
        """What the sheet and the options state is made so. What they leave out stays as it is."""
        facts = {key: getattr(self.reading, key) for key in ("condition", "minutes_per_frame", "microns_per_pixel")}
        facts = {key: value for key, value in facts.items() if value is not None}
        before = asdict(stored.info) | stored.info.tags
        changes = {key: value for key, value in (facts | self.reading.tags).items() if before.get(key) != value}
        tracking = self._tracking_left(stored)
        if not changes and not tracking:
            return "done before", stored

        def change(old: Experiment) -> Experiment:
            new = replace(old, info=replace(old.info, **facts, tags=old.info.tags | self.reading.tags))
            return _tracked(new, tracking) if tracking else new

        updated = store.update(self.name, change)
        for key, value in changes.items():
            log.warning(f"{key} is now {value!r}" + ("" if before.get(key) is None else f", and was {before[key]!r}"))
        return "updated", updated

    def _tracking_left(self, stored: Experiment) -> Tracking | None:
        if stored.result is None:
            return self.tracking
        before = {key: stored.result.settings.get(key) for key in asdict(self.tracking)}
        wanted: dict[str, Any] = before | {key: value for key, value in asdict(self.tracking).items() if value}
        if wanted["method"] != "default":  # no other method repairs outlines
            wanted["keep_outlines"] = before["keep_outlines"]
        return None if wanted == before else replace(self.tracking, **wanted)


def _tracked(experiment: Experiment, tracking: Tracking) -> Experiment:
    return tracking.track(experiment, otherwise="default" if experiment.movie.imported_parent is None else "imported")


class _Collector(logging.Handler):
    def __init__(self) -> None:
        super().__init__()
        self.thread, self.messages = threading.get_ident(), list[str]()

    def emit(self, record: logging.LogRecord) -> None:
        if record.thread == self.thread:  # a Dask worker may run several movies at once
            self.messages.append(record.getMessage())


@contextmanager
def _notices() -> Iterator[list[str]]:
    """They go back with the outcome, as nobody watches a worker's terminal."""
    collector, loggers = _Collector(), [logging.getLogger(package) for package in ("sctrack", "graphstore")]
    for logger in loggers:
        logger.addHandler(collector)
    try:
        yield collector.messages
    finally:
        for logger in loggers:
            logger.removeHandler(collector)

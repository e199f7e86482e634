"""Who brings an experiment's nodes up to date: its writer, or else whichever client next needs them.

Every batch first locks the experiment's progress node, and checks that no other client has run a batch since
this one looked at the nodes. So two clients can never mix their batches, and a killed one leaves nothing to undo.
"""

from __future__ import annotations

import time
from collections.abc import Callable, Sequence
from functools import partial
from typing import TYPE_CHECKING

from neo4j import Transaction

from graphstore.entry import Entry
from graphstore.neo4j.catalogue import POLL_SECONDS, Progress, read_state
from graphstore.neo4j.connection import LOCK_SECONDS, Connection, is_collision
from graphstore.neo4j.layout import INTERNAL, PROGRESS, Overtaken
from graphstore.store import PartGone, new_id
from sctrack.errors import DataError
from sctrack.progress import progress

if TYPE_CHECKING:
    from graphstore.neo4j.mirror import Batch
    from sctrack.experiment import Experiment

type Load = Callable[[Entry], Experiment]

PATIENCE_SECONDS = 30  # with a client that claims the work and runs no batch, as when its laptop has gone to sleep

_LOCK = f"""
MERGE (p:{PROGRESS} {{owner: $owner}}) ON CREATE SET p:{INTERNAL}, p.step = $step
SET p.locked = true
RETURN properties(p)
"""


def catch_up(connection: Connection, owner: str, load: Load) -> None:
    """Return once the owner's nodes show its present entry or a later one, waiting while another client sees to it."""
    revisions: set[str] = set()
    seen, since = None, time.monotonic()
    while not (state := read_state(connection)).is_current(owner):
        if entry := state.entries.get(owner):
            revisions.add(entry.revision)
        if (at := state.progress.get(owner)) != seen:
            seen, since = at, time.monotonic()
        if at and at.shown in revisions:
            return
        if time.monotonic() - since < PATIENCE_SECONDS and owner in connection.claimed():
            time.sleep(POLL_SECONDS)
        elif try_to_catch_up(connection, owner, load):
            return


def try_to_catch_up(connection: Connection, owner: str, load: Load) -> bool:
    """False if another client came between."""
    from graphstore.neo4j.mirror import Mirror

    with connection.claim([owner]):
        at = connection.transact(partial(_lock, owner))
        entry = read_state(connection).entries.get(owner)
        if entry and entry.revision == at.shown:
            return True
        try:
            mirror = Mirror(connection, owner, at.names)
            batches = mirror.change(entry, load(entry)) if entry else mirror.removal()
        except PartGone:
            if read_state(connection).entries.get(owner) == entry:
                raise
            return False
        names = sorted({*at.names, *([entry.info.name] if entry else [])})
        try:
            for batch in progress(batches, "writing the graph", len(batches)):
                at = _run(connection, at, batch, names)
            _run(connection, at, partial(_finish, owner, entry), names)
        except Overtaken:
            return False
    return True


def _lock(owner: str, transaction: Transaction) -> Progress:
    return Progress.of(transaction.run(_LOCK, owner=owner, step=new_id()).value()[0])


def _run(connection: Connection, at: Progress, batch: Batch, names: Sequence[str]) -> Progress:
    """A batch notes the ids of the nodes that it makes, so one that failed is planned anew, never repeated."""
    after = Progress(at.owner, new_id(), None, names)
    try:
        with connection.transaction(LOCK_SECONDS) as transaction:
            if _lock(at.owner, transaction).step != at.step:
                raise Overtaken
            advance = f"MATCH (p:{PROGRESS} {{owner: $owner}}) SET p.step = $step, p.names = $names, p.shown = $shown"
            transaction.run(advance, vars(after)).consume()
            batch(transaction)
            transaction.commit()
    except DataError as error:
        if is_collision(error):
            raise Overtaken from error
        raise
    return after


def _finish(owner: str, entry: Entry | None, transaction: Transaction) -> None:
    match = f"MATCH (p:{PROGRESS} {{owner: $owner}})"
    if entry:
        shown = f"{match} SET p.shown = $shown, p.names = [$name]"
        transaction.run(shown, owner=owner, shown=entry.revision, name=entry.info.name).consume()
    else:
        transaction.run(f"{match} DETACH DELETE p", owner=owner).consume()

"""The driver, its transactions, and its failures as one line that never holds a password."""

import os
import random
import re
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import Any

import neo4j
from neo4j import Transaction
from neo4j.exceptions import AuthError, DriverError, Neo4jError, ServiceUnavailable, SessionExpired

from sctrack.errors import DataError

CONNECT_SECONDS = 5
LOCK_SECONDS = 120  # the server then ends a transaction, so that a suspended client cannot keep its locks
ATTEMPTS = 20

_ADDRESS = re.compile(r"(bolt|neo4j)(\+s|\+ssc)?://([\w.-]+|\[[0-9a-f:.]+\])(:\d{1,5})?/?(\?policy=\w+)?", re.I)
_CLAIMS = "SHOW TRANSACTIONS YIELD metaData RETURN metaData.sctrack_claims"
_COLLISIONS = ("DeadlockDetected", "EntityNotFound", "EquivalentSchemaRuleAlreadyExists")


class Connection:
    """Safe from any thread: each transaction has a session of its own."""

    def __init__(self, uri: str) -> None:
        self.uri = _checked(uri)
        self._password = os.environ.get("NEO4J_PASSWORD")
        self._user = os.environ.get("NEO4J_USERNAME") or "neo4j"
        self._database = os.environ.get("NEO4J_DATABASE") or None
        self._bookmarks = neo4j.GraphDatabase.bookmark_manager()
        try:
            self._driver = neo4j.GraphDatabase.driver(
                uri,
                auth=(self._user, self._password) if self._password else None,
                connection_timeout=CONNECT_SECONDS,
                connection_acquisition_timeout=CONNECT_SECONDS,
                liveness_check_timeout=1,  # an open browser outlives a restart of the server
                notifications_min_severity="OFF",
                telemetry_disabled=True,
            )
        except (ValueError, DriverError) as error:
            raise DataError(f"{uri}: {error}") from None

    def close(self) -> None:
        self._driver.close()

    @contextmanager
    def transaction(self, timeout: float, mode: str = neo4j.WRITE_ACCESS, **metadata: Any) -> Iterator[Transaction]:
        """Rolled back, unless the block commits it."""
        session = self._driver.session(
            database=self._database, default_access_mode=mode, bookmark_manager=self._bookmarks
        )
        begun = False
        try:
            transaction = session.begin_transaction(metadata, timeout)
            begun = True
            yield transaction
        except (Neo4jError, DriverError) as error:
            raise DataError(f"{self.uri}: {self._reason(error, begun)}") from error
        except KeyboardInterrupt:
            session.cancel()  # a polite end would first wait for the running statement
            raise
        finally:
            with suppress(Neo4jError, DriverError):  # the server rolls back what a lost connection began
                session.close()

    def transact[T](self, work: Callable[[Transaction], T]) -> T:
        """Commit what `work` does. It runs again if it collides with another transaction."""
        attempt = 0
        while True:
            try:
                with self.transaction(LOCK_SECONDS) as transaction:
                    done = work(transaction)
                    transaction.commit()
                    return done
            except DataError as error:
                attempt += 1
                if attempt == ATTEMPTS or not is_collision(error):
                    raise
                time.sleep(random.uniform(0, 0.05 * attempt))

    def run(self, cypher: str, **parameters: Any) -> list[list[Any]]:
        return self.transact(lambda transaction: transaction.run(cypher, parameters).values())

    @contextmanager
    def claim(self, ids: list[str]) -> Iterator[None]:
        """Tell other clients that we are at work on these. The claim ends with the connection, even if we are killed.

        Claims only save work from being done twice. Nothing is lost where one cannot be seen.
        """
        with self.transaction(0, sctrack_claims=ids):
            yield

    def claimed(self) -> set[str]:
        return {i for (ids,) in self.run(_CLAIMS) for i in ids or []}

    def _reason(self, error: Neo4jError | DriverError, begun: bool) -> str:
        if isinstance(error, AuthError) and not self._password:
            return "the server needs a password: set NEO4J_USERNAME and NEO4J_PASSWORD"
        if isinstance(error, AuthError):
            return (
                f"the server refused the user {self._user!r} or the password: check NEO4J_USERNAME and NEO4J_PASSWORD"
            )
        if isinstance(error, ServiceUnavailable | SessionExpired) and begun:
            return "the connection to the server was lost"
        return message_of(error) if isinstance(error, Neo4jError) else f"cannot reach the server: {message_of(error)}"


def is_collision(error: DataError) -> bool:
    return code_of(error).endswith(_COLLISIONS)


def code_of(error: DataError) -> str:
    """Neo4j's status code, if the server was the cause."""
    return getattr(error.__cause__, "code", None) or ""


def message_of(error: BaseException | None) -> str:
    text = error.message if isinstance(error, Neo4jError) else str(error)
    return (text or repr(error)).strip().partition("\n")[0].rstrip(":")


def _checked(uri: str) -> str:
    """Any other text may hold a password, so it is never shown."""
    if _ADDRESS.fullmatch(uri):
        return uri
    if "@" in uri:
        raise DataError("the store's URI cannot hold a user or password: set NEO4J_USERNAME and NEO4J_PASSWORD")
    raise DataError(
        "the store's URI must look like bolt://HOST:PORT or neo4j://HOST:PORT, with +s after the scheme for TLS; "
        "a database is chosen with NEO4J_DATABASE"
    )

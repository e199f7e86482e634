"""Runs each query in a process of its own, which is killed at the time limit and otherwise kept for the next."""

from __future__ import annotations

import json
import os
import subprocess
import sys
import threading
import weakref
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import IO, Any, cast

from graphstore.store import Rows
from sctrack.errors import DataError
from sctrack.progress import progress

KEPT_WARM = 2
OUT_OF_MEMORY = 12  # a worker's exit status


class Pool:
    """Safe from any thread: a query takes an idle worker or starts another, and never waits for one."""

    def __init__(self, root: Path) -> None:
        self._root = root
        self._idle: list[Worker] = []

    def rows(self, cypher: str, parameters: dict[str, Any], timeout: float, experiments: Sequence[str] | None) -> Rows:
        names = None if experiments is None else list(experiments)
        try:
            request = json.dumps({"cypher": cypher, "parameters": parameters, "experiments": names})
        except TypeError as error:
            raise DataError(f"a parameter must be a number, text, a list or a map: {error}") from error
        worker = self._take()
        try:
            reply = worker.ask(request, timeout)
        except BaseException:
            worker.stop()
            raise
        if len(self._idle) < KEPT_WARM:
            self._idle.append(worker)
        else:
            worker.stop()
        if "error" in reply:
            raise DataError(reply["error"])
        return reply["columns"], reply["rows"]

    def close(self) -> None:
        with suppress(IndexError):
            while True:
                self._idle.pop().stop()

    def _take(self) -> Worker:
        with suppress(IndexError):
            while True:
                if (worker := self._idle.pop()).usable():
                    return worker
        return Worker(self._root)


class Worker:
    def __init__(self, root: Path) -> None:
        self._owner = os.getpid()
        # Not multiprocessing, which would run the user's script again.
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-m", "graphstore.embedded.worker", str(root), str(self._owner)],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            env=os.environ | {"PYTHONPATH": os.pathsep.join(filter(None, sys.path))},
            start_new_session=True,  # Ctrl-C is for the parent, which then stops its worker
        )
        self._requests, self._replies = cast(IO[bytes], self._process.stdin), cast(IO[bytes], self._process.stdout)
        self.stop = weakref.finalize(self, _stop, self._process, self._owner)

    def usable(self) -> bool:
        """A fork of the owner inherits the pipes, but must not share them."""
        return self._owner == os.getpid() and self._process.poll() is None

    def ask(self, request: str, timeout: float) -> dict[str, Any]:
        with suppress(BrokenPipeError):  # reading says why
            self._requests.write(request.encode() + b"\n")
            self._requests.flush()
        reply: dict[str, Any] = {}
        for _ in progress(self._indexing(reply), "indexing"):
            pass
        if "running" not in reply:
            return reply
        late = threading.Event()

        def interrupt() -> None:
            late.set()
            self._process.kill()

        clock = threading.Timer(min(timeout, threading.TIMEOUT_MAX), interrupt)
        clock.daemon = True
        clock.start()
        try:
            return self._read()
        finally:
            clock.cancel()
            clock.join()
            if late.is_set():
                raise DataError(f"the query was stopped at its time limit of {timeout:g} s") from None

    def _indexing(self, last: dict[str, Any]) -> Iterator[str]:
        while "indexing" in (reply := self._read()):
            yield reply["indexing"]
        last.update(reply)

    def _read(self) -> dict[str, Any]:
        line = self._replies.readline()
        if line.endswith(b"\n"):
            return json.loads(line)
        if (status := self._process.wait()) == OUT_OF_MEMORY:
            raise DataError("the query was stopped because it took half of this computer's memory")
        raise DataError(f"the query engine stopped unexpectedly, with status {status}")


def _stop(process: subprocess.Popen[bytes], owner: int) -> None:
    if os.getpid() == owner:
        with suppress(BrokenPipeError), process:
            process.kill()

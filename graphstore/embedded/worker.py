"""The process that answers a folder's queries: a line of JSON in, and lines of JSON out.

For each query it says {"indexing": NAME} for each experiment it indexes, then {"running": true}, at which the clock
starts, and last {"columns", "rows"} or {"error"}.
"""

import json
import os
import sys
import threading
import time
from queue import SimpleQueue
from typing import Any

from graphstore.embedded import dialect
from graphstore.embedded.index import Index
from graphstore.embedded.pool import OUT_OF_MEMORY
from graphstore.embedded.reach import Reach
from graphstore.embedded.scope import experiments_named
from graphstore.folder import FolderStore
from sctrack.errors import DataError


def serve(location: str, parent: int) -> None:
    requests: SimpleQueue[bytes] = SimpleQueue()
    threading.Thread(target=_listen, args=[requests], daemon=True).start()
    if os.name == "posix":
        threading.Thread(target=_watch, args=[parent], daemon=True).start()
    index = Index(FolderStore(location), lambda name: _say(indexing=name))
    while True:
        try:
            _answer(index, **json.loads(requests.get()))
        except (DataError, OSError) as error:
            _say(error=str(error))
        except BaseException as error:  # a panic in the engine is not an Exception
            _say(error=f"the query engine failed: {error!r}")


def _answer(index: Index, cypher: str, parameters: dict[str, Any], experiments: list[str] | None) -> None:
    if experiments is None:
        experiments = experiments_named(cypher, parameters)
    graph = index.graph(experiments, Reach.of(cypher, parameters))
    tags = {tag for entry in index.store.entries().values() for tag in entry.info.tags}
    _say(running=True)
    columns, rows = dialect.answer(graph, cypher, parameters, tags)
    _say(columns=columns, rows=rows)


def _say(**message: Any) -> None:
    print(json.dumps(message, default=str), flush=True)


def _listen(requests: SimpleQueue[bytes]) -> None:
    """The pipe closes when the parent ends, however it ends. This thread sees that even in the middle of a query."""
    for line in sys.stdin.buffer:
        requests.put(line)
    os._exit(0)


def _watch(parent: int) -> None:
    """Stop a runaway query before it takes the machine's memory, and end with a parent whose forks hold the pipe."""
    import resource

    def peak() -> int:
        return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (1 if sys.platform == "darwin" else 1024)

    # On Linux a new process starts with its parent's peak.
    limit = max(os.sysconf("SC_PAGE_SIZE") * os.sysconf("SC_PHYS_PAGES") // 2, peak())
    while os.getppid() == parent:
        if peak() > limit:
            os._exit(OUT_OF_MEMORY)
        time.sleep(0.2)
    os._exit(0)


if __name__ == "__main__":
    serve(sys.argv[1], int(sys.argv[2]))

"""The real `sctrack` command with a clock on each stage. It prints what they measured as JSON.

Imports happen within the stages, as each needs them, but are counted apart.
"""

import builtins
import json
import resource
import threading
import time
from collections.abc import Callable
from typing import Any

seconds = dict.fromkeys(["imports", "read", "track", "csv", "store", "the rest"], 0.0)
peaks: dict[str, int] = {}
running, since = ["the rest"], time.perf_counter()


def settle() -> None:
    global since
    now = time.perf_counter()
    seconds[running[-1]] += now - since
    since = now


def clock(owner: Any, name: str, stage: str) -> None:
    work: Callable[..., Any] = getattr(owner, name)

    def clocked(*arguments: Any, **keywords: Any) -> Any:
        if running[-1] == stage or threading.current_thread() is not threading.main_thread():
            return work(*arguments, **keywords)
        settle()
        running.append(stage)
        try:
            return work(*arguments, **keywords)
        finally:
            settle()
            peaks[running.pop()] = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss

    setattr(owner, name, clocked)


def main() -> None:
    clock(builtins, "__import__", "imports")
    from sctrack_cli.main import app
    from sctrack_cli.steps import Reading, Tracking

    from graphstore import Store, open_store
    from sctrack.writers import csv

    clock(Reading, "read", "read")
    clock(Tracking, "track", "track")
    clock(csv, "write", "csv")
    clock(Store, "save", "store")
    app(standalone_mode=False)
    with open_store("store") as store:
        detections = store.entry("movie").counts["detections"]
    settle()
    print(json.dumps({"seconds": seconds, "peaks": peaks, "detections": detections}))


if __name__ == "__main__":
    main()

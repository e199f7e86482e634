"""Times whole processes, in turns, so that a busy moment of the machine falls on all alike."""

import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path

SCTRACK = Path(sys.executable).with_name("sctrack")
MEGABYTES_PER_RSS_UNIT = (1 if sys.platform == "darwin" else 1024) / 1e6


@dataclass(frozen=True)
class Run:
    seconds: float
    processor_seconds: float
    peak_megabytes: float
    output: str

    @property
    def report(self) -> dict:
        """What one of the harness's own scripts printed last."""
        return json.loads(self.output.splitlines()[-1])


def timed(*command: object, folder: Path | str | None = None) -> Run:
    """Runs in `folder`, or else in a new one that is thrown away. A command that fails ends the benchmark."""
    with tempfile.TemporaryDirectory() as scratch, tempfile.TemporaryFile() as out, tempfile.TemporaryFile() as errors:
        started = time.perf_counter()
        process = subprocess.Popen(list(map(str, command)), cwd=folder or scratch, stdout=out, stderr=errors)
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - started
        process.returncode = os.waitstatus_to_exitcode(status)
        out.seek(0)
        errors.seek(0)
        if process.returncode:
            sys.exit(f"{process.args} failed:\n{errors.read().decode(errors='replace')[-2000:]}")
        peak = usage.ru_maxrss * MEGABYTES_PER_RSS_UNIT
        return Run(seconds, usage.ru_utime + usage.ru_stime, peak, out.read().decode(errors="replace"))


def in_turns[K, T](contenders: Mapping[K, Callable[[], T]], repeats: int) -> dict[K, list[T]]:
    results: dict[K, list[T]] = {name: [] for name in contenders}
    for _ in range(repeats):
        for name, contender in contenders.items():
            results[name].append(contender())
    return results


def run_arguments(masks: Path) -> list[object]:
    """The whole job: read, track, store and write a CSV."""
    return ["run", masks.absolute(), "--name", "movie", "--store", "store", "--format", "csv", "--out", "tracks.csv"]

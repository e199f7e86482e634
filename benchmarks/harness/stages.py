"""Where the time and memory of `sctrack run` go, as `stopwatch.py` sees them from inside the process."""

import sys
from dataclasses import dataclass
from pathlib import Path
from statistics import median

from harness.timing import MEGABYTES_PER_RSS_UNIT, Run, run_arguments, timed

WORK = ("read", "track", "csv", "store")


@dataclass(frozen=True)
class Staged:
    run: Run
    detections: int
    seconds: dict[str, float]
    peak_megabytes: dict[str, float]  # of the process so far, at the end of each stage

    @property
    def work_seconds(self) -> float:
        """The part that grows with the movie."""
        return sum(self.seconds[stage] for stage in WORK)


def staged(masks: Path, folder: Path | str | None = None) -> Staged:
    run = timed(sys.executable, Path(__file__).with_name("stopwatch.py"), *run_arguments(masks), folder=folder)
    report = run.report
    seconds = report["seconds"] | {"start and exit": run.seconds - sum(report["seconds"].values())}
    peaks = {stage: peak * MEGABYTES_PER_RSS_UNIT for stage, peak in report["peaks"].items()}
    return Staged(run, report["detections"], seconds, peaks)


def print_stages(runs: list[Staged]) -> None:
    seconds = {stage: median(run.seconds[stage] for run in runs) for stage in runs[0].seconds}
    print(f"{'stage':16}{'seconds':>9}{'share':>7}{'peak MB so far':>16}")
    for stage, taken in seconds.items():
        peak = f"{max(run.peak_megabytes[stage] for run in runs):16,.0f}" if stage in WORK else ""
        print(f"{stage:16}{taken:9.3f}{taken / sum(seconds.values()):7.0%}{peak}")

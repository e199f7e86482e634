"""The table of the csv format, with its types, and its text exactly as given."""

from pathlib import Path

from sctrack.experiment import Experiment
from sctrack.writers.rows import detection_rows


def write(experiment: Experiment, path: Path) -> None:
    with path.open("wb") as file:
        detection_rows(experiment).write_parquet(file)

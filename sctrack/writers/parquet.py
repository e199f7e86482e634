"""The table of the csv format, with its types, and its text exactly as given."""

from io import BytesIO
from pathlib import Path

from sctrack.experiment import Experiment
from sctrack.writers.rows import detection_rows


def write(experiment: Experiment, path: Path) -> None:
    content = BytesIO()  # polars would report a full disk as a malformed file
    detection_rows(experiment).write_parquet(content)
    path.write_bytes(content.getbuffer())

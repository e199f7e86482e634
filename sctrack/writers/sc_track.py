"""The original SC-Track's folder of results. There a `track_id` is a lineage, and a `cell_id` is a track."""

import csv
from pathlib import Path

import numpy as np
import tifffile

from sctrack.experiment import Experiment
from sctrack.progress import progress
from sctrack.spreadsheet import as_text
from sctrack.writers import via
from sctrack.writers.cell_ids import branches, cell_ids
from sctrack.writers.frames import COMPRESSION
from sctrack.writers.paths import corner_lists

COLUMNS = "frame_index track_id cell_id parent_id center_x center_y cell_type mask_of_x_points mask_of_y_points".split()
OUTLINES_AT_ONCE = 5_000


def write(experiment: Experiment, path: Path) -> None:
    _write_table(experiment, path / "track.csv")
    via.write(experiment, path / "result_with_track.json")
    if experiment.movie.previews:
        _write_frames(experiment, path / "track_visualization.tif")


def _write_table(experiment: Experiment, path: Path) -> None:
    """Rows go by lineage, cell and frame. A root is its own parent."""
    graph, detections, tracks = experiment.graph, experiment.graph.detections, experiment.graph.tracks
    names, row = cell_ids(tracks), tracks.number[tracks.members] - 1
    ordered = tracks.members[np.lexsort((branches(tracks)[row], tracks.lineage[row]))]
    with path.open("w", newline="", encoding="utf-8") as file:
        table = csv.writer(file, lineterminator="\n")
        table.writerow(COLUMNS)
        for start in progress(range(0, len(ordered), OUTLINES_AT_ONCE), "writing"):
            ids = ordered[start : start + OUTLINES_AT_ONCE]
            for detection, outline in zip(ids.tolist(), corner_lists(detections.outlines.take(ids)), strict=True):
                track = tracks.number[detection]
                cell = tracks.lineage[track - 1], names[track - 1], names[(tracks.parent[track - 1] or track) - 1]
                centre, name = detections.position[detection].tolist(), as_text(graph.classes[detection])
                table.writerow([detections.frame[detection], *cell, *centre, name, *outline])


def _write_frames(experiment: Experiment, folder: Path) -> None:
    from sctrack.writers.overlay import Overlay

    folder.mkdir()
    size = experiment.movie.width, experiment.movie.height
    for frame, picture in enumerate(Overlay(experiment, size, cell_ids(experiment.graph.tracks)).pictures()):
        tifffile.imwrite(folder / f"track_visualization-{frame:04}.tif", picture, photometric="rgb", **COMPRESSION)

"""The annotation export of VIA 2. Where the input was VIA's too, its file names and attributes are kept."""

import json
from pathlib import Path
from typing import Any

from sctrack.arrays import Array
from sctrack.experiment import Experiment
from sctrack.graph import TrackGraph
from sctrack.movie import Movie
from sctrack.writers.cell_ids import cell_ids
from sctrack.writers.frames import by_frame
from sctrack.writers.paths import corner_lists

UNKNOWN_SIZE = -1


def write(experiment: Experiment, path: Path) -> None:
    graph, names = experiment.graph, cell_ids(experiment.graph.tracks)
    with path.open("w") as file:
        for frame, ids in enumerate(by_frame(graph)):
            key, entry = _image(graph.movie, frame)
            entry["regions"] = [
                {"shape_attributes": shape, "region_attributes": _attributes(graph, detection, names)}
                for detection, shape in zip(ids.tolist(), _shapes(graph, ids), strict=True)
            ]
            file.write(("{" if frame == 0 else ",\n") + f"{json.dumps(key)}: {json.dumps(entry)}")
        file.write("}\n")


def _image(movie: Movie, frame: int) -> tuple[str, dict[str, Any]]:
    via = movie.source.get("via")
    if via and via["keys"][frame] is not None:
        entry = {"filename": via["filenames"][frame], "size": via["sizes"][frame]}
        return via["keys"][frame], entry | {"file_attributes": via["file_attributes"][frame]}
    filename = f"frame{frame:04}.png"
    return f"{filename}{UNKNOWN_SIZE}", {"filename": filename, "size": UNKNOWN_SIZE, "file_attributes": {}}


def _shapes(graph: TrackGraph, ids: Array) -> list[dict[str, Any]]:
    positions = graph.detections.position[ids].tolist()
    return [
        {"name": "polygon", "all_points_x": xs, "all_points_y": ys} if xs else {"name": "point", "cx": x, "cy": y}
        for (xs, ys), (x, y) in zip(corner_lists(graph.detections.outlines.take(ids)), positions, strict=True)
    ]


def _attributes(graph: TrackGraph, detection: int, names: list[str]) -> dict[str, Any]:
    """The original SC-Track's three, then ours."""
    detections, tracks, given = graph.detections, graph.tracks, {}
    if graph.origin[detection] == "input" and (via := graph.movie.source.get("via")):
        given = via["region_attributes"][detections.frame[detection]][detections.label[detection] - 1]
    track = int(tracks.number[detection])
    return given | {
        "cell_type": graph.classes[detection],
        "track_id": int(tracks.lineage[track - 1]),
        "cell_id": names[track - 1],
        "track": track,
        "parent": int(tracks.parent[track - 1]) or "",
        "raw_class": detections.raw_class[detection],
        "origin": graph.origin[detection],
    }

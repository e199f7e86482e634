"""An experiment's tracks and detections as columns, from which the page draws its trees."""

from typing import Annotated, Any

import numpy as np
from fastapi import APIRouter, Body, Response

from sctrack.arrays import Array
from sctrack.colours import class_colours, lineage_colour
from sctrack.errors import DataError
from sctrack.fates import fates
from sctrack.graph import TrackGraph
from sctrack.rewrites.corrections import describe
from sctrack.tree_layout import TreeLayout
from sctrack_cli.browser.api.experiments import facts
from sctrack_cli.browser.api.reply import reply
from sctrack_cli.browser.library import Shown

router = APIRouter()


@router.get("/forest")
def forest(shown: Shown) -> Response:
    """Detection columns are indexed by id, and track and lineage columns by number less one."""
    experiment, graph = shown.experiment, shown.experiment.graph
    tracks, layout = graph.tracks, TreeLayout.of(graph.tracks)
    x, y = graph.detections.position.round(2).T
    content = {
        "channels": experiment.movie.channels if experiment.movie.previews else [],
        "measurements": list(_measurements(graph)),
        "detections": {"frame": graph.detections.frame, "x": x, "y": y, "track": tracks.number, "parent": graph.parent},
        "classes": _coded(graph.classes),
        "origins": _coded(graph.origin),
        "tracks": vars(tracks) | {"number": None, "fate": fates(graph), "row": layout.row},
        "lineages": {"rows": layout.rows, "colour": [lineage_colour(n + 1) for n in range(len(layout.rows))]},
        "log": [
            {"id": e["id"], "time": e["time"], "text": describe(e), "lapsed": experiment.lapsed.get(e["id"])}
            | {"cell": next((cell for cell in e["cells"] if isinstance(cell, int)), None)}
            for e in experiment.corrections
        ],
    }
    return reply(facts(shown.entry) | content)


@router.post("/palette")
def palette(classes: Annotated[list[str], Body()]) -> Response:
    return reply(list(class_colours(classes).items()))


@router.get("/measurement")
def measurement(shown: Shown, key: str) -> Response:
    """Empty if this experiment lacks it, as one of several side by side may."""
    return reply(_measurements(shown.experiment.graph).get(key, np.zeros(0)).astype(np.float32))


@router.get("/track")
def track(shown: Shown, detection: int) -> Response:
    """All that is known about each detection of this one's track, or about it alone if it is rejected."""
    graph = shown.experiment.graph
    if not 0 <= detection < len(graph):
        raise DataError(f"there is no detection {detection}")
    ids = graph.tracks[graph.tracks.number[detection]] if graph.kept[detection] else np.array([detection])
    columns = {key: getattr(graph, key)[ids] for key in ("rule", "confidence", "rejected")}
    columns |= {key: getattr(graph.detections, key)[ids] for key in ("label", "raw_class")}
    measurements = [(key, column[ids]) for key, column in _measurements(graph).items()]
    return reply(columns | {"ids": ids, "measurements": measurements})


def _measurements(graph: TrackGraph) -> dict[str, Array]:
    return {"area": graph.detections.area} | graph.detections.measurements | {"link confidence": graph.confidence}


def _coded(texts: Array) -> dict[str, Any]:
    codes: dict[str, int] = {}
    return {"codes": [codes.setdefault(text, len(codes)) for text in texts.tolist()], "names": list(codes)}

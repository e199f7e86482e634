"""The links and divisions that the tracker was least sure of."""

from typing import Any, Literal

import numpy as np
from fastapi import APIRouter, Response

from sctrack.arrays import follow
from sctrack.graph import TrackGraph
from sctrack_cli.browser.api.reply import reply
from sctrack_cli.browser.library import Shown

LISTED = 200
SURE = 0.99  # a learned confidence is never quite 1

router = APIRouter()


@router.get("/review")
def review(shown: Shown, kind: Literal["all", "link", "division"] = "all") -> Response:
    return reply({"revision": shown.entry.revision} | doubts(shown.experiment.graph, kind))


def doubts(graph: TrackGraph, kind: str) -> dict[str, Any]:
    """Worst first. A link over filled detections counts once, and so does a division, each by its weakest edge."""
    filled, children = graph.origin == "filled", np.flatnonzero(graph.parent >= 0)
    source = follow(np.where(filled, graph.parent, -1))[0][graph.parent[children]]
    confidence = np.ones(len(graph))
    np.fmin.at(confidence, source, graph.confidence[children])
    seen = ~filled[children]
    count = np.bincount(source[seen], minlength=len(graph))
    wanted = {"all": count > 0, "link": count == 1, "division": count > 1}[kind]
    doubtful = np.flatnonzero(wanted & (confidence < SURE) & ~filled)
    worst = doubtful[np.argsort(confidence[doubtful], kind="stable")[:LISTED]]
    targets: dict[int, list[int]] = {detection: [] for detection in worst.tolist()}
    listed = seen & np.isin(source, worst)
    for parent, child in zip(source[listed].tolist(), children[listed].tolist(), strict=True):
        targets[parent].append(child)
    area = graph.detections.area  # sets the close-up's size, so a sliver gets that of a usual cell
    area = np.fmax(area, np.median(np.nan_to_num(area)) if len(area) else 0)
    items = [{"source": i, "targets": ids, "confidence": confidence[i], "area": area[i]} for i, ids in targets.items()]
    return {"total": len(doubtful), "items": items}

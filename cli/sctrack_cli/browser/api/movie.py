"""One frame: its outlines, and its picture."""

import numpy as np
import shapely
from fastapi import APIRouter, Response

from sctrack.errors import DataError
from sctrack_cli.browser.api.reply import reply
from sctrack_cli.browser.library import Shown

router = APIRouter()


@router.get("/outlines")
def outlines(shown: Shown, frame: int) -> Response:
    """Each detection's rings, as x, y, x, y, ...; none for a bare point. Rejected ones are included."""
    detections = shown.experiment.graph.detections
    ids = np.flatnonzero(detections.frame == frame)
    parts, owner = shapely.get_parts(detections.outlines.take(ids).polygons(), return_index=True)
    rings, part = shapely.get_rings(parts, return_index=True)
    corners = shapely.get_coordinates(rings).round(2).ravel().tolist()
    ends = (2 * np.cumsum(shapely.get_num_coordinates(rings))).tolist()
    drawn: list[list[list[float]]] = [[] for _ in ids]
    for cell, first, stop in zip(owner[part].tolist(), [0, *ends], ends, strict=False):
        drawn[cell].append(corners[first:stop])
    return reply({"revision": shown.entry.revision, "ids": ids, "rings": drawn})


@router.get("/picture")
def picture(shown: Shown, frame: int, channel: int) -> Response:
    movie = shown.experiment.movie
    if not (movie.previews and 0 <= frame < movie.frames and 0 <= channel < len(movie.channels)):
        raise DataError(f"there is no picture of channel {channel} in frame {frame}")
    return Response(movie.previews[frame * len(movie.channels) + channel], media_type="image/jpeg")

"""Drawn polygons to detections. A polygon's pixels are those whose centres it holds."""

from dataclasses import replace

import numpy as np
import shapely

from sctrack import limits
from sctrack.arrays import Array, from_pixel_keys, pixel_keys, spans, texts
from sctrack.detections import Detections
from sctrack.errors import DataError
from sctrack.outlines import Outlines

POLYGONS_AT_ONCE = 5_000


def polygons_of(name: object, rings: list[Array]) -> Array:
    """Valid polygons from rows of (x, y), which may cross themselves. One that encloses nothing is empty."""
    polygons = np.full(len(rings), shapely.Polygon(), object)
    usable = [index for index, ring in enumerate(rings) if len(ring) > 2]
    if usable:
        corners = np.concatenate([rings[index] for index in usable])
        if not np.isfinite(corners).all():
            raise DataError(f"{name}: an outline has a coordinate that is not a number")
        limits.check_extent(name, 0, *np.abs(corners).max(axis=0))
        ring = np.repeat(np.arange(len(usable)), [len(rings[index]) for index in usable])
        polygons[usable] = shapely.polygons(shapely.linearrings(corners, indices=ring))
    broken = ~shapely.is_valid(polygons)
    polygons[broken] = shapely.make_valid(polygons[broken], method="structure", keep_collapsed=False)
    return polygons


def drawn_detections(name: object, frame: Array, label: Array, polygons: Array) -> Detections:
    """The position and area are the polygon's own. An empty polygon gives a bare point, at NaN."""
    limits.check_count(name, shapely.length(polygons).sum(), limits.MOST_DRAWN_PIXELS, "pixels of drawn outline")
    some = ~shapely.is_empty(polygons)
    position = np.full((len(polygons), 2), np.nan)
    position[some] = shapely.get_coordinates(shapely.centroid(polygons[some]))
    blocks = range(0, max(len(polygons), 1), POLYGONS_AT_ONCE)
    outlines = Outlines.concatenate([_filled(polygons[start : start + POLYGONS_AT_ONCE]) for start in blocks])
    area = np.where(some, shapely.area(polygons), np.nan)
    return Detections(frame, label, position, area, texts(len(frame)), replace(outlines, drawn=polygons))


def _filled(polygons: Array) -> Outlines:
    """Along each row, a polygon's edges pair off from left to right."""
    parts, part_owner = shapely.get_parts(polygons, return_index=True)
    rings, ring_part = shapely.get_rings(parts, return_index=True)
    corners, ring = shapely.get_coordinates(rings, return_index=True)
    edges = np.flatnonzero(ring[1:] == ring[:-1])
    (x0, y0), (x1, y1) = corners[edges].T, corners[edges + 1].T
    top, bottom = _pixel(np.minimum(y0, y1)), _pixel(np.maximum(y0, y1))
    edge, y = spans(top, bottom - top)
    x = _pixel(x0[edge] + (y - y0[edge]) * (x1 - x0)[edge] / (y1 - y0)[edge])
    keys, times = np.unique(pixel_keys(part_owner[ring_part[ring[edges]]][edge], y, x), return_counts=True)
    keys = keys[times % 2 == 1]  # two edges at one place make an empty run, or an empty gap between two runs

    # A polygon too small to hold a pixel's centre gets the pixel nearest to it.
    specks = np.setdiff1d(np.flatnonzero(~shapely.is_empty(polygons)), from_pixel_keys(keys)[0])
    speck_x, speck_y = _pixel(shapely.get_coordinates(shapely.centroid(polygons[specks])) - 0.5).T
    speck_keys = pixel_keys(specks, speck_y, speck_x)
    first, stop = np.sort(np.concatenate([keys, speck_keys, speck_keys + 1])).reshape(-1, 2).T
    return Outlines.from_runs(len(polygons), *from_pixel_keys(first), from_pixel_keys(stop)[2])


def _pixel(coordinate: Array) -> Array:
    return np.maximum(np.ceil(coordinate), 0).astype(np.int64)

"""The paper's similarity index: sm = IoU + Dis + Sps + Sas + Delta, with each term in 0..1."""

import numpy as np
import shapely

from sctrack.arrays import Array
from sctrack.detections import Detections


def similarity(detections: Detections, a: Array, b: Array) -> Array:
    """The mean of the terms for each pair (a[i], b[i]), which ranks as their sum does.

    A term that a pair has no data for (no outline, no area, no image) is left out.
    """
    if not len(a):
        return np.zeros(0)
    ids, (i, j) = np.unique([a, b], return_inverse=True)
    polygons = detections.outlines.take(ids).polygons()
    terms = [
        intersection_over_union(polygons[i], polygons[j]),
        nearness(detections.position[a], detections.position[b]),
        shape_likeness(polygons, i, j),
        ratio(detections.area[a], detections.area[b]),
        intensity_likeness(detections, a, b),
    ]
    return _mean_of_known(terms)


def intersection_over_union(a: Array, b: Array) -> Array:
    shared, area_a, area_b = shapely.area(shapely.intersection(a, b)), shapely.area(a), shapely.area(b)
    outlined = (area_a > 0) & (area_b > 0)
    return np.divide(shared, area_a + area_b - shared, out=np.full(len(a), np.nan), where=outlined).clip(0, 1)


def nearness(a: Array, b: Array) -> Array:
    """Dis = 1 / (1e-5 + distance), at most 1."""
    return np.minimum(1 / (1e-5 + np.linalg.norm(a - b, axis=1)), 1)


def shape_likeness(polygons: Array, i: Array, j: Array) -> Array:
    """Sps = 1 / (1 + sum |1 / m_a - 1 / m_b|) over the seven Hu moments m, on a log scale as OpenCV takes them."""
    import cv2

    pieces, owner = shapely.get_parts(polygons, return_index=True)
    by_area = np.argsort(shapely.area(pieces), kind="stable")
    largest = np.full(len(polygons), None)
    largest[owner[by_area]] = pieces[by_area]
    rings = shapely.get_exterior_ring(largest)
    contours = np.split(shapely.get_coordinates(rings).astype(np.float32), shapely.get_num_coordinates(rings).cumsum())
    distance = [
        cv2.matchShapes(contours[a], contours[b], cv2.CONTOURS_MATCH_I1, 0)
        if len(contours[a]) and len(contours[b])
        else np.nan
        for a, b in zip(i.tolist(), j.tolist(), strict=True)
    ]
    return 1 / (1 + np.array(distance))


def intensity_likeness(detections: Detections, a: Array, b: Array) -> Array:
    """Delta: the mean of the ratios of mean intensity and of variance, over the channels."""
    columns = [values for name, values in detections.measurements.items() if name.startswith(("mean_", "variance_"))]
    return _mean_of_known([np.full(len(a), np.nan), *(ratio(values[a], values[b]) for values in columns)])


def ratio(a: Array, b: Array) -> Array:
    """The smaller over the larger: 1 for equals, and 0 if their signs differ."""
    low, high = np.minimum(abs(a), abs(b)), np.maximum(abs(a), abs(b))
    return np.divide(low * (a * b > 0), high, out=np.ones(len(a)), where=high != 0)


def _mean_of_known(terms: list[Array]) -> Array:
    known = np.isfinite(np.stack(terms))
    total, count = np.sum(terms, axis=0, where=known), known.sum(axis=0)
    return np.divide(total, count, out=np.full(len(total), np.nan), where=count > 0)

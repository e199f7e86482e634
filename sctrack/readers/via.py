"""The JSON of the VGG Image Annotator: annotation exports and project files, of versions 1 and 2."""

import json
import logging
import re
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import shapely

from sctrack import limits
from sctrack.arrays import Array
from sctrack.errors import DataError
from sctrack.movie import Movie
from sctrack.readers.failures import reading
from sctrack.readers.numbering import count_within, frame_numbers, pattern
from sctrack.readers.polygons import drawn_detections, polygons_of
from sctrack.readers.unframed import listed_movie

CLASS_KEYS = ("cell_type", "phase", "class")
AROUND = np.linspace(0, 2 * np.pi, 64, endpoint=False)

log = logging.getLogger(__name__)


def read_via(path: Path) -> Movie:
    keys, entries = _entries(path)
    regions = [_regions(path, entry) for entry in entries]
    rings = []
    attributes: list[list[dict[str, Any]]] = []
    for entry, own in zip(entries, regions, strict=True):
        attributes.append([])
        for number, region in enumerate(own, 1):
            with reading(f"{path}, region {number} of {entry['filename']}", "a VIA region"):
                rings.append(_ring(region["shape_attributes"]))
                attributes[-1].append(dict(region.get("region_attributes") or {}))
    frame = np.repeat(np.arange(len(entries)), [len(own) for own in regions])
    polygons = polygons_of(path, rings)
    classes = np.array([_class(each) for own in attributes for each in own], object)
    found = replace(drawn_detections(path, frame, count_within(frame), polygons), raw_class=classes)

    empty = shapely.is_empty(polygons)
    movie = listed_movie(path, found.take(np.flatnonzero(~empty)), extent=(len(entries), 0, 0))
    if empty.any():
        log.warning(f"{path}: regions that enclose no area, such as points, were left out: {empty.sum():,}")
    source = {
        "keys": keys,
        "filenames": [entry.get("filename") for entry in entries],
        "sizes": [entry.get("size", -1) for entry in entries],
        "file_attributes": [entry.get("file_attributes", {}) for entry in entries],
        "region_attributes": attributes,
    }
    return replace(movie, source={"via": source})


def _entries(path: Path) -> tuple[list[str | None], list[dict[str, Any]]]:
    """Each frame's key and entry; None and {} for a frame that the file skips."""
    limits.check_file(path, limits.LARGEST_JSON)
    with reading(path, "JSON"):
        document = json.loads(path.read_bytes())
    images = document.get("_via_img_metadata", document) if isinstance(document, dict) else None
    if not images or not isinstance(images, dict) or not all(map(_is_entry, images.values())):
        raise DataError(f"{path}: this JSON is not from VIA, where each image has a filename and regions")
    names = [re.sub(r"\.[A-Za-z]\w*$", "", entry["filename"]) for entry in images.values()]
    numbered = len({pattern(name.lower()) for name in names}) == 1
    by_frame = dict(zip(frame_numbers(path, names) if numbered else range(len(names)), images, strict=True))
    keys = [by_frame.get(frame) for frame in range(max(by_frame) + 1)]
    return keys, [images.get(key, {}) for key in keys]


def _is_entry(entry: Any) -> bool:
    return isinstance(entry, dict) and isinstance(entry.get("filename"), str) and "regions" in entry


def _regions(path: Path, entry: dict[str, Any]) -> list[Any]:
    regions = entry.get("regions") or []
    with reading(path, "VIA JSON"):
        return list(regions.values() if isinstance(regions, dict) else regions)


def _ring(shape: dict[str, Any]) -> Array:
    def numbers(*keys: str) -> list[float]:
        return [float(shape[key]) for key in keys]

    match shape["name"]:
        case "polygon" | "polyline":
            return np.array(list(zip(shape["all_points_x"], shape["all_points_y"], strict=True)), float)
        case "rect":
            x, y, width, height = numbers("x", "y", "width", "height")
            return np.array([[x, y], [x + width, y], [x + width, y + height], [x, y + height]])
        case "circle":
            return _ellipse(numbers("cx", "cy", "r", "r"), 0)
        case "ellipse":
            return _ellipse(numbers("cx", "cy", "rx", "ry"), float(shape.get("theta", 0)))
        case "point":
            return np.zeros((0, 2))
    raise ValueError(f"there is no shape named {shape['name']!r}")


def _ellipse(centre_and_radii: list[float], theta: float) -> Array:
    x, y, rx, ry = centre_and_radii
    turned = (rx * np.cos(AROUND) + 1j * ry * np.sin(AROUND)) * np.exp(1j * theta)
    return np.stack([x + turned.real, y + turned.imag], axis=1)


def _class(attributes: dict[str, Any]) -> str:
    lowered = {key.strip().lower(): value for key, value in attributes.items()}
    value = next((lowered[key] for key in CLASS_KEYS if lowered.get(key) not in (None, "", {})), "")
    if isinstance(value, dict):  # a checkbox
        value = "+".join(key for key, ticked in value.items() if ticked)
    return str(value).strip().encode(errors="replace").decode()  # JSON can hold half of a character

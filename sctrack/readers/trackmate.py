"""TrackMate's XML, as TrackMate shows it: without the spots and tracks that its filters hide."""

from __future__ import annotations

import logging
import re
from array import array
from collections import defaultdict
from dataclasses import dataclass, field, replace
from pathlib import Path
from xml.etree.ElementTree import Element, iterparse

import numpy as np

from sctrack import limits
from sctrack.arrays import Array
from sctrack.errors import DataError
from sctrack.movie import Movie
from sctrack.readers import units
from sctrack.readers.cells import listed_cells
from sctrack.readers.failures import reading
from sctrack.readers.links import parents, rows_of
from sctrack.readers.unframed import check_flat, listed_movie

REQUIRED = ("ID", "FRAME", "POSITION_X", "POSITION_Y")
OPTIONAL = ("POSITION_Z", "RADIUS", "AREA", "VISIBILITY", "INPUT_LABEL", "CLASS")

log = logging.getLogger(__name__)


@dataclass
class Contents:
    spots: dict[str, array[float]] = field(default_factory=lambda: defaultdict(lambda: array("d")))
    rings: list[Array] = field(default_factory=list)
    edges: array[int] = field(default_factory=lambda: array("q"))  # track, source and target, end to end
    shown_tracks: list[int] | None = None
    settings: dict[str, str] = field(default_factory=dict)
    class_names: dict[float, str] = field(default_factory=dict)

    def add(self, element: Element) -> None:
        values = element.attrib
        match element.tag:
            case "Spot":
                for key in REQUIRED:
                    self.spots[key].append(float(values[key]))
                for key in OPTIONAL:
                    self.spots[key].append(float(values.get(key, "nan")))
                self.rings.append(np.array((element.text or "").split(), float).reshape(-1, 2))
            case "Track":
                for edge in element.iter("Edge"):
                    ends = edge.attrib["SPOT_SOURCE_ID"], edge.attrib["SPOT_TARGET_ID"]
                    self.edges.extend(map(int, (values["TRACK_ID"], *ends)))
            case "FilteredTracks":
                self.shown_tracks = [int(track.attrib["TRACK_ID"]) for track in element]
            case "Model" | "ImageData":
                self.settings |= values
            case "Log":  # features are numbers, so sctrack's own export names its classes here
                legend = re.findall(r"^CLASS (\d+): (.*)$", element.text or "", re.MULTILINE)
                self.class_names = {float(code): name for code, name in legend}
            case "Edge" | "TrackID":
                return  # read with the element that holds it
        element.clear()


def read_trackmate(path: Path) -> Movie:
    limits.check_file(path, limits.LARGEST_XML)
    with reading(path, "TrackMate XML"), path.open("rb") as file:
        contents = Contents()
        for _, element in iterparse(file):
            contents.add(element)
        if element.tag != "TrackMate":
            raise DataError(f"{path}: this XML is not a TrackMate session; in TrackMate, use Save")
        return _movie(path, contents)


def _movie(path: Path, contents: Contents) -> Movie:
    spots, settings = {key: np.array(contents.spots[key]) for key in REQUIRED + OPTIONAL}, contents.settings
    edges = np.array(contents.edges, np.int64).reshape(-1, 3)
    links, shown = rows_of(path, spots["ID"].astype(np.int64), edges[:, 1:]), spots["VISIBILITY"] != 0
    if contents.shown_tracks is not None:
        shown[links[~np.isin(edges[:, 0], contents.shown_tracks)]] = False
    links = (np.cumsum(shown) - 1)[links[shown[links].all(axis=1)]]
    spots = {key: column[shown] for key, column in spots.items()}
    check_flat(path, spots["POSITION_Z"])

    pixel = np.array([float(settings.get(key, 1)) for key in ("pixelwidth", "pixelheight")])
    if not (pixel > 0).all():
        raise DataError(f"{path}: the size of a pixel must be above 0")
    found = listed_cells(
        path,
        spots["FRAME"],
        np.stack([spots["POSITION_X"], spots["POSITION_Y"]], axis=1) / pixel,
        np.where(np.isnan(spots["AREA"]), np.pi * spots["RADIUS"] ** 2, spots["AREA"]) / pixel.prod(),
        spots["INPUT_LABEL"],
        np.array([contents.class_names.get(code, "") for code in spots["CLASS"].tolist()], object),
        [contents.rings[row] / pixel for row in np.flatnonzero(shown)],
    )
    frames, width, height = (int(settings.get(key, 0)) for key in ("nframes", "width", "height"))
    movie = listed_movie(path, found, parents(path, found.frame, links), (frames, width, height))
    if not shown.all():
        log.warning(f"{path}: spots that TrackMate's filters hide were left out: {np.count_nonzero(~shown):,}")
    return replace(
        movie,
        minutes_per_frame=units.minutes(settings.get("timeinterval"), settings.get("timeunits")),
        microns_per_pixel=units.microns(pixel[0], settings.get("spatialunits")),
    )

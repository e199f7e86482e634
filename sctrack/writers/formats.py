"""The list of output formats. It imports nothing heavy, as `--help` reads it."""

from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path
from typing import NamedTuple

from sctrack.errors import DataError, missing_extra
from sctrack.writers.destination import Folder


class Extra(NamedTuple):
    name: str
    module: str  # one that it brings


@dataclass(frozen=True)
class Format:
    summary: str
    suffixes: tuple[str, ...] = ()  # the names that suggest this format
    needs_suffix: bool = False  # the name also chooses the encoding
    folder: Folder | None = None  # None for a single file
    extra: Extra | None = None
    options: tuple[str, ...] = ()  # the keywords that its `write` takes

    def check(self, name: str, out: Path) -> None:
        if self.needs_suffix and out.suffix.lower() not in self.suffixes:
            raise DataError(f"{out}: the name of a {name} must end in one of {', '.join(self.suffixes)}")
        if self.extra and not find_spec(self.extra.module):
            raise missing_extra(f"the {name} format", self.extra.name)


CTC = Folder("res_track.txt", r"mask\d+\.tif")
GEFF = Folder(".zattrs", r"\.zgroup|(nodes|edges)(/\.zgroup|/\.zattrs|/(ids|props)(/.*)?)?")
SC_TRACK = Folder("track.csv", r"result_with_track\.json|track_visualization\.tif(/track_visualization-\d+\.tif)?")

FORMATS = {
    "csv": Format("a table with a row per detection", (".csv",)),
    "tracks": Format("a CSV table with a row per track"),
    "parquet": Format("the table of csv, as Parquet", (".parquet",)),
    "ctc": Format("a Cell Tracking Challenge folder", folder=CTC),
    "masks": Format("a TIFF stack labelled by track", (".tif", ".tiff")),
    "geff": Format("a GEFF folder", (".geff",), folder=GEFF, extra=Extra("geff", "geff")),
    "trackmate": Format("XML for Fiji's TrackMate", (".xml",)),
    "napari": Format("the arrays of a napari tracks layer", (".npz",)),
    "via": Format("JSON for the VGG Image Annotator", (".json",)),
    "newick": Format("a Newick tree per lineage", (".nwk", ".newick")),
    "graphml": Format("the graph of detections", (".graphml",)),
    "movie": Format(
        "a video of outlines, ids and trails",
        (".mp4", ".webm"),
        needs_suffix=True,
        extra=Extra("movie", "av"),
        options=("channel", "fps"),
    ),
    "tree": Format("a figure of lineage trees", (".svg", ".png", ".pdf"), needs_suffix=True, options=("lineages",)),
    "sc_track": Format("the original SC-Track's folder of results", folder=SC_TRACK),
}


def format_for(out: Path) -> str:
    """The format that a name suggests, or else csv."""
    return next((name for name, format in FORMATS.items() if out.suffix.lower() in format.suffixes), "csv")

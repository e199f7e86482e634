"""TrackMate's XML, where a Track is a whole lineage, lengths are calibrated, and every feature is a number."""

import math
from pathlib import Path
from typing import NamedTuple, TextIO

import polars as pl

from sctrack.experiment import Experiment
from sctrack.outlines import Outlines
from sctrack.progress import progress
from sctrack.writers import xml
from sctrack.writers.paths import paths
from sctrack.writers.rows import node_rows, plain_names

POINT_RADIUS = 3  # pixels; TrackMate needs a size even where none is known

# Fiji fails on a file that lacks these, though they say nothing.
SETTINGS = """<DetectorSettings DETECTOR_NAME="MANUAL_DETECTOR" RADIUS="{radius}"/>
<InitialSpotFilter feature="QUALITY" value="0.0" isabove="true"/>
<SpotFilterCollection/>
<TrackerSettings TRACKER_NAME="MANUAL_TRACKER"/>
<TrackFilterCollection/>
<AnalyzerCollection><SpotAnalyzers/><EdgeAnalyzers/><TrackAnalyzers/></AnalyzerCollection>
"""


class Feature(NamedTuple):
    name: str
    value: pl.Expr
    dimension: str = "NONE"
    is_integer: bool = False


type Features = dict[str, Feature]

EDGE: Features = {
    "SPOT_SOURCE_ID": Feature("Source spot ID", pl.col("source"), is_integer=True),
    "SPOT_TARGET_ID": Feature("Target spot ID", pl.col("target"), is_integer=True),
    "LINK_CONFIDENCE": Feature("Link confidence", pl.col("confidence")),
}
TRACK: Features = {
    "TRACK_ID": Feature("Track ID", pl.col("lineage"), is_integer=True),
    "TRACK_INDEX": Feature("Track index", pl.col("lineage") - 1, is_integer=True),
}


def write(experiment: Experiment, path: Path) -> None:
    info, movie, spots = experiment.info, experiment.movie, node_rows(experiment)
    pixel, interval = float(info.microns_per_pixel or 1), float(info.minutes_per_frame or 1)
    space, time = "micron" if info.microns_per_pixel else "pixel", "min" if info.minutes_per_frame else "frame"
    classes = spots["class"].drop_nulls().unique().sort().to_list()
    features = _spot_features(pixel, interval, classes)
    measured = plain_names(experiment.graph.detections.measurements, [*features, *EDGE, *TRACK, "id", "name"])
    features |= {key.upper(): Feature(name, pl.col(name)) for name, key in measured.items()}
    legend = "".join(f"\nCLASS {code}: {xml.escaped(name)}" for code, name in enumerate(classes))
    with path.open("w", encoding="utf-8") as file:
        file.write(xml.DECLARATION + '<TrackMate version="7.11.1">\n')
        file.write(f"<Log>{xml.escaped(info.name)}, exported by sctrack.{legend}</Log>\n")
        file.write(f'<Model spatialunits="{space}" timeunits="{time}">\n')
        _declare(file, {"SpotFeatures": features, "EdgeFeatures": EDGE, "TrackFeatures": TRACK})
        _write_spots(file, spots, features, experiment.graph.detections.outlines, pixel)
        _write_tracks(file, experiment.tables.links().join(spots.select("lineage", target="id"), on="target"))
        file.write(
            f'</Model>\n<Settings>\n<ImageData filename="" folder="" width="{movie.width}" height="{movie.height}"'
            f' nslices="1" nframes="{movie.frames}" pixelwidth="{pixel}" pixelheight="{pixel}" voxeldepth="{pixel}"'
            f' timeinterval="{interval}"/>\n{SETTINGS.format(radius=POINT_RADIUS * pixel)}</Settings>\n'
            '<GUIState state="ConfigureViews"/>\n<DisplaySettings>{}</DisplaySettings>\n</TrackMate>\n'
        )


def _spot_features(pixel: float, interval: float, classes: list[str]) -> Features:
    radius = (pl.col("area") / math.pi).sqrt().fill_null(POINT_RADIUS)
    return {
        "QUALITY": Feature("Quality", pl.lit(1.0), "QUALITY"),
        "POSITION_X": Feature("X", pl.col("x") * pixel, "POSITION"),
        "POSITION_Y": Feature("Y", pl.col("y") * pixel, "POSITION"),
        "POSITION_Z": Feature("Z", pl.lit(0.0), "POSITION"),
        "POSITION_T": Feature("T", pl.col("frame") * interval, "TIME"),
        "FRAME": Feature("Frame", pl.col("frame"), is_integer=True),
        "RADIUS": Feature("Radius", radius * pixel, "LENGTH"),
        "VISIBILITY": Feature("Visibility", pl.lit(1), is_integer=True),
        "AREA": Feature("Area", pl.col("area") * pixel**2, "AREA"),
        "CELL_TRACK": Feature("Cell's track", pl.col("track"), is_integer=True),
        "INPUT_LABEL": Feature("Input label", pl.col("label")),  # may not fit Java's int
        "FILLED": Feature("Filled", pl.col("filled").cast(pl.Int8), is_integer=True),
        "CLASS": Feature("Class", pl.col("class").cast(pl.Enum(classes)).to_physical(), is_integer=True),
    }


def _attributes(features: Features) -> pl.Expr:
    return xml.attributes({key: feature.value for key, feature in features.items()})


def _declare(file: TextIO, groups: dict[str, Features]) -> None:
    file.write("<FeatureDeclarations>\n")
    for group, features in groups.items():
        file.write(f"<{group}>\n")
        for key, feature in features.items():
            name = xml.escaped(feature.name)
            file.write(
                f'<Feature feature="{key}" name="{name}" shortname="{name}" dimension="{feature.dimension}"'
                f' isint="{str(feature.is_integer).lower()}"/>\n'
            )
        file.write(f"</{group}>\n")
    file.write("</FeatureDeclarations>\n")


def _write_spots(file: TextIO, spots: pl.DataFrame, features: Features, outlines: Outlines, pixel: float) -> None:
    name = pl.format("track {}", "track")
    start = xml.between("<Spot", xml.attributes({"ID": pl.col("id"), "name": name}), "")
    pieces = [start, _attributes(features), xml.between(' ROI_N_POINTS="', pl.col("_corners"), '"')]
    file.write(f'<AllSpots nspots="{len(spots)}">\n')
    for rows in progress(frames := spots.partition_by("frame"), "writing", len(frames)):
        file.write(f'<SpotsInFrame frame="{rows["frame"][0]}">\n')
        rows = _with_outlines(rows, outlines, pixel)
        xml.write_lines(file, rows, *pieces, pl.lit(">"), pl.col("_outline"), pl.lit("</Spot>"))
        file.write("</SpotsInFrame>\n")
    file.write("</AllSpots>\n")


def _with_outlines(spots: pl.DataFrame, outlines: Outlines, pixel: float) -> pl.DataFrame:
    """Adds each outline as text, in x y pairs from the spot's centre, and the number of its corners."""
    corners = paths(outlines.take(spots["id"].to_numpy()))
    centres = spots.select("id", "x", "y")[corners["owner"]]
    decimals = 4 - math.floor(math.log10(pixel))
    x, y = (((pl.col(axis) - centres[axis]) * pixel).round(decimals) for axis in "xy")
    pairs = corners.select(centres["id"], pair=pl.concat_str(x, y, separator=" "))
    text = pairs.group_by("id").agg(_corners=pl.len(), _outline=pl.col("pair").str.join(" "))
    return spots.join(text, on="id", how="left", maintain_order="left")


def _write_tracks(file: TextIO, edges: pl.DataFrame) -> None:
    """A cell seen only once is a spot in no Track, as a Track is made of edges."""
    edges = edges.sort("lineage", "target")
    edges = edges.with_columns(opens=pl.col("lineage").is_first_distinct(), closes=pl.col("lineage").is_last_distinct())
    start = pl.format('<Track name="lineage {}"{}>\n', "lineage", _attributes(TRACK))
    edge = xml.between("<Edge", _attributes(EDGE), "/>")
    file.write("<AllTracks>\n")
    xml.write_lines(file, edges, pl.when("opens").then(start), edge, pl.when("closes").then(pl.lit("\n</Track>")))
    file.write("</AllTracks>\n<FilteredTracks>\n")
    xml.write_lines(file, edges.filter("opens"), pl.format('<TrackID TRACK_ID="{}"/>', "lineage"))
    file.write("</FilteredTracks>\n")

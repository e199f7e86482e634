"""The one description of the graph that Cypher sees: labels, properties and relationships."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from graphstore.entry import Entry

if TYPE_CHECKING:
    import polars as pl

    from sctrack.experiment import Experiment

# A Detection also has its measurements, and an Experiment its tags. A property with no value is left out.
NODES = {
    "Experiment": "name condition frames width height minutes_per_frame microns_per_pixel method".split(),
    "Track": (
        "experiment track lineage generation first_frame last_frame minutes complete fate last_alive_frame"
    ).split(),
    "Phase": "experiment track class first_frame last_frame minutes complete".split(),
    "Detection": "experiment id frame label x y area class raw_class filled origin rejected reason".split(),
}
TEXTS = set("name condition method experiment fate class raw_class origin reason rule".split())
NUMBERS = set("frames width height track lineage generation first_frame last_frame id frame label".split())
NUMBERS |= set("minutes_per_frame microns_per_pixel minutes x y area confidence last_alive_frame".split())
RELATIONSHIPS = {
    "HAS_TRACK": ("Experiment", "Track", []),
    "PARENT_OF": ("Track", "Track", []),
    "HAS_PHASE": ("Track", "Phase", []),
    "HAS_DETECTION": ("Track", "Detection", []),
    "NEXT": ("Detection", "Detection", ["rule", "confidence"]),
}


def experiment_properties(entry: Entry) -> dict[str, Any]:
    known = vars(entry) | vars(entry.info)
    return entry.info.tags | {key: known[key] for key in NODES["Experiment"] if known[key] is not None}


@dataclass(frozen=True)
class GraphRows:
    """One experiment's nodes and relationships. Every node also gets the property `experiment`."""

    tracks: pl.DataFrame  # Track properties, and `parent` for PARENT_OF
    phases: pl.DataFrame  # Phase properties
    detections: pl.DataFrame  # Detection properties, and `track` for HAS_DETECTION
    links: pl.DataFrame  # `source`, `target` and the properties of NEXT

    @classmethod
    def of(cls, experiment: Experiment) -> GraphRows:
        """An experiment that has not been tracked has only its detections."""
        from sctrack.graph import TrackGraph
        from sctrack.tables import Tables

        if experiment.result is None:
            bare = Tables(TrackGraph(experiment.movie))
            tracks, phases, links = bare.tracks().clear(), bare.phases().clear(), bare.links()
            detections = bare.detections().with_columns(track=None)
        else:
            tables = experiment.tables
            tracks, phases, detections, links = tables.tracks(), tables.phases(), tables.detections(), tables.links()
        return cls(tracks, phases, detections.drop("parent", "lineage", "generation"), links)

"""The nodes and relationships of schema.py, arranged so that two revisions can be compared node by node.

A node has a key that outlasts corrections, and a digest of its properties and of the relationships that lead to it.
The experiment's name is in neither, so that a new name changes one property and nothing else.
"""

import zlib
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import polars as pl

from graphstore.entry import Entry
from graphstore.schema import RELATIONSHIPS, GraphRows, experiment_properties
from sctrack.arrays import Array
from sctrack.experiment import Experiment

type Columns = dict[str, pl.Series]

NONE = -1


@dataclass(frozen=True)
class Incoming:
    """A node has at most one relationship of each type that leads to it."""

    kind: str
    source: Array  # per node: the row of the node that it comes from, or NONE
    properties: Columns

    @property
    def source_label(self) -> str:
        return RELATIONSHIPS[self.kind][0]


@dataclass(frozen=True)
class Nodes:
    keys: Array
    properties: Columns
    incoming: list[Incoming]
    order: Array  # the rows, each after those that lead to it


class Wanted:
    """What the server should hold for one revision, by label. Each label comes after those that lead to it."""

    def __init__(self, owner: int, entry: Entry, experiment: Experiment) -> None:
        self.owner, self.name = owner, entry.info.name
        rows = GraphRows.of(experiment)
        detections, tracks, phases = (_columns(t) for t in (rows.detections, rows.tracks, rows.phases))
        track_of, mother = _rows(detections.pop("track")), _rows(tracks.pop("parent"))
        count, links = len(track_of), _columns(rows.links)
        link = np.full(count, NONE)
        link[links.pop("target").to_numpy()] = np.arange(len(rows.links))
        links = {name: column.gather(pl.Series(link).replace(NONE, None)) for name, column in links.items()}
        previous = links.pop("source").fill_null(NONE).to_numpy()

        # Mothers have lower numbers than their daughters. A track's key is its first detection, as numbers shift.
        by_track = np.lexsort((detections["frame"].to_numpy(), track_of))
        track_keys = by_track[np.searchsorted(track_of[by_track], np.arange(len(mother)))]
        phase_track = _rows(phases["track"])
        phase_keys = track_keys[phase_track] * entry.frames + phases["first_frame"].to_numpy()

        own = {name: pl.Series([value]) for name, value in experiment_properties(entry).items()}
        into_track = [Incoming("HAS_TRACK", np.zeros_like(mother), {}), Incoming("PARENT_OF", mother, {})]
        into_detection = [Incoming("HAS_DETECTION", track_of, {}), Incoming("NEXT", previous, links)]
        self.nodes = {
            "Experiment": Nodes(np.zeros(1, np.int64), own, [], np.arange(1)),
            "Track": Nodes(track_keys, tracks, into_track, np.arange(len(mother))),
            "Phase": Nodes(phase_keys, phases, [Incoming("HAS_PHASE", phase_track, {})], np.arange(len(phase_keys))),
            "Detection": Nodes(np.arange(count), detections, into_detection, by_track),
        }

    @cached_property
    def digests(self) -> dict[str, Array]:
        """Another version of polars may hash otherwise, which only makes the nodes be written once more."""
        return {label: self._digest(nodes) for label, nodes in self.nodes.items()}

    def _digest(self, nodes: Nodes) -> Array:
        columns = list(nodes.properties.items())
        for incoming in nodes.incoming:
            source_keys = np.append(self.nodes[incoming.source_label].keys, NONE)[incoming.source]
            columns += [(incoming.kind, pl.Series(source_keys)), *incoming.properties.items()]
        digest = pl.Series(np.zeros(len(nodes.keys), np.uint64))
        for name, column in columns:
            digest = pl.DataFrame({"so_far": digest, "next": column}).hash_rows(zlib.crc32(name.encode()))
        return digest.to_numpy().view(np.int64)


def _columns(table: pl.DataFrame) -> Columns:
    return {column.name: column for column in table}


def _rows(track_numbers: pl.Series) -> Array:
    return track_numbers.cast(pl.Int64).fill_null(0).to_numpy() - 1

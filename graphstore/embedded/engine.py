"""The embedded engine, grafeo. No other module imports it."""

from __future__ import annotations

import json
import math
import re
from pathlib import Path
from typing import TYPE_CHECKING, Any

import grafeo

from graphstore.entry import Entry
from graphstore.schema import NODES, GraphRows, experiment_properties
from graphstore.store import Rows
from sctrack.errors import DataError

if TYPE_CHECKING:
    import polars as pl

EngineError = grafeo.GrafeoError
VERSION: str = grafeo.__version__
BATCH = 20_000  # rows held as Python objects at a time
BOOKKEEPING = ("_id", "_labels", "_type", "_source", "_target")
CONTENTS = "contents"  # a second graph in the same file, out of queries' sight


class Graph:
    def __init__(self, database: Any) -> None:
        self._database = database

    @classmethod
    def in_memory(cls) -> Graph:
        return cls(grafeo.GrafeoDB())

    @classmethod
    def for_reading(cls, path: Path) -> Graph:
        """The engine checks the file's checksums as it opens it."""
        return cls(grafeo.GrafeoDB.open_read_only(str(path)))

    @classmethod
    def for_writing(cls, path: Path) -> Graph:
        return cls(grafeo.GrafeoDB.open(str(path)))

    def save(self, path: Path) -> None:
        self._database.save(str(path))

    def close(self) -> None:
        self._database.close()

    @property
    def contents(self) -> dict[str, str]:
        """A note of what the graph holds, kept with it."""
        if CONTENTS not in self._database.list_graphs():
            return {}
        return json.loads(self._database.graph(CONTENTS).execute("MATCH (n) RETURN n.json").scalar())

    @contents.setter
    def contents(self, note: dict[str, str]) -> None:
        self._database.drop_graph(CONTENTS)
        self._database.create_graph(CONTENTS)
        self._database.graph(CONTENTS).execute("INSERT (:Note {json: $json})", {"json": json.dumps(note)})

    def add(self, entry: Entry, rows: GraphRows) -> None:
        name = entry.info.name
        experiment = self._database.create_node(["Experiment"], experiment_properties(entry)).id
        track = dict(zip(rows.tracks["track"], self._nodes("Track", name, rows.tracks.drop("parent")), strict=True))
        phases = self._nodes("Phase", name, rows.phases)
        detections = self._nodes("Detection", name, rows.detections.drop("track"))  # a detection's id is its row
        if "id" in rows.detections and not self._database.has_property_index("id"):
            self._database.create_property_index("id")

        self._database.batch_create_edges([(experiment, node, "HAS_TRACK") for node in track.values()])
        for kind, owners, nodes in (
            ("PARENT_OF", rows.tracks["parent"], track.values()),
            ("HAS_PHASE", rows.phases["track"], phases),
            ("HAS_DETECTION", rows.detections["track"], detections),
        ):
            pairs = zip(owners, nodes, strict=True)
            self._database.batch_create_edges([(track[t], node, kind) for t, node in pairs if t is not None])
        for batch in rows.links.iter_slices(BATCH):
            properties = _properties(batch.drop("source", "target")) or [{}] * len(batch)
            links = zip(batch["source"], batch["target"], properties, strict=True)
            self._database.batch_create_edges([(detections[a], detections[b], "NEXT", more) for a, b, more in links])

    def remove(self, name: str) -> None:
        for label in NODES:
            key = "name" if label == "Experiment" else "experiment"
            self._database.execute_cypher(f"MATCH (n:{label}) WHERE n.{key} = $name DETACH DELETE n", {"name": name})

    def check_syntax(self, cypher: str) -> None:
        try:
            self._database.explain_cypher("\n" + cypher)  # the engine writes EXPLAIN on the first line
        except EngineError as error:
            if "syntax error" in str(error):
                place = re.search(r"--> query:(\d+):(\d+)", str(error))
                where = f" (line {int(place[1]) - 1}, column {place[2]})" if place else ""
                raise DataError(_message(error) + where) from error

    def rows(self, cypher: str, parameters: dict[str, Any]) -> Rows:
        try:
            result = self._database.execute_cypher(cypher, parameters)
        except EngineError as error:
            raise DataError(_message(error)) from error
        return result.columns, [[_plain(value) for value in row.values()] for row in result.to_list()]

    def _nodes(self, label: str, experiment: str, table: pl.DataFrame) -> list[int]:
        import polars as pl

        batches = table.with_columns(experiment=pl.lit(experiment)).iter_slices(BATCH)
        return [
            node for rows in batches for node in self._database.batch_create_nodes_with_props(label, _properties(rows))
        ]


def _properties(table: pl.DataFrame) -> list[dict[str, Any]]:
    """A property with no value is left out."""
    table = table[:, [i for i, column in enumerate(table) if column.null_count() < len(table)]]  # names may be regexes
    rows = table.to_dicts()
    for column in table:
        for row in column.is_null().arg_true():
            del rows[row][column.name]
    return rows


def _plain(value: Any) -> Any:
    """A node or a relationship becomes its properties, and a path a list of both in turn."""
    if isinstance(value, list):
        return [_plain(item) for item in value]
    if isinstance(value, dict):
        if value.keys() == {"nodes", "edges"} and _is_path(**value):
            steps = zip(value["edges"], value["nodes"][1:], strict=True)
            return _plain([value["nodes"][0], *(item for step in steps for item in step)])
        return {key: _plain(item) for key, item in value.items() if not (_is_entity(value) and key in BOOKKEEPING)}
    return None if isinstance(value, float) and not math.isfinite(value) else value


def _is_entity(value: Any) -> bool:
    return isinstance(value, dict) and "_id" in value and ("_labels" in value or "_type" in value)


def _is_path(nodes: Any, edges: Any) -> bool:
    are_lists = isinstance(nodes, list) and isinstance(edges, list)
    return are_lists and len(nodes) == len(edges) + 1 and all(map(_is_entity, nodes + edges))


def _message(error: Exception) -> str:
    """The engine's message on one line, without its code and its drawing of the query."""
    return re.sub(r"^GRAFEO-\w+: |\[Cypher\] ", "", str(error).splitlines()[0])

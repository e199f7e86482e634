"""Plans the batches that make an experiment's nodes equal to its record, from whatever state they are in.

Only nodes that differ are written. A node and the relationships that lead to it always change together,
and a node is deleted only after those that it leads to. So a node whose digest is right has its relationships.
"""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import Any

import numpy as np
import polars as pl
from neo4j import Transaction

from graphstore.entry import Entry
from graphstore.neo4j.connection import Connection
from graphstore.neo4j.layout import MARK, OURS, owner_number
from graphstore.neo4j.nodes import Wanted
from graphstore.neo4j.writing import write
from graphstore.schema import NODES
from sctrack.experiment import Experiment

type Batch = Callable[[Transaction], None]

NODES_AT_ONCE = 10_000
VALUES_AT_ONCE = 250_000  # so that nodes with many measurements come in smaller batches
MARKS_AT_ONCE = 250_000

_FOUND = {"id": pl.String, "key": pl.Int64, "digest": pl.Int64, "name": pl.String, "frame": pl.Int64}


class Mirror:
    def __init__(self, connection: Connection, owner: str, names: Sequence[str]) -> None:
        """`names` are all that the owner's nodes may carry."""
        self._owner = owner_number(owner)
        self._found = {label: self._find(connection, label, list(names)) for label in NODES}

    def removal(self) -> list[Batch]:
        return list(self._deletions(self._found))

    def change(self, entry: Entry, experiment: Experiment) -> list[Batch]:
        wanted, name = Wanted(self._owner, entry, experiment), entry.info.name
        batches: list[Batch] = []
        ids, unwanted = {}, {}
        for label, nodes in wanted.nodes.items():
            keys = pl.DataFrame({"key": nodes.keys, "wanted": wanted.digests[label]})
            found = keys.join(self._found[label], "key", "left", maintain_order="left")
            ids[label] = np.array(found["id"].to_list(), object)
            differs = found["wanted"].ne_missing(found["digest"])
            rows = nodes.order[differs.to_numpy()[nodes.order]]
            size = max(1, min(NODES_AT_ONCE, VALUES_AT_ONCE // len(nodes.properties)))
            batches += [partial(write, wanted, ids, label, some) for some in _slices(rows, size)]
            misnamed = _slices(found.filter(~differs & (found["name"] != name))["id"], NODES_AT_ONCE)
            batches += [partial(self._each, some, "SET n.experiment = $name", name=name) for some in misnamed]
            unwanted[label] = self._found[label].join(keys, "key", "anti")
        return batches + list(self._deletions(unwanted))

    def _find(self, connection: Connection, label: str, names: list[str]) -> pl.DataFrame:
        name = "n.name" if label == "Experiment" else "n.experiment"
        frame = {"Detection": "n.frame", "Track": "n.first_frame"}.get(label, "0")
        match = f"MATCH (n:{label}) WHERE {name} IN $names"
        read = f"""
            {match} WITH n, n.{MARK} AS mark WHERE mark[0] = $owner AND mark[1] % $pages = $page
            RETURN collect(elementId(n)), collect(mark[1]), collect(mark[2]), collect({name}),
                   collect(coalesce({frame}, 0))"""
        count = connection.run(f"{match} RETURN count(n)", names=names)[0][0] if names else 0
        pages, found = -(-count // MARKS_AT_ONCE), [pl.DataFrame(schema=_FOUND)]
        for page in range(pages):
            [columns] = connection.run(read, names=names, owner=self._owner, pages=pages, page=page)
            found.append(pl.DataFrame(columns, _FOUND, orient="col"))
        return pl.concat(found)

    def _deletions(self, unwanted: dict[str, pl.DataFrame]) -> Iterator[Batch]:
        for label in reversed(NODES):
            for ids in _slices(unwanted[label].sort("frame", descending=True)["id"], NODES_AT_ONCE):
                yield partial(self._each, ids, "DETACH DELETE n")

    def _each(self, ids: pl.Series, action: str, transaction: Transaction, **parameters: Any) -> None:
        cypher = f"UNWIND $ids AS id MATCH (n) WHERE elementId(n) = id AND {OURS} {action}"
        transaction.run(cypher, parameters, ids=ids.to_list(), owner=self._owner).consume()


def _slices(items: Any, size: int) -> list[Any]:
    return [items[start : start + size] for start in range(0, len(items), size)]

"""Writes one batch of nodes, with the relationships that lead to them."""

import re
from collections.abc import Iterable
from typing import Any

import numpy as np
from neo4j import Transaction

from graphstore.neo4j.layout import MARK, OURS, Overtaken
from graphstore.neo4j.nodes import NONE, Incoming, Wanted
from sctrack.arrays import Array

# Values travel as columns, and a relationship's ends as places in `nodes`: both spare the server many look-ups.
_WRITE = """
CALL () {{
  UNWIND $known.ids AS id MATCH (n) WHERE elementId(n) = id AND {ours} RETURN collect(n) AS known
}}
WITH known WHERE size(known) = size($known.ids)
CALL (known) {{
  UNWIND range(0, $changed.count - 1) AS i
  WITH known[i] AS n, i SET n = {changed}, n += coalesce($changed.others[i], {{}})
  {unlink}
}}
CALL () {{
  UNWIND range(0, $new.count - 1) AS i CREATE (n:{label} {new}) {others} RETURN collect(n) AS made
}}
WITH made, made + known AS nodes
{links}
RETURN [n IN made | elementId(n)]
"""
_UNLINK = "WITH n MATCH (n)<-[r:{kinds}]-(source) WHERE source.{mark}[0] = $owner DELETE r"
_LINK = """
CALL (nodes) {{
  UNWIND range(0, size(${kind}.sources) - 1) AS i
  WITH nodes[${kind}.sources[i]] AS a, nodes[${kind}.targets[i]] AS b, i
  CREATE (a)-[:{kind} {properties}]->(b)
}}"""
_PLAIN_NAME = re.compile("[A-Za-z0-9_]+")  # any other name of a measurement or tag is never put into Cypher


def write(wanted: Wanted, ids: dict[str, Array], label: str, rows: Array, transaction: Transaction) -> None:
    """`ids` has the server's id of each wanted node that exists, and is given those of the new ones."""
    exists = ids[label][rows].astype(bool)
    new, changed = rows[~exists], rows[exists]
    places = {other: np.full(len(of_label), NONE) for other, of_label in ids.items()}
    places[label][np.concatenate([new, changed])] = np.arange(len(rows))
    known = ids[label][changed].tolist()
    parameters = {"new": _properties(wanted, label, new), "changed": _properties(wanted, label, changed)}
    for incoming in wanted.nodes[label].incoming:
        targets = rows[incoming.source[rows] != NONE]
        sources, place = incoming.source[targets], places[incoming.source_label]
        outside = np.unique(sources[place[sources] == NONE])
        place[outside] = len(new) + len(known) + np.arange(len(outside))
        known += ids[incoming.source_label][outside].tolist()
        parameters[incoming.kind] = {
            "sources": place[sources].tolist(),
            "targets": places[label][targets].tolist(),
            "columns": {name: column.gather(targets).to_list() for name, column in incoming.properties.items()},
        }
    statement = _statement(label, parameters["new"], wanted.nodes[label].incoming)
    made = transaction.run(statement, parameters, known={"ids": known}, owner=wanted.owner).value()
    if not made:  # someone has deleted one of the nodes by hand
        raise Overtaken
    ids[label][new] = made[0]


def _properties(wanted: Wanted, label: str, rows: Array) -> dict[str, Any]:
    nodes = wanted.nodes[label]
    columns = {name: column.gather(rows).to_list() for name, column in nodes.properties.items()}
    marks = [np.full(len(rows), wanted.owner), nodes.keys[rows], wanted.digests[label][rows]]
    columns[MARK] = np.stack(marks, axis=1).tolist()
    if label != "Experiment":
        columns["experiment"] = [wanted.name] * len(rows)
    others = {name: columns.pop(name) for name in list(columns) if not _PLAIN_NAME.fullmatch(name)}
    maps = [dict(zip(others, row, strict=True)) for row in zip(*others.values(), strict=True)]
    return {"count": len(rows), "columns": columns, "others": maps}


def _statement(label: str, new: dict[str, Any], incoming: list[Incoming]) -> str:
    return _WRITE.format(
        label=label,
        ours=OURS,
        new=_map("new", new["columns"]),
        changed=_map("changed", new["columns"]),
        others="SET n += $new.others[i]" if new["others"] else "",
        unlink=_UNLINK.format(kinds="|".join(i.kind for i in incoming), mark=MARK) if incoming else "",
        links="".join(_LINK.format(kind=i.kind, properties=_map(i.kind, i.properties)) for i in incoming),
    )


def _map(parameter: str, names: Iterable[str]) -> str:
    return "{" + ", ".join(f"`{name}`: ${parameter}.columns.`{name}`[i]" for name in names) + "}"

"""Writes one batch of nodes, with the relationships that lead to them."""

from typing import Any

import numpy as np
from neo4j import Transaction

from graphstore.neo4j.layout import MARK, OURS, Overtaken
from graphstore.neo4j.nodes import NONE, Incoming, Wanted
from sctrack.arrays import Array

# A relationship's ends are given as places in `nodes`, which is far quicker than looking each one up.
_WRITE = """
CALL () {{ UNWIND $known AS id MATCH (n) WHERE elementId(n) = id AND {ours} RETURN collect(n) AS known }}
WITH known WHERE size(known) = size($known)
CALL (known) {{ UNWIND range(0, size($changed) - 1) AS i WITH known[i] AS n, i SET n = $changed[i] {unlink} }}
CALL () {{ UNWIND $new AS properties CREATE (n:{label}) SET n = properties RETURN collect(n) AS made }}
WITH made, made + known AS nodes
{links}
RETURN [n IN made | elementId(n)]
"""
_UNLINK = "WITH n MATCH (n)<-[r:{kinds}]-(source) WHERE source.{mark}[0] = $owner DELETE r"
_LINK = """
CALL (nodes) {{
  UNWIND range(0, size(${kind}.sources) - 1) AS i
  WITH nodes[${kind}.sources[i]] AS a, nodes[${kind}.targets[i]] AS b, i
  CREATE (a)-[:{kind} {{{properties}}}]->(b)
}}"""


def write(wanted: Wanted, ids: dict[str, Array], label: str, rows: Array, transaction: Transaction) -> None:
    """`ids` has the server's id of each wanted node that exists, and is given those of the new ones."""
    exists = ids[label][rows].astype(bool)
    new, changed = rows[~exists], rows[exists]
    places = {other: np.full(len(of_label), NONE) for other, of_label in ids.items()}
    places[label][np.concatenate([new, changed])] = np.arange(len(rows))
    known, links = ids[label][changed].tolist(), {}
    for incoming in wanted.nodes[label].incoming:
        targets = rows[incoming.source[rows] != NONE]
        sources, place = incoming.source[targets], places[incoming.source_label]
        outside = np.unique(sources[place[sources] == NONE])
        place[outside] = len(new) + len(known) + np.arange(len(outside))
        known += ids[incoming.source_label][outside].tolist()
        links[incoming.kind] = {"sources": place[sources].tolist(), "targets": places[label][targets].tolist()}
        links[incoming.kind] |= {name: column.gather(targets).to_list() for name, column in incoming.properties.items()}
    nodes = {"new": _properties(wanted, label, new), "changed": _properties(wanted, label, changed)}
    statement = _statement(label, wanted.nodes[label].incoming)
    made = transaction.run(statement, nodes | links, known=known, owner=wanted.owner).value()
    if not made:  # someone has deleted one of the nodes by hand
        raise Overtaken
    ids[label][new] = made[0]


def _statement(label: str, incoming: list[Incoming]) -> str:
    links = "".join(
        _LINK.format(kind=i.kind, properties=", ".join(f"{name}: ${i.kind}.{name}[i]" for name in i.properties))
        for i in incoming
    )
    unlink = _UNLINK.format(kinds="|".join(i.kind for i in incoming), mark=MARK) if incoming else ""
    return _WRITE.format(label=label, ours=OURS, unlink=unlink, links=links)


def _properties(wanted: Wanted, label: str, rows: Array) -> list[dict[str, Any]]:
    """Names of measurements and tags travel as keys of a parameter, never as Cypher."""
    nodes = wanted.nodes[label]
    columns = {name: column.gather(rows) for name, column in nodes.properties.items()}
    values = {name: column.to_list() for name, column in columns.items() if column.null_count() < len(rows)}
    marks = [np.full(len(rows), wanted.owner), nodes.keys[rows], wanted.digests[label][rows]]
    values[MARK] = np.stack(marks, axis=1).tolist()
    if label != "Experiment":
        values["experiment"] = [wanted.name] * len(rows)
    return [dict(zip(values, row, strict=True)) for row in zip(*values.values(), strict=True)]

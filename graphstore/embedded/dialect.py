"""Where the engine differs from Neo4j."""

from typing import Any

from graphstore.embedded.engine import Graph
from graphstore.store import Rows


def answer(graph: Graph, cypher: str, parameters: dict[str, Any]) -> Rows:
    return graph.rows(cypher, parameters)

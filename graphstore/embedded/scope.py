"""Which experiments a query can see. No relationship joins two, so one node can tie a pattern to one."""

from collections.abc import Iterator
from typing import Any

from graphstore.embedded.source import Source
from graphstore.schema import NODES


def experiments_named(cypher: str, parameters: dict[str, Any]) -> list[str] | None:
    """None, for all, unless each pattern has an {experiment: ...} or a variable from a pattern that has."""
    source = Source(cypher)
    patterns = {nodes[0]: nodes for nodes in _patterns(source)}
    projections = {projection.keyword: projection for projection in source.projections()}
    names: set[str] = set()
    tied: set[str] = set()
    in_match = False
    for place in source.all:
        if source.is_clause(place) and source.within[place] is None:
            in_match = source.key(place) == "MATCH"
        if source.key(place) in ("WITH", "RETURN", "CALL", "UNION") and source.is_clause(place):
            if source.key(place) == "CALL" or source.within[place] is not None:
                return None  # a subquery has variables of its own
            items = projections[place].items if place in projections else []
            tied &= {source.tokens[i.expression[0]].name for i in items if len(i.expression) == 1 and not i.alias}
        if nodes := patterns.get(place):
            variables = {source.tokens[n + 1].name for n in nodes if source.kind(n + 1) in ("word", "quoted")}
            named = {name for node in nodes for name in _experiment(source, node, parameters)}
            if not named and not variables & tied:
                return None
            names |= named
            if in_match and source.within[place] is None:
                tied |= variables
    return sorted(names)


def _patterns(source: Source) -> Iterator[list[int]]:
    """The opening bracket of each node of each pattern. A bracketed variable may be taken for one, which is safe."""
    reached = set()
    for start in sorted(source.closing):
        is_lone = source.key(start) == "(" and source.key(start - 1) in (",", "{", "=", "(")
        is_lone = is_lone and bool({")", "{"} & set(source.keys(range(start + 1, start + 3))))
        if source.key(start) == "(" and start not in reached and (is_lone or source.opens_pattern(start)):
            nodes = [start]
            while following := _next_node(source, nodes[-1]):
                nodes.append(following)
            reached.update(nodes)
            yield nodes


def _next_node(source: Source, node: int) -> int | None:
    place, dashes = source.closing[node] + 1, 0
    while source.key(place) in ("<", "-", ">", "["):
        dashes += source.key(place) == "-"
        place = source.closing.get(place, place) + 1
    return place if dashes == 2 and source.key(place) == "(" and place in source.closing else None


def _experiment(source: Source, node: int, parameters: dict[str, Any]) -> Iterator[str]:
    label = node + 2 + (source.key(node + 1) != ":")
    if source.key(label - 1) != ":" or source.key(label + 1) != "{" or source.tokens[label].name not in NODES:
        return
    key = "name" if source.tokens[label].name == "Experiment" else "experiment"
    for entry in source.split(range(label + 2, source.closing.get(label + 1, 0))):
        if len(entry) == 3 and source.tokens[entry[0]].name == key:
            value = source.tokens[entry[2]]
            if value.kind == "string" and "\\" not in value.text:
                yield value.text[1:-1]
            elif value.kind == "parameter" and isinstance(parameters.get(value.name), str):
                yield parameters[value.name]

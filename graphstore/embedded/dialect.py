"""Rewrites a query so that the engine answers it as Neo4j would. What cannot be rewritten is in refusals.py."""

from typing import Any

from graphstore.embedded.engine import Graph
from graphstore.embedded.refusals import check_portable
from graphstore.embedded.source import CLAUSES, Item, Projection, Source
from graphstore.store import Rows

KEYWORDS = set("AND OR XOR NOT IN CASE WHEN THEN ELSE END DISTINCT BY CONTAINS".split())
AGGREGATES = set("COUNT SUM AVG MIN MAX COLLECT STDEV STDEVP PERCENTILECONT".split())

# By a function's name and its number of arguments.
FUNCTIONS = {
    ("SUM", 1): "coalesce(sum({0}), 0)",  # not null, for no values
    ("STDEV", 1): "coalesce(stDev({0}), stDevP({0}))",  # 0, for one value
    ("FLOOR", 1): "toFloat(floor({0}))",  # a float, even of an integer, or a later / would round
    ("CEIL", 1): "toFloat(ceil({0}))",
    ("SIGN", 1): "toInteger(sign({0}))",
    ("ROUND", 1): "floor(({0}) + 0.5)",  # a half goes up, even below 0
    # Neo4j rounds the decimal digits, so 1.005 is a half even though its float is a hair less.
    ("ROUND", 2): "(CASE WHEN ({1}) = 0 THEN floor(({0}) + 0.5) "
    "ELSE round(({0}) * 10.0 ^ ({1}) * 1.0000000000000002) / 10.0 ^ ({1}) END)",
    ("TOINTEGER", 1): "coalesce(toInteger({0}), toInteger(toFloat({0})))",  # of '3.7'
    ("ISEMPTY", 1): "(size({0}) = 0)",
}


def answer(graph: Graph, cypher: str, parameters: dict[str, Any], tags: set[str]) -> Rows:
    """`tags` are the names of the experiments' tags."""
    graph.check_syntax(cypher)  # first, so that a mistake's place is in the text that was given
    source = Source(cypher)
    check_portable(source, parameters, tags)
    parameters = _inline_numbers(source, parameters)
    for name, call, arguments in source.calls():
        if template := FUNCTIONS.get((name, len(arguments))):
            source.replace(call, template.format(*map(source.text, arguments)))
    _start_as_text(source)
    projections = list(source.projections())
    for projection in projections:
        _project(source, projection)
    columns, rows = graph.rows(source.text(source.all), parameters)
    result = next(p for p in projections if _is_result(source, p))
    return _named(source, result, columns, rows)


def _inline_numbers(source: Source, parameters: dict[str, Any]) -> dict[str, Any]:
    """The engine takes a list of floats for a vector of 32 bits, and a percentile that is no literal for 0.5."""
    passed = dict(parameters)

    def literal(value: Any) -> str:
        if not _has_floats(value):
            passed[name := f"inlined_{len(passed)}"] = value
            return f"${name}"
        if isinstance(value, dict):
            return "{" + ", ".join(f"`{key.replace('`', '``')}`: {literal(v)}" for key, v in value.items()) + "}"
        if isinstance(value, list):
            return f"[{', '.join(map(literal, value))}]"
        return {"nan": "(0.0/0.0)", "inf": "(1.0/0.0)", "-inf": "(-1.0/0.0)"}.get(repr(value), repr(value))

    for place, token in enumerate(source.tokens):
        value = parameters.get(token.name) if token.kind == "parameter" else None
        if isinstance(value, list | dict) and _has_floats(value):
            source.replace(range(place, place + 1), f"({literal(value)})")
    for name, _, arguments in source.calls():
        if name == "PERCENTILECONT" and (token := source.tokens[arguments[-1][0]]).kind == "parameter":
            source.replace(arguments[-1], repr(float(parameters[token.name])))
    return passed


def _has_floats(value: Any) -> bool:
    if isinstance(value, list | dict):
        return any(map(_has_floats, value.values() if isinstance(value, dict) else value))
    return isinstance(value, float)


def _start_as_text(source: Source) -> None:
    """The engine adds a number to text, but gives null for text added to a number, as in t.track + ':'."""
    opening = {end: start for start, end in source.closing.items()}
    for plus in source.all:
        if source.key(plus) == "+" and source.kind(plus + 1) == "string":
            first = opening.get(plus - 1, plus) - 1  # of a call, a variable or a property
            first -= 2 * (source.key(first - 1) == ".")
            is_name = source.kind(first) in ("word", "number") and source.key(first) not in CLAUSES | KEYWORDS
            if is_name and source.key(first - 1) not in tuple("+-*/%^."):
                source.add_before(first, "'' +")


def _project(source: Source, projection: Projection) -> None:
    """A RETURN that aggregates gives nodes as bare numbers, but one that follows a WITH that aggregates does not."""
    spans = [item.expression for item in projection.items]
    if not any(source.key(p) in AGGREGATES and source.key(p + 1) == "(" for span in spans for p in span):
        return
    is_result = _is_result(source, projection) and source.keys(spans[0]) != ["*"]
    aliases = []
    for number, item in enumerate(projection.items):
        name = _name(source, item)
        alias = f"`{name}`" if item.alias or name.isidentifier() else f"`column {number}`"
        aliases.append(alias)
        if item.alias is None and is_result:
            source.add_after(item.expression[-1], f"AS {alias}")
        # ORDER BY would not know a rewritten aggregate for the one that is returned.
        for span in projection.order:
            if (is_result or item.alias) and source.written(span) == source.written(item.expression):
                source.replace(span, alias)
    if is_result:
        source.replace(range(projection.keyword, projection.keyword + 1), "WITH")
        source.add_after(projection.stop - 1, f"RETURN {', '.join(aliases)}")


def _is_result(source: Source, projection: Projection) -> bool:
    return source.key(projection.keyword) == "RETURN" and source.within[projection.keyword] is None


def _name(source: Source, item: Item) -> str:
    """A column is named by its alias, its variable, or else its expression exactly as it was written."""
    span = item.expression
    if item.alias is not None:
        return source.tokens[item.alias].name
    is_map = source.key(span[0] + 1) == "{" and source.closing.get(span[0] + 1) == span[-1]
    is_variable = source.kind(span[0]) in ("word", "quoted") and source.key(span[0]) not in ("COUNT", "EXISTS")
    return source.tokens[span[0]].name if is_variable and (len(span) == 1 or is_map) else source.written(span)


def _named(source: Source, result: Projection, columns: list[str], rows: list[list[Any]]) -> Rows:
    """Those of RETURN * come first, in the order of the alphabet."""
    names = [_name(source, item) for item in result.items if source.keys(item.expression) != ["*"]]
    starred = sorted(range(len(columns) - len(names)), key=columns.__getitem__)
    if starred:
        rows = [[row[place] for place in starred] + row[len(starred) :] for row in rows]
    return [columns[place] for place in starred] + names, rows

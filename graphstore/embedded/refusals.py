"""Queries that the engine would answer without complaint, but not as Neo4j does."""

from typing import Any, NoReturn

from graphstore.embedded.source import Source
from graphstore.schema import NUMBERS, RELATIONSHIPS, TEXTS
from sctrack.errors import DataError

COMPARISONS = ("=", "<>", "!=", "<", ">", "<=", ">=")
OPERATORS = tuple("+-*/%^.[(")


def check_portable(source: Source, parameters: dict[str, Any], tags: set[str]) -> None:
    if not any(source.key(p) == "RETURN" and source.within[p] is None and source.is_clause(p) for p in source.all):
        raise DataError("a query must end with RETURN")
    for token in source.tokens:
        if token.kind == "parameter" and token.name not in parameters:
            raise DataError(f"the query needs a value for the parameter {token.text}")
    _check_percentiles(source, parameters)
    entities = source.entities()
    _check_filters(source, entities)
    for place, token in enumerate(source.tokens):
        before = source.key(place - 1)
        if before in (":", "|") and token.name.upper() in RELATIONSHIPS and not token.name.isupper():
            opening = source.within[place]
            if opening and source.keys(range(opening - 1, opening + 1)) == ["-", "["]:
                _refuse(f"there is no relationship {token.name}", f"write {token.name.upper()}")
        if source.keys(range(place, place + 3, 2)) == ["^", "^"]:
            _refuse("a ^ b ^ c is ambiguous", "add brackets")
        if token.key == ".." and "-" in (source.key(place + 1), source.key((source.within[place] or 0) + 1)):
            _refuse("a slice counts from the end", "write size(list) - 1 for -1")
        if token.kind in ("word", "quoted"):
            _check_comparison(source, place, parameters, tags)
            if token.name in entities:
                _check_choice(source, place)


def _refuse(what: str, advice: str) -> NoReturn:
    raise DataError(f"{what}, and a folder store would not answer as Neo4j does: {advice}")


def _check_percentiles(source: Source, parameters: dict[str, Any]) -> None:
    for name, _, arguments in source.calls():
        if name == "PERCENTILEDISC":
            _refuse("percentileDisc picks another rank here", "use percentileCont")
        if name == "PERCENTILECONT":
            share = _constant(source, arguments[1][0], parameters) if len(arguments) == 2 else None
            if not isinstance(share, int | float) or len(arguments[1]) > 1 or not 0 <= share <= 1:
                _refuse("the percentile is not a plain number from 0 to 1", "write one, or pass it as a parameter")


def _check_comparison(source: Source, place: int, parameters: dict[str, Any], tags: set[str]) -> None:
    """The engine takes 1 and '1' for equal, and {key: null} for a test that the key is missing."""
    name, before, after = source.tokens[place].name, source.key(place - 1), source.key(place + 1)
    is_alone = before == "." and source.key(place - 3) not in OPERATORS[:-2]
    if after == ":" and _in_pattern_map(source, place):
        others = [place + 2]
        if _constant(source, place + 2, parameters) is None:
            _refuse(f"{{{name}: null}} matches nothing in Cypher", f"write WHERE x.{name} IS NULL")
    elif is_alone and after in (*COMPARISONS, "IN"):
        others = [place + 2 + (source.key(place + 2) == "[")]
    elif before == "." and source.key(place - 3) in COMPARISONS and after not in OPERATORS:
        others = [place - 4] * (source.key(place - 5) not in OPERATORS[:-2])
    else:
        return
    for other in others:
        value = ... if source.key(other + 1) in OPERATORS else _constant(source, other, parameters)
        kinds = {type(item) for item in (value if isinstance(value, list) else [value])}
        if kinds & {int, float} and name in TEXTS | (tags - NUMBERS):
            _refuse(f"{name} is text but is compared with a number", "quote the number, or use toFloat()")
        if str in kinds and name in NUMBERS - tags:
            _refuse(f"{name} is a number but is compared with text", "leave out the quotes")


def _constant(source: Source, place: int, parameters: dict[str, Any]) -> Any:
    """The value of a literal or a parameter, or as much of it as matters here; `...` for anything else."""
    match source.kind(place):
        case "parameter":
            return parameters[source.tokens[place].name]
        case "number":
            text = source.key(place)
            return int(text, 0) if text.startswith(("0X", "0O")) else float(text)
        case "string":
            return ""
    return None if source.key(place) == "NULL" else ...


def _in_pattern_map(source: Source, place: int) -> bool:
    brace = source.within[place]
    if brace is None or source.key(brace) != "{" or source.key(place - 1) not in ("{", ","):
        return False
    bracket = source.within[brace]
    return bracket is not None and source.opens_pattern(bracket)


def _check_choice(source: Source, place: int) -> None:
    """A node that CASE or coalesce chooses comes back as the engine's number for it. Counting those does no harm."""
    bracket, after = source.within[place], source.key(place + 1)
    function = "" if bracket is None else source.key(bracket - 1)
    in_case = source.key(place - 1) in ("THEN", "ELSE") and after in ("WHEN", "ELSE", "END") and function != "COUNT"
    in_coalesce = function == "COALESCE" and source.key(place - 1) in ("(", ",") and after in (",", ")")
    if in_case or in_coalesce:
        name = source.tokens[place].text
        _refuse(f"CASE or coalesce chooses the whole of {name}", f"choose a property, or properties({name})")


def _check_filters(source: Source, entities: set[str]) -> None:
    """So does a node that comes through [x IN nodes WHERE x.key ...]."""
    if not any(
        name in ("NODES", "RELATIONSHIPS") or (name == "COLLECT" and source.key(call[-3]) != "." and last in entities)
        for name, call, _ in source.calls()
        for last in [source.tokens[call[-2]].name]
    ):
        return
    for start, end in source.closing.items():
        if source.keys(range(start, start + 3, 2)) == ["[", "IN"] and source.key(start - 2) != "SIZE":
            item, inside = source.key(start + 1), range(start + 3, end)
            bars = [place for place in inside if source.key(place) == "|" and source.within[place] == start]
            keeps_item = not bars or source.keys(range(bars[-1] + 1, end)) == [item]
            if keeps_item and any(source.keys(range(place, place + 2)) == [item, "."] for place in inside):
                name = source.tokens[start + 1].text
                _refuse("a list of whole nodes is filtered", f"end it with | {name}.key or | properties({name})")

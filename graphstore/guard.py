"""Refuses Cypher that could write, read files, reach the network or administer a server, whatever the engine."""

from graphstore.tokens import Token, tokenize
from sctrack.errors import DataError

OPENINGS = {"MATCH", "OPTIONAL", "WITH", "UNWIND", "RETURN", "CALL"}
WRITES = {"CREATE", "INSERT", "MERGE", "SET", "REMOVE", "DELETE", "DETACH", "NODETACH", "FOREACH"}
ADMINISTERS = set("USE SHOW TERMINATE DROP ALTER RENAME GRANT DENY REVOKE".split())
# Functions with a dot in their name come from plug-ins, which may do anything. These are Cypher's own.
NAMESPACES = {"DATE", "DATETIME", "LOCALDATETIME", "TIME", "LOCALTIME", "DURATION", "POINT"}


def check_read_only(cypher: str) -> None:
    """Raise DataError unless this is one query that only reads the graph.

    A refused word may still be a property, a label or a map's key. As a variable, it needs backticks.
    """
    tokens = tokenize(cypher)
    if tokens and tokens[-1].key == ";":
        tokens.pop()
    if not tokens:
        raise DataError("the query is empty")
    keys = ["", *(token.key for token in tokens), "", ""]
    for place, token in enumerate(tokens):
        before, word, after, then = keys[place : place + 4]
        if word == ";":
            raise DataError("give one query at a time: there is more after the ;")
        if word == "(":
            _check_function(tokens, place)
        is_name = before in (".", ":") or after == ":"
        # After "1." an engine may see a number and then a clause.
        if is_name and not (before == "." and tokens[place - 2].kind == "number"):
            continue
        if word in WRITES:
            raise DataError(f"queries only read, so {word} is refused: change experiments with `sctrack edit`")
        if word in ADMINISTERS or (word, after) == ("IN", "TRANSACTIONS") or (word, after) == ("TRANSACTIONS", "OF"):
            raise DataError(f"queries only read the graph, so {word} is refused (quote a variable as `{token.text}`)")
        if word == "LOAD" and (after in ("CSV", "DATA", "GRAPH") or then in ("FROM", "WITH")):
            raise DataError("queries only read the graph, so LOAD is refused: it reads files and addresses")
        if word == "CALL" and after not in ("{", "("):
            raise DataError("queries only read the graph, so procedures are refused: CALL can only start a subquery")
    if keys[1] not in OPENINGS:
        raise DataError(
            f"a query starts with MATCH, OPTIONAL MATCH, WITH, UNWIND, CALL or RETURN, not {tokens[0].text}"
        )


def _check_function(tokens: list[Token], bracket: int) -> None:
    first = bracket - 1
    if first < 0 or tokens[first].kind not in ("word", "quoted"):
        return
    while first >= 2 and tokens[first - 1].key == "." and tokens[first - 2].kind in ("word", "quoted"):
        first -= 2
    name = "".join(token.name for token in tokens[first:bracket])
    if "." in name and name.rpartition(".")[0].upper() not in NAMESPACES:
        raise DataError(f"queries only read the graph, so the plug-in function {name} is refused")

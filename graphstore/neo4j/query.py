"""Users' Cypher: checked by the server's own plan, stopped at its time limit, and answered in JSON values."""

import math
import re
import threading
from concurrent.futures import Future
from typing import Any

import neo4j
from neo4j.graph import Entity, Node, Path
from neo4j.spatial import Point

from graphstore.neo4j.connection import Connection, code_of, message_of
from graphstore.neo4j.layout import INTERNAL, MARK, UNIQUE
from graphstore.store import Rows
from graphstore.tokens import tokenize
from sctrack.errors import DataError

LONGEST_SECONDS = 1e6
# Read mode refuses writes, but would run these.
_REFUSED_OPERATORS = ("LoadCSV", "ProcedureCall", "Show", "Terminate", "Transaction", "Administration")
_REFUSED_SUBQUERY = re.compile(r"\b(COLLECT|COUNT|EXISTS) \{.*\b(LOAD CSV|CALL [\w`])", re.DOTALL)
_HIDDEN_NAMES = {MARK, INTERNAL, *UNIQUE}


class TooSlow(DataError):
    """The query met its time limit."""


def answer(connection: Connection, cypher: str, parameters: dict[str, Any], timeout: float) -> Rows:
    """The server notices a time limit up to two seconds late, so the query is waited for from another thread."""
    reply: Future[Rows] = Future()
    timeout = min(timeout, LONGEST_SECONDS)

    def ask() -> None:
        try:
            reply.set_result(_ask(connection, cypher, parameters, timeout))
        except BaseException as error:
            reply.set_exception(error)

    threading.Thread(target=ask, daemon=True).start()
    try:
        return reply.result(timeout)
    except TimeoutError:
        pass
    except (TypeError, OverflowError, ValueError) as error:
        raise DataError(f"a parameter must be a number, text, a list or a map: {error}") from error
    except DataError as error:
        if code_of(error).startswith("Neo.ClientError.Statement."):
            raise DataError(_mistake(error.__cause__)) from error.__cause__
        if "TransactionTimedOut" not in code_of(error):
            raise
    raise TooSlow(f"the query was stopped at its time limit of {timeout:g} s")


def _ask(connection: Connection, cypher: str, parameters: dict[str, Any], timeout: float) -> Rows:
    with connection.transaction(timeout, neo4j.READ_ACCESS) as transaction:
        narrowed = without_internal_nodes(cypher)
        for text in dict.fromkeys([cypher, narrowed]):  # a mistake is reported in the user's own text
            summary = transaction.run(f"EXPLAIN\n{text}", parameters).consume()
            if summary.query_type != "r" or _reaches_out(summary.plan or {}):
                raise DataError("queries only read the graph: this one would write, load, administer or call out")
        result = transaction.run(narrowed, parameters)
        return list(result.keys()), [list(map(_plain, row)) for row in result if not any(map(_is_hidden, row))]


def _mistake(error: Any) -> str:
    """The engine's message without its drawing of the query, and with the line counted as if without EXPLAIN."""
    if place := re.match(r"(.*?) \(line (\d+), column (\d+) \(offset", error.message, re.DOTALL):
        return f"{' '.join(place[1].split())} (line {max(int(place[2]) - 1, 1)}, column {place[3]})"
    return message_of(error)


def _reaches_out(plan: dict[str, Any]) -> bool:
    """A subquery inside an expression has no operators of its own in the plan, only its text."""
    return (
        plan.get("operatorType", "").startswith(_REFUSED_OPERATORS)
        or bool(_REFUSED_SUBQUERY.search(plan.get("args", {}).get("Details", "")))
        or any(map(_reaches_out, plan.get("children", [])))
    )


def without_internal_nodes(cypher: str) -> str:
    """Internal nodes have no relationships, so it is a lone `MATCH (n)` that meets them: make it `MATCH (n:!...)`."""
    tokens = tokenize(cypher)
    keys = [token.key for token in tokens] + [""] * 3
    for place in reversed(range(len(tokens) - 2)):
        if keys[place : place + 2] == ["MATCH", "("]:
            end = place + 2 + (tokens[place + 2].kind in ("word", "quoted"))
            if keys[end] == ")" and keys[end + 1] not in ("-", "<", ",", "("):
                cypher = f"{cypher[: tokens[end].start]}:!{INTERNAL}{cypher[tokens[end].start :]}"
    return cypher


def _is_hidden(value: Any) -> bool:
    return INTERNAL in value.labels if isinstance(value, Node) else isinstance(value, str) and value in _HIDDEN_NAMES


def _plain(value: Any) -> Any:
    if isinstance(value, float):
        return value if math.isfinite(value) else None
    if value is None or isinstance(value, str | int):
        return value
    if isinstance(value, dict | Entity):
        return {key: _plain(item) for key, item in value.items() if key != MARK}
    if isinstance(value, list | bytes | Point):
        return [_plain(item) for item in value if not _is_hidden(item)]
    if isinstance(value, Path):
        steps = zip(value.relationships, value.nodes[1:], strict=True)
        return [_plain(item) for item in [value.start_node, *(item for step in steps for item in step)]]
    return str(value)  # a date, a time or a duration, in ISO 8601

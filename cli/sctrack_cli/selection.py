"""The detections that an option names, as a list of ids or as a Cypher query."""

from collections.abc import Iterator
from typing import Any

from graphstore import Entry, Store
from sctrack.errors import DataError


def selected(store: Store, entry: Entry, text: str) -> list[int]:
    """Of all the detections that a query returns, only this experiment's count."""
    words, name = text.replace(",", " ").split(), entry.info.name
    if words and all(word.removeprefix("-").isdecimal() for word in words):
        return [int(word) for word in words]
    columns, rows = store.rows(text, {"experiment": name})
    found = [node for row in rows for node in _detections_in(dict(zip(columns, row, strict=True)))]
    if not found and any(value not in (None, []) for row in rows for value in row):
        raise DataError("the query must return Detection nodes, as in `MATCH (d:Detection) WHERE d.area < 20 RETURN d`")
    if store.entry(name).revision != entry.revision:
        raise DataError(f"{name!r} changed while the query ran: try again")
    return sorted({node["id"] for node in found if node["experiment"] == name})


def _detections_in(value: Any) -> Iterator[dict[str, Any]]:
    """An id alone could be any experiment's, so it counts only beside the experiment's name."""
    if isinstance(value, dict) and "experiment" in value and isinstance(value.get("id"), int):
        yield value
    elif isinstance(value, dict | list):
        for inner in value.values() if isinstance(value, dict) else value:
            yield from _detections_in(inner)

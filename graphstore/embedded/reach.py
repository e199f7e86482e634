"""How much of the graph a query can see. Indexing takes time for each property, so the rest is left out."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

from graphstore.embedded.source import Source
from graphstore.schema import NODES, RELATIONSHIPS, GraphRows
from graphstore.tokens import Token

_OF_DETECTIONS = {"Detection", *(kind for kind, (_, target, _) in RELATIONSHIPS.items() if target == "Detection")}
# What most statistics read of a Detection, and the names that a query may be reading of something else.
_COMMON = {
    "frame",
    "rejected",
    *NODES["Experiment"],
    *NODES["Track"],
}
MOST_EXTRAS = 2  # each choice of them is a file

# These read the query with a space after each token, and N for each name.
_UNLABELLED_START = r"(?:MATCH|[,={(\[]) \( (?:N )?+(?!: )"
_OPEN_ENDED = re.compile(
    "|".join(
        [
            r"- - ",  # a relationship of any type
            r"- \[ (?!(?:N )?: N )",
            r"[:|&] (?:\( )*(?:[!%]|\$ \()",  # any label, any label but one, or a computed label
            _UNLABELLED_START + r"(?!\) (?:< )?- \[ )(?:\) |\{ |\$|WHERE |IS )",  # any node
        ]
    )
)
_NO_STEPS = re.compile(r"\* (?!\d*[1-9]|\] |\.\. )|[\])>-] (?:\{ [0,]|\* )")  # as in *0.., where any node matches


@dataclass(frozen=True)
class Reach:
    depth: str  # "tracks": no detections; "some": their common properties; or "all"
    extras: tuple[str, ...] = ()  # for "some": further properties, and NEXT for links with none

    @classmethod
    def of(cls, cypher: str, parameters: dict[str, Any]) -> Reach:
        """All, when in doubt."""
        source = Source(cypher)
        if _is_open_ended(source.tokens):
            return ALL
        if not any(token.name in _OF_DETECTIONS for token in source.tokens):
            return cls("tracks")
        if _uses_whole_nodes(source):
            return ALL
        extras = set(_properties(source, parameters)) - _COMMON
        if len(extras) > MOST_EXTRAS or extras & set(RELATIONSHIPS["NEXT"][2]):
            return ALL
        return cls("some", tuple(sorted(extras | ({"NEXT"} & {token.name for token in source.tokens}))))

    def cut(self, rows: GraphRows) -> GraphRows:
        if self.depth == "tracks":
            return replace(rows, detections=rows.detections.clear(), links=rows.links.clear())
        if self.depth == "some":
            unread = set(rows.detections.columns) - _COMMON - set(self.extras)
            detections = rows.detections[[name for name in rows.detections.columns if name not in unread]]
            links = rows.links.select("source", "target")
            return replace(rows, detections=detections, links=links if "NEXT" in self.extras else links.clear())
        return rows


ALL = Reach("all")


def _is_open_ended(tokens: list[Token]) -> bool:
    """Whether a pattern could match a Detection without naming one."""
    shape = "".join(_shape(token) + " " for token in tokens)
    patterns = " ".join(re.findall(r"- \[ [^\]]*\] - (?:> )?(?:\S+ ){0,2}", shape))
    return bool(_OPEN_ENDED.search(shape) or (_NO_STEPS.search(patterns) and re.search(_UNLABELLED_START, shape)))


def _shape(token: Token) -> str:
    if token.kind == "string":
        return "''"
    if token.kind == "parameter":
        return "$"
    return "N" if token.kind in ("word", "quoted") and token.key not in ("MATCH", "WHERE", "IS") else token.key


def _uses_whole_nodes(source: Source) -> bool:
    """Whether a node or a relationship is used for more than matching, counting and reading a property by name."""
    projections = list(source.projections())
    items = [(source.key(p.keyword), item.expression) for p in projections for item in p.items if item.alias is None]
    passed_on = {span[0] for keyword, span in items if keyword == "WITH" and len(span) == 1}
    has_path = any(
        source.key(bracket - 1).endswith(("SHORTESTPATH", "SHORTESTPATHS"))
        or (source.key(bracket - 1) == "=" and source.opens_pattern(bracket))
        for bracket in source.closing
    )
    if has_path or any(keyword == "RETURN" and source.keys(span) == ["*"] for keyword, span in items):
        return True
    entities = source.entities()
    return not all(
        source.key(place + 1) == "."
        or place in passed_on
        or (place - 1 in source.closing and source.opens_pattern(place - 1))
        or source.keys(range(place - 2, place + 2)) == ["COUNT", "(", token.key, ")"]
        or (source.kind(place + 2) == "parameter" and source.keys(range(place + 1, place + 4, 2)) == ["[", "]"])
        for place, token in enumerate(source.tokens)
        if token.kind in ("word", "quoted") and token.name in entities
    )


def _properties(source: Source, parameters: dict[str, Any]) -> Iterator[str]:
    for place, token in enumerate(source.tokens):
        before, after, bracket = source.key(place - 1), source.key(place + 1), source.within[place]
        if before == "." or (after == ":" and bracket is not None and source.key(bracket) == "{"):
            yield token.name
        elif token.kind == "parameter" and (before, after) == ("[", "]"):
            yield str(parameters.get(token.name))

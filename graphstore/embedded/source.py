"""A query's tokens, with just enough structure to find calls and RETURN items and to replace them."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

from graphstore.tokens import tokenize

CLAUSES = set("MATCH OPTIONAL WHERE WITH UNWIND CALL RETURN UNION ORDER SKIP OFFSET LIMIT".split())


@dataclass(frozen=True)
class Item:
    """One item of a RETURN or a WITH."""

    expression: range  # of tokens
    alias: int | None


@dataclass(frozen=True)
class Projection:
    keyword: int
    items: list[Item]
    order: list[range]  # the expressions of its ORDER BY
    stop: int  # after its ORDER BY, SKIP and LIMIT


class Source:
    """Places are indexes of tokens. Replacing changes `text`, and never the tokens or their places."""

    def __init__(self, cypher: str) -> None:
        self.original, self.tokens = cypher, [token for token in tokenize(cypher) if token.key != ";"]
        self.all = range(len(self.tokens))
        self._texts = [token.text for token in self.tokens]
        self._gaps = ["", *(" " * (a.stop < b.start) for a, b in pairwise(self.tokens))]
        self.closing: dict[int, int] = {}  # by opening bracket, inner pairs first
        self.within: list[int | None] = []  # for each token, the bracket that it is inside
        opened: list[int] = []
        for place in self.all:
            if opened and self.key(place) in (")", "]", "}"):
                self.closing[opened.pop()] = place
            self.within.append(opened[-1] if opened else None)
            if self.key(place) in ("(", "[", "{"):
                opened.append(place)

    def key(self, place: int) -> str:
        return self.tokens[place].key if place in self.all else ""

    def kind(self, place: int) -> str:
        return self.tokens[place].kind if place in self.all else ""

    def keys(self, span: range) -> list[str]:
        return [self.key(place) for place in span]

    def written(self, span: range) -> str:
        return self.original[self.tokens[span[0]].start : self.tokens[span[-1]].stop]

    def text(self, span: range) -> str:
        return "".join(self._gaps[place] + self._texts[place] for place in span).strip()

    def replace(self, span: range, text: str) -> None:
        for place in span:
            self._gaps[place] = self._texts[place] = ""
        self._texts[span[0]] = f" {text} "

    def add_before(self, place: int, text: str) -> None:
        self._texts[place] = f" {text} {self._texts[place]}"

    def add_after(self, place: int, text: str) -> None:
        self._texts[place] += f" {text} "

    def split(self, span: range) -> list[range]:
        """At the commas that are in no bracket of the span's own."""
        commas = [place for place in span if self.key(place) == "," and self.within[place] == self.within[span[0]]]
        return [part for a, b in pairwise([span.start - 1, *commas, span.stop]) if (part := range(a + 1, b))]

    def calls(self) -> Iterator[tuple[str, range, list[range]]]:
        """Each function's name in capitals, its whole call and its arguments. Inner calls come first."""
        for start, end in self.closing.items():
            if self.key(start) == "(" and self.kind(start - 1) == "word" and self.key(start - 2) != ".":
                yield self.key(start - 1), range(start - 1, end + 1), self.split(range(start + 1, end))

    def opens_pattern(self, bracket: int) -> bool:
        """Whether this is the ( of a node or the [ of a relationship."""
        before, end = self.key(bracket - 1), self.closing.get(bracket, bracket)
        if self.key(bracket) == "[":
            return before == "-" and self.key(end + 1) == "-"
        is_joined = self.keys(range(end + 1, end + 3)) in (["-", "["], ["-", "-"], ["<", "-"])
        is_reached = self.keys(range(bracket - 2, bracket)) in (["-", ">"], ["]", "-"], ["-", "-"])
        is_labelled = ":" in self.keys(range(bracket + 1, bracket + 3))
        return self.key(bracket) == "(" and (before == "MATCH" or is_joined or is_reached or is_labelled)

    def entities(self) -> set[str]:
        """The variables of nodes and relationships."""
        return {
            self.tokens[bracket + 1].name
            for bracket in self.closing
            if self.kind(bracket + 1) in ("word", "quoted") and self.opens_pattern(bracket)
        }

    def is_clause(self, place: int) -> bool:
        before, after = self.key(place - 1), self.key(place + 1)
        if self.key(place) == "ORDER" and after != "BY":
            return False
        is_name = before in (".", ":", ",", "AS", "BY", "RETURN", "STARTS", "ENDS") or after in (":", ",", "AS", "")
        return self.key(place) in CLAUSES and not is_name

    def projections(self) -> Iterator[Projection]:
        for keyword in self.all:
            if self.key(keyword) in ("RETURN", "WITH") and self.is_clause(keyword):
                stop = self._clause_end(keyword)
                items = self.split(range(keyword + 1 + (self.key(keyword + 1) == "DISTINCT"), stop))
                order = []
                if self.key(stop) == "ORDER":
                    order = self.split(range(stop + 2, stop := self._clause_end(stop)))
                while self.key(stop) in ("SKIP", "OFFSET", "LIMIT"):
                    stop = self._clause_end(stop)
                order = [span[:-1] if self.key(span[-1]).startswith(("ASC", "DESC")) else span for span in order]
                if items:
                    yield Projection(keyword, [self._item(span) for span in items], order, stop)

    def _item(self, span: range) -> Item:
        return Item(span[:-2], span[-1]) if len(span) > 2 and self.key(span[-2]) == "AS" else Item(span, None)

    def _clause_end(self, keyword: int) -> int:
        bracket = self.within[keyword]
        end = len(self.all) if bracket is None else self.closing.get(bracket, len(self.all))
        return next((p for p in range(keyword + 1, end) if self.within[p] == bracket and self.is_clause(p)), end)

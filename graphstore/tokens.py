"""Splits Cypher into tokens, so that nothing mistakes a string, a comment or a quoted name for a keyword."""

import re
from typing import NamedTuple

from sctrack.errors import DataError

LONGEST_QUERY = 100_000  # characters

_TOKEN = re.compile(
    r"""
      (?P<space>     \s+ | //[^\r\n]* | /\*.*?\*/ )
    | (?P<string>    '(?:[^'\\]|\\.)*+' | "(?:[^"\\]|\\.)*+" )
    | (?P<quoted>    (?:`[^`]*`)+ )
    | (?P<parameter> \$(?:\w+|(?:`[^`]*`)+) )
    | (?P<number>    0x[0-9a-fA-F]+ | 0o[0-7]+ | (?:\d+(?:\.\d+)?|\.\d+)(?:[eE][+-]?\d+)? )
    | (?P<word>      \w+ )
    | (?P<unclosed>  ['"`] | /\* )
    | (?P<symbol>    \.\. | <> | <= | >= | =~ | != | . )
    """,
    re.VERBOSE | re.DOTALL,
)
_ESCAPE = re.compile(r"\\(?:u+([0-9a-fA-F]{4})|.)", re.DOTALL)


class Token(NamedTuple):
    kind: str  # a group's name in _TOKEN
    text: str
    start: int

    @property
    def stop(self) -> int:
        return self.start + len(self.text)

    @property
    def key(self) -> str:
        """What to compare with a keyword or a symbol. A string or a quoted name keeps its quotes, so equals neither."""
        return self.text.upper()

    @property
    def name(self) -> str:
        """A word, quoted name or parameter without its punctuation."""
        text = self.text.removeprefix("$")
        return text[1:-1].replace("``", "`") if text.startswith("`") else text


def tokenize(cypher: str) -> list[Token]:
    """The tokens, without spaces and comments."""
    if len(cypher) > LONGEST_QUERY:
        raise DataError(f"a query has at most {LONGEST_QUERY:,} characters: pass long lists as parameters")
    tokens = []
    for match in _TOKEN.finditer(cypher):
        token = Token(match.lastgroup or "", match[0], match.start())
        if token.kind == "unclosed":
            raise DataError(f"the query never closes the {token.text} at character {token.start + 1}")
        _check_escapes(token)
        if token.kind != "space":
            tokens.append(token)
    return tokens


def _check_escapes(token: Token) -> None:
    """Neo4j expands \\uXXXX before it reads a query, so one could end a string or a comment unseen, or spell a word."""
    if token.kind == "string":
        hidden = any(code and chr(int(code, 16)) in "'\"\\" for code in _ESCAPE.findall(token.text))
    else:
        hidden = token.text == "\\" or re.search(r"\\u+[0-9a-fA-F]{4}", token.text) is not None
    if hidden:
        raise DataError(f"write the character itself, not a backslash escape, at character {token.start + 1}")

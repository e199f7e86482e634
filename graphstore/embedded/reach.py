"""Whether a query can meet a Detection. One that cannot is answered from a graph a hundredth the size."""

import re

from graphstore.schema import RELATIONSHIPS
from graphstore.tokens import Token, tokenize

_OF_DETECTIONS = {"Detection", *(kind for kind, (_, target, _) in RELATIONSHIPS.items() if target == "Detection")}

# These read the query with a space after each token, and N for each name.
_UNLABELLED_START = r"(?:MATCH|[,={(\[]) \( (?:N |MATCH )?+(?!: )"
_OPEN_ENDED = re.compile(
    "|".join(
        [
            r"- - ",  # a relationship of any type
            r"- \[ (?!(?:N )?: N )",
            r"[:|&] (?:\( )*[!%$]",  # any label, any label but one, or a computed label
            _UNLABELLED_START + r"(?!\) (?:< )?- \[ )(?:\) |\{ |\$|WHERE |IS )",  # any node
        ]
    )
)
_NO_STEPS = re.compile(r"\* (?!\d*[1-9]|\] |\.\. )|[\])>-] (?:\{ [0,]|\* )")  # as in *0.., where any node matches


def needs_detections(cypher: str) -> bool:
    """True when in doubt."""
    tokens = tokenize(cypher)
    if any(token.name in _OF_DETECTIONS for token in tokens):
        return True
    shape = "".join(_shape(token) + " " for token in tokens)
    patterns = " ".join(re.findall(r"- \[ [^\]]*\] - (?:> )?(?:\S+ ){0,2}", shape))
    return bool(_OPEN_ENDED.search(shape) or (_NO_STEPS.search(patterns) and re.search(_UNLABELLED_START, shape)))


def _shape(token: Token) -> str:
    if token.kind == "string":
        return "''"
    if token.kind == "parameter":
        return "$"
    return "N" if token.kind in ("word", "quoted") and token.key not in ("MATCH", "WHERE", "IS") else token.key

"""People's decisions, replayed in order over the tracker's result."""

from collections.abc import Sequence
from typing import Any

from sctrack.graph import TrackGraph

type Correction = dict[str, Any]


def replay(result: TrackGraph, corrections: Sequence[Correction]) -> TrackGraph:
    if corrections:
        raise NotImplementedError
    return result

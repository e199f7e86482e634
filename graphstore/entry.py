"""A store's small record of one experiment: enough to list it, and to find its parts."""

from __future__ import annotations

import json
import re
from dataclasses import asdict, dataclass, replace
from typing import Any

from sctrack.errors import DataError
from sctrack.info import Info

FORMAT_VERSION = 1


@dataclass(frozen=True)
class Entry:
    info: Info
    frames: int
    width: int
    height: int
    method: str | None  # None until tracked
    counts: dict[str, int]
    parts: dict[str, str]  # the id of each part: input, previews, result, corrections. Parts never change.
    revision: str  # new with every change
    turn: float = 0  # seconds for which other writers give way to one whose slow change they kept overtaking

    def to_json(self) -> dict[str, Any]:
        return json.loads(json_text(asdict(self)))

    @classmethod
    def from_json(cls, fields: dict[str, Any]) -> Entry:
        """Raises ValueError, KeyError or TypeError if the fields are damaged."""
        entry = replace(cls(**fields), info=Info(**fields["info"]))
        if not all(re.fullmatch("[0-9a-f]{32}", id) for id in [entry.parts["input"], *entry.parts.values()]):
            raise ValueError(f"the parts of {entry.info.name!r} are misnamed")
        return entry


def json_text(value: Any) -> str:
    """Numpy's numbers, which come with data from Python, are written as plain ones."""
    return json.dumps(value, default=lambda number: number.item())


def check_version(version: int, location: str) -> None:
    if not isinstance(version, int) or version < 1:
        raise DataError(f"{location}: the store is damaged: its format version is {version!r}")
    if version > FORMAT_VERSION:
        raise DataError(f"{location}: the store has format {version}, which needs a newer sctrack")

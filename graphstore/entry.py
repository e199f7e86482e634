"""A store's small record of one experiment: enough to list it, and to find its parts."""

from __future__ import annotations

from dataclasses import asdict, dataclass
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

    def to_json(self) -> dict[str, Any]:
        return asdict(self)

    @classmethod
    def from_json(cls, fields: dict[str, Any]) -> Entry:
        return cls(**fields | {"info": Info(**fields["info"])})


def check_version(version: int, location: str) -> None:
    if version != FORMAT_VERSION:
        raise DataError(f"{location}: the store has format {version}, which needs a newer sctrack")

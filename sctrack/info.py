"""What a person says about an experiment. It can change without ingesting again."""

import math
from dataclasses import dataclass, field

from sctrack.errors import DataError

LONGEST_TEXT = 200

# Tags become properties of the Experiment node, beside these.
NOT_TAGS = ("name", "condition", "frames", "width", "height", "minutes_per_frame", "microns_per_pixel", "method")


@dataclass(frozen=True)
class Info:
    name: str
    condition: str | None = None
    tags: dict[str, str] = field(default_factory=dict)
    minutes_per_frame: float | None = None
    microns_per_pixel: float | None = None

    def __post_init__(self) -> None:
        _check_text("an experiment's name", self.name)
        if self.condition is not None:
            _check_text("a condition", self.condition)
        for key, value in self.tags.items():
            _check_text("a tag's name", key)
            _check_text(f"the tag {key!r}", value)
            if key in NOT_TAGS or key.startswith("_"):
                raise DataError(f"a tag cannot be named {key!r}: sctrack uses that name itself")
        for key in ("minutes_per_frame", "microns_per_pixel"):
            number = getattr(self, key)
            if number is not None and not 0 < number < math.inf:
                raise DataError(f"{key} must be a number above 0, not {number}")


def _check_text(what: str, text: str) -> None:
    if not text.strip() or len(text) > LONGEST_TEXT:
        raise DataError(f"{what} must have 1 to {LONGEST_TEXT} characters")
    if any(c < " " or "\x7f" <= c <= "\x9f" or "\ud800" <= c <= "\udfff" for c in text):
        raise DataError(f"{what} cannot hold control characters: {text!r}")

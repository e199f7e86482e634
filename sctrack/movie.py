"""What was ingested: the part of an experiment that never changes."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from sctrack.arrays import Array
from sctrack.detections import Detections


@dataclass(frozen=True, eq=False)
class Movie:
    detections: Detections  # sorted by frame
    frames: int
    width: int
    height: int
    imported_parent: Array | None = None  # if tracked elsewhere, each detection's parent, or -1
    channels: tuple[str, ...] = ()  # the image's channels, if there was an image
    previews: Sequence[bytes] = ()  # a JPEG of each frame and channel, at [frame * len(channels) + channel]
    source: dict[str, Any] = field(default_factory=dict)  # JSON facts that a writer needs, such as frame names
    minutes_per_frame: float | None = None  # the calibration that the files stated; an experiment's own may differ
    microns_per_pixel: float | None = None

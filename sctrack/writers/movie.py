"""A video that browsers play: H.264 in MP4, or VP9 in WebM."""

from fractions import Fraction
from pathlib import Path
from typing import Any

import av

from sctrack.experiment import Experiment
from sctrack.writers.overlay import Overlay

SMALLEST, LARGEST = 1024, 2048  # the longer side: room for the names, and no more than every decoder takes
CODECS = {  # each with its settings, and its container's
    ".mp4": ("libx264", {"crf": "20", "preset": "veryfast"}, {"movflags": "faststart"}),
    ".webm": ("libvpx-vp9", {"crf": "28", "b": "0", "deadline": "realtime", "cpu-used": "7"}, {}),
}


def write(experiment: Experiment, path: Path, *, channel: str | None = None, fps: float = 10) -> None:
    width, height = size = _size(experiment.movie.width, experiment.movie.height)
    overlay = Overlay(experiment, size, [str(track + 1) for track in range(len(experiment.graph.tracks))], channel)
    codec, settings, container = CODECS[path.suffix.lower()]
    with av.open(str(path), "w", container_options=container) as video:
        stream: Any = video.add_stream(codec, Fraction(fps).limit_denominator(1000), settings)
        encoder = stream.codec_context
        encoder.width, encoder.height, encoder.pix_fmt = width, height, "yuv420p"
        for picture in overlay.pictures():
            video.mux(stream.encode(av.VideoFrame.from_ndarray(picture, "rgb24")))
        video.mux(stream.encode())


def _size(width: int, height: int) -> tuple[int, int]:
    """Even sides, which the codecs need."""
    longer = max(width, height)
    scale = min(max(longer, SMALLEST), LARGEST) / longer
    return 2 * max(round(width * scale / 2), 8), 2 * max(round(height * scale / 2), 8)

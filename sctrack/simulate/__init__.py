"""Seeded movies of dividing, moving cells, with a segmenter's faults and known lineages."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from sctrack.arrays import Array, texts
from sctrack.detections import Detections
from sctrack.graph import TrackGraph
from sctrack.movie import Movie
from sctrack.simulate.classes import noisy_classes
from sctrack.simulate.culture import Culture, Mitosis
from sctrack.simulate.faults import Faults, spoil
from sctrack.simulate.filming import film

__all__ = ["Culture", "Faults", "Mitosis", "Simulation", "simulate"]

BACKGROUND, CAMERA_NOISE = 200, 40


class Frames(Sequence[Array]):
    """Frames that are drawn when they are asked for."""

    def __init__(self, count: int, draw: Callable[[int], Array]) -> None:
        self._count, self._draw = count, draw

    def __len__(self) -> int:
        return self._count

    def __getitem__(self, index: Any) -> Any:
        chosen = range(self._count)[index]
        return [self._draw(frame) for frame in chosen] if isinstance(index, slice) else self._draw(chosen)


@dataclass(frozen=True)
class Simulation:
    truth: TrackGraph  # the true cells, links and classes
    movie: Movie  # what a segmenter made of them
    seed: int

    @property
    def masks(self) -> Frames:
        found = self.movie.detections
        return Frames(self.movie.frames, lambda frame: self._paint(found, found.label, frame, np.int32))

    @property
    def images(self) -> Frames:
        return Frames(self.movie.frames, self._photograph)

    def _paint(self, cells: Detections, values: Array, frame: int, dtype: type) -> Array:
        ids = np.arange(*np.searchsorted(cells.frame, [frame, frame + 1]))
        return cells.outlines.take(ids).paint(values[ids], np.zeros((self.movie.height, self.movie.width), dtype))

    def _photograph(self, frame: int) -> Array:
        import cv2

        cells, rng = self.truth.detections, np.random.default_rng([self.seed, frame])
        light = cv2.GaussianBlur(self._paint(cells, cells.measurements["mean_1"], frame, np.float32), (0, 0), 1.2)
        return (light + rng.normal(BACKGROUND, CAMERA_NOISE, light.shape)).clip(0, 65535).astype(np.uint16)


def simulate(culture: Culture | None = None, faults: Faults | None = None, seed: int = 0) -> Simulation:
    rng = np.random.default_rng(seed)
    truth = film(culture or Culture(), rng)
    spoilt = spoil(truth, faults or Faults(), rng)
    raw = noisy_classes(truth, rng)
    classes = rng.choice(raw, len(spoilt.detections)) if len(raw) else texts(0)
    classes[spoilt.shown_by] = raw[spoilt.cell]
    found = replace(spoilt.detections, raw_class=classes, measurements={})
    return Simulation(truth, replace(truth.movie, detections=found, imported_parent=None), seed)

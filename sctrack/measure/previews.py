"""Small 8-bit JPEG copies of the images, for viewing. One contrast serves the whole movie, so that changes show."""

import math
from collections.abc import Iterable

import cv2
import numpy as np

from sctrack.arrays import Array

LONGEST_SIDE = 2048
PIXELS_IN_ALL = 1_000_000_000  # a long movie gets smaller previews
PERCENTILES = (0.1, 99.95)
QUALITY = 80


def preview_size(width: int, height: int, count: int) -> tuple[int, int]:
    scale = min(1, LONGEST_SIDE / max(width, height), math.sqrt(PIXELS_IN_ALL / (count * width * height)))
    return max(round(width * scale), 1), max(round(height * scale), 1)


def brightness_range(image: Array) -> Array:
    """(low, high) for each channel of one frame, less its few extreme pixels."""
    step = math.ceil(max(image.shape[1:]) / 512)
    return np.percentile(_finite(image[:, ::step, ::step]), PERCENTILES, axis=(1, 2)).T


def contrast(ranges: Iterable[Array]) -> Array:
    """(black, white) for each channel: the range that holds those of all these frames."""
    low, high = np.stack(list(ranges)).T
    black, white = low.min(axis=1), high.max(axis=1)
    return np.stack([black, np.where(white > black, white, black + 1)], axis=1)


def previews(image: Array, levels: Array, size: tuple[int, int]) -> list[bytes]:
    def jpeg(plane: Array, black: float, white: float) -> bytes:
        small = cv2.resize(_finite(plane), size, interpolation=cv2.INTER_AREA)
        grey = cv2.convertScaleAbs(np.maximum(small - black, 0), alpha=255 / (white - black))
        return cv2.imencode(".jpg", grey, [cv2.IMWRITE_JPEG_QUALITY, QUALITY])[1].tobytes()

    return [jpeg(plane, black, white) for plane, (black, white) in zip(image, levels.tolist(), strict=True)]


def _finite(pixels: Array) -> Array:
    floats = pixels.astype(np.float32, order="C")
    return np.nan_to_num(floats, copy=False, posinf=0, neginf=0) if pixels.dtype.kind == "f" else floats

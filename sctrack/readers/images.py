"""Adds what the microscope's images give: intensities, previews, channel names and calibration."""

from dataclasses import replace

import numpy as np

from sctrack.arrays import Array
from sctrack.errors import DataError
from sctrack.measure.intensity import measure_intensities
from sctrack.measure.previews import brightness_range, contrast, preview_size, previews
from sctrack.movie import Movie
from sctrack.readers.stack import Stack

FRAMES_FOR_CONTRAST = 12


def with_images(movie: Movie, images: Stack, ring: int, frames: int | None) -> Movie:
    if (images.width, images.height) != (movie.width, movie.height):
        raise DataError(
            f"{images.name}: the images are {images.width} x {images.height}, "
            f"but the masks are {movie.width} x {movie.height}"
        )
    if len(range(images.frames)[:frames]) != movie.frames:
        raise DataError(f"{images.name}: there are {images.frames:,} frames, but the segmentation has {movie.frames:,}")
    found, levels = movie.detections, _levels(images, movie.frames)
    starts = np.searchsorted(found.frame, np.arange(movie.frames + 1))
    size = preview_size(movie.width, movie.height, movie.frames * len(images.channels))

    def measure(number: int, image: Array | None) -> tuple[dict[str, Array], list[bytes]]:
        if image is None:
            return {}, previews(np.zeros((len(levels), 1, 1)) + levels[:, :1, None], levels, size)
        outlines = found.outlines.take(np.arange(starts[number], starts[number + 1]))
        return measure_intensities(outlines, np.ascontiguousarray(image), ring), previews(image, levels, size)

    measurements, pictures = dict(found.measurements), []
    for number, (columns, jpegs) in enumerate(images.map(measure, range(movie.frames), "measuring")):
        pictures += jpegs
        for name, column in columns.items():
            if name not in measurements:
                measurements[name] = np.full(len(found), np.nan)
            measurements[name][starts[number] : starts[number + 1]] = column
    return replace(
        movie,
        detections=replace(found, measurements=measurements),
        channels=images.channels,
        previews=pictures,
        minutes_per_frame=movie.minutes_per_frame or images.minutes_per_frame,
        microns_per_pixel=movie.microns_per_pixel or images.microns_per_pixel,
    )


def _levels(images: Stack, frames: int) -> Array:
    def sample(number: int, image: Array | None) -> Array | None:
        if image is not None and image.dtype.kind not in "buif":
            raise DataError(f"{images.name_of(number)}: pixels must be real numbers, not {image.dtype}")
        return None if image is None else brightness_range(image)

    numbers = np.unique(np.linspace(0, frames - 1, FRAMES_FOR_CONTRAST).astype(int)).tolist()
    return contrast(found for found in images.map(sample, numbers, "setting contrast") if found is not None)

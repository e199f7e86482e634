"""The brightness of the cells of one frame, of the ring around each, and of the background near each."""

import cv2
import numpy as np

from sctrack.arrays import Array
from sctrack.outlines import Outlines

HALO = 2  # pixels next to a cell or its ring, which its light still reaches
SAMPLES = np.linspace(-1, 1, 21)  # the grid on which the background is sampled, along each side of its window
NARROWEST_MARGIN = 16
FEWEST_SAMPLES = 10
CELLS_AT_ONCE = 2_000


def measure_intensities(outlines: Outlines, image: Array, ring: int = 0) -> dict[str, Array]:
    """`image` is (channel, y, x). Each name ends in its channel's number, from 1."""
    count, shape = len(outlines), image.shape[1:]
    owner, x, y = outlines.pixels()
    inside, area = y * shape[1] + x, np.bincount(owner, minlength=count)
    taken = np.zeros(shape, np.uint8)
    np.put(taken, inside, 1)
    columns = {}
    if ring:
        ring_owner, in_ring = _rings(outlines, taken, ring)
        columns["ring_area"] = np.where(area, np.bincount(ring_owner, minlength=count), np.nan)
        np.put(taken, in_ring, 1)
    free = cv2.dilate(taken, np.ones((2 * HALO + 1,) * 2, np.uint8)) == 0
    backgrounds = _backgrounds(outlines, image, free if free.any() else taken == 0, ring)

    for channel, (plane, background) in enumerate(zip(image, backgrounds, strict=True), 1):
        values = plane.take(inside).astype(float)
        mean = _means(owner, values, count)
        measured = {
            "mean": mean,
            "variance": _means(owner, (values - mean[owner]) ** 2, count),
            "total": np.where(area, np.bincount(owner, values, count), np.nan),
            "background": np.where(area, background, np.nan),
            "net_mean": mean - background,
            "net_total": (mean - background) * area,
        }
        if ring:
            measured["ring_mean"] = _means(ring_owner, plane.take(in_ring).astype(float), count)
            measured["ring_net_mean"] = measured["ring_mean"] - background
        columns |= {f"{name}_{channel}": column for name, column in measured.items()}
    return columns


def _means(owner: Array, values: Array, count: int) -> Array:
    sizes = np.bincount(owner, minlength=count)
    return np.bincount(owner, values, count) / np.where(sizes, sizes, np.nan)


def _rings(outlines: Outlines, cells: Array, width: int) -> tuple[Array, Array]:
    """The pixels outside all cells and within `width` of one, as (the nearest cell, flat index)."""
    outside = 1 - cells
    distance = cv2.distanceTransform(outside, cv2.DIST_L2, cv2.DIST_MASK_PRECISE)
    pixels = np.flatnonzero((distance > 0) & (distance < width + 1e-3))
    _, nearest = cv2.distanceTransformWithLabels(outside, cv2.DIST_L2, cv2.DIST_MASK_5, labelType=cv2.DIST_LABEL_PIXEL)
    owners = outlines.paint(np.arange(len(outlines)), np.zeros(cells.shape, np.int32))
    nearest = nearest.astype(np.int32, copy=False)
    owner_of = np.zeros(np.count_nonzero(cells) + 1, np.int64)
    owner_of[nearest[cells > 0]] = owners[cells > 0]
    return owner_of[nearest.take(pixels)], pixels


def _backgrounds(outlines: Outlines, image: Array, free: Array, ring: int) -> Array:
    """For each channel and cell, the median of the free pixels in a window that reaches a cell's width past it."""
    height, width = free.shape
    low, high = outlines.boxes[:, :2], outlines.boxes[:, 2:] - 1
    size = (high - low).max(axis=1, keepdims=True)
    centre, reach = (low + high) / 2, size / 2 + ring + np.maximum(size, NARROWEST_MARGIN)
    medians = np.full((len(image), len(outlines)), np.nan)
    for start in range(0, len(outlines), CELLS_AT_ONCE):
        block = slice(start, start + CELLS_AT_ONCE)
        x, y = (np.rint(centre[block, axis, None] + reach[block] * SAMPLES).astype(np.int64) for axis in (0, 1))
        in_image = ((y >= 0) & (y < height))[:, :, None] & ((x >= 0) & (x < width))[:, None, :]
        pixels = (y[:, :, None] * width + x[:, None, :]).reshape(len(x), -1)
        usable = in_image.reshape(len(x), -1) & free.take(pixels, mode="clip")
        found, rows = usable.sum(axis=1), np.arange(len(x))
        for channel, plane in enumerate(image):
            ordered = np.sort(np.where(usable, plane.take(pixels, mode="clip"), np.inf), axis=1)
            middle = (ordered[rows, (found - 1) // 2] + ordered[rows, found // 2]) / 2
            medians[channel, block] = np.where(found >= FEWEST_SAMPLES, middle, np.nan)
    crowded = np.isnan(medians[0])
    if crowded.any() and free.any():
        medians[:, crowded] = np.median(image[:, free], axis=1)[:, None]
    return medians

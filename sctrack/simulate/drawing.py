"""Draws one frame of a colony."""

import numpy as np

from sctrack.arrays import Array, spans
from sctrack.simulate.colony import HARMONICS, Colony

LABEL_BITS = 20
ANGLES = 64


def draw(colony: Colony) -> Array:
    """A label image. Each pixel goes to the cell that it lies deepest in."""
    culture, (axis, lumps) = colony.culture, colony.shapes
    swelling, offset, stretch = colony.cells["glitch"].T
    radii, axis = colony.radii * np.exp(swelling.real / 2), axis + stretch
    centre = colony.cells["at"] + offset * radii + colony.stage

    # Two cells that huddle are seen as one smooth shape, and each gets her side of a line across it.
    a, b = _huddles(colony)
    apart, share = centre[b] - centre[a] + 1e-9, radii[a] ** 2 / (radii[a] ** 2 + radii[b] ** 2)
    side, line = np.zeros(len(centre), complex), np.full(len(centre), -1.0)
    side[a], side[b] = -apart / abs(apart), apart / abs(apart)
    axis[a] = axis[b] = (axis[a] + axis[b]) / 2 + 0.6 * side[a] ** 2 * (abs(apart) / (radii[a] + radii[b])) ** 2
    centre[a] = centre[b] = centre[b] - share * apart
    radii[a] = radii[b] = np.hypot(radii[a], radii[b])
    line[a] = (0.5 - share) * 1.5 * radii[a] * culture.radius
    line[b], lumps[b], centre = -line[a], lumps[a], centre * culture.radius

    # How far each outline reaches in each direction: an ellipse, with lumps.
    angle = (np.arange(ANGLES) + 0.5) * 2 * np.pi / ANGLES - np.pi
    turned, ratio = angle - np.angle(axis)[:, None] / 2, np.exp(np.minimum(abs(axis), 2.3))[:, None]
    reach = (radii * culture.radius * culture.reach)[:, None]
    reach = reach / np.sqrt(np.cos(turned) ** 2 / ratio + np.sin(turned) ** 2 * ratio)
    reach *= np.exp((lumps @ np.exp(1j * HARMONICS[:, None] * angle)).real)

    rim = centre[:, None] + reach * np.exp(1j * angle)
    left, right = np.clip([rim.real.min(axis=1), rim.real.max(axis=1) + 2], 0, culture.width).astype(int)
    top, bottom = np.clip([rim.imag.min(axis=1), rim.imag.max(axis=1) + 2], 0, culture.height).astype(int)
    cell, y = spans(top, bottom - top)
    row, x = spans(left[cell], (right - left)[cell])
    cell, y = cell[row], y[row]
    dx, dy = (x - centre.real[cell]).astype(np.float32), (y - centre.imag[cell]).astype(np.float32)
    sector = ((np.arctan2(dy, dx) / (2 * np.pi) + 0.5) * ANGLES).astype(int) % ANGLES
    depth = np.sqrt(dx * dx + dy * dy) / reach.take(cell * ANGLES + sector)
    inside = np.flatnonzero((depth < 1) & (dx * side.real[cell] + dy * side.imag[cell] > line[cell]))

    best = np.full(culture.height * culture.width, 1 << 30, np.int32)
    claim = (depth[inside] * 1023).astype(np.int32) << LABEL_BITS | (cell[inside] + 1).astype(np.int32)
    np.minimum.at(best, y[inside] * culture.width + x[inside], claim)
    mask = (best & (1 << LABEL_BITS) - 1).reshape(culture.height, culture.width)
    if culture.seams:
        for here, there in ((mask[1:], mask[:-1]), (mask[:, 1:], mask[:, :-1])):
            here[(here != there) & (there > 0)] = 0
    return mask


def _huddles(colony: Colony) -> tuple[Array, Array]:
    """Pairs that are each other's nearest, and closer than the culture's `huddling`."""
    at, radii, nearest = colony.cells["at"], colony.radii, colony.nearest(1)[:, 1]
    a = np.flatnonzero(nearest > np.arange(len(at)))
    a = a[nearest[nearest[a]] == a]
    close = abs(at[nearest[a]] - at[a]) < colony.culture.huddling * (radii[a] + radii[nearest[a]])
    return a[close], nearest[a[close]]

"""Outlines that touch in one frame, and so might be two pieces of one cell."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from sctrack.arrays import Array, length
from sctrack.linking.learned.scene import Scene, hollowness
from sctrack.neighbours import pairs_among

SIDES = np.array([[1, 0], [-1, 0], [0, 1], [0, -1]])


@dataclass(frozen=True)
class Contacts:
    a: Array
    b: Array
    seam: Array  # the length of the shared border, over the smaller piece's diameter
    nearness: Array  # the same for outlines pushed together across a thin line of background
    hollowness: Array  # of the two as one shape

    @classmethod
    def of(cls, scene: Scene) -> Contacts:
        a, b = pairs_among(scene.around[1][:, :4])
        position, outlines = scene.cells.position, scene.cells.outlines
        push, apart = max(0.15 * scene.radius, 2), position[b] - position[a]
        pushed = outlines.overlap(a, b, np.rint(push * apart / (length(apart)[:, None] + 1e-9)).astype(np.int32))
        touching = np.flatnonzero(pushed)
        touching = touching[outlines.overlap(a[touching], b[touching]) == 0]  # polygons that overlap were not cut apart
        a, b, apart, pushed = (column[touching] for column in (a, b, apart, pushed))
        seam = sum(outlines.overlap(a, b, np.broadcast_to(side, (len(a), 2))) for side in SIDES)
        diameter = 2 * scene.radius * np.minimum(scene.girth[a], scene.girth[b])

        area = scene.area[a] + scene.area[b]
        share, (dx, dy) = (scene.area[a] / area)[:, None], apart.T
        covariance = share * scene.covariance[a] + (1 - share) * scene.covariance[b]
        covariance += share * (1 - share) * np.column_stack([dx * dx, dx * dy, dy * dy])
        return cls(a, b, seam / diameter, pushed / push / diameter, hollowness(area, covariance))

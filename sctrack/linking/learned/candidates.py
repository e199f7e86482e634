"""The links worth scoring. Most cells have one obvious successor and are settled first."""

import numpy as np

from sctrack.arrays import Array, distinct
from sctrack.linking.learned.scene import LONGEST_LINK, Scene
from sctrack.neighbours import Neighbours

NEAREST = (4, 3, 2, 2, 1, 1)  # how many cells to try, one frame away, two frames away and so on


def candidates(scene: Scene) -> tuple[Array, Array]:
    """Pairs (a, b) with a before b, sorted."""
    a, b = _settled(scene)
    everyone = np.arange(len(scene))
    ends, starts = np.delete(everyone, a), np.delete(everyone, b)
    keys = [a << 32 | b]
    for askers, others, direction in ((ends, starts, 1), (starts, ends, -1)):
        unsettled = Neighbours(scene.time[others], scene.points[others])
        for gap in range(1, LONGEST_LINK + 1):
            search, ids = (scene.search, everyone) if gap == 1 else (unsettled, others)
            distance, found = search.nearest(
                scene.time[askers] + direction * gap, scene.points[askers], NEAREST[gap - 1]
            )
            reach = 3 * np.maximum(scene.girth[askers], 1) + 3 + 8 * scene.step * np.sqrt(gap)
            row, column = np.nonzero(distance < reach[:, None])
            a, b = (askers[row], ids[found[row, column]])[::direction]
            keys.append(a << 32 | b)
    merged = distinct(np.concatenate(keys))
    return merged >> 32, merged & 0xFFFFFFFF


def _settled(scene: Scene) -> tuple[Array, Array]:
    a, b = scene.mutual
    distance = scene.ahead[0][a, 0]
    rival = np.minimum(scene.ahead[0][a, 1], scene.behind[0][b, 1])
    close = (distance < 0.25 * rival) & (distance < 0.5 * scene.girth[a])
    alike = (np.abs(scene.size[a] - scene.size[b]) < 0.2) & (np.abs(scene.axis[a] - scene.axis[b]) < 0.35)
    sure = close & alike & (scene.outlined[a] | (distance < 2 * scene.step))
    return a[sure], b[sure]

"""Where the stage was in each frame, judged from the cells alone."""

import numpy as np

from sctrack.arrays import Array, group_median, length, offsets
from sctrack.neighbours import Neighbours

FEWEST_CELLS = 3  # with fewer, a moving stage cannot be told from moving cells
CROWD = 8  # cells, of which the median step is the stage's
VOTERS, CHOICES = 32, 48  # bound the work of looking for a jump


def stage_path(time: Array, position: Array, size: Array, radius: float) -> Array:
    """The stage's (x, y) at each time. `size` is log area."""
    times, search = time[-1] + 1, Neighbours(time, position)
    starts, count = offsets(np.bincount(time)), np.bincount(time)
    spacing = np.minimum(group_median(time, search.nearest(time, position, 2)[0][:, 1], times), 8 * radius)
    misfit = group_median(time, search.nearest(time + 1, position, 1)[0][:, 0], times)
    comparable = np.minimum(count, np.append(count[1:], 0)) >= FEWEST_CELLS

    steps = np.zeros((times, 2))
    for t in np.flatnonzero(comparable & (misfit > 0.25 * spacing)):
        now, later = slice(starts[t], starts[t + 1]), slice(starts[t + 1], starts[t + 2])
        steps[t] = _jump(position[now], size[now], position[later], size[later], spacing[t])

    ids = np.flatnonzero(comparable[time] & (count[time] >= CROWD))
    expected = position[ids] + steps[time[ids]]
    rest = position[search.nearest(time[ids] + 1, expected, 1)[1][:, 0]] - expected
    creep = np.column_stack([group_median(time[ids], column, times) for column in rest.T])
    scatter = group_median(time[ids], length(rest - creep[time[ids]]), times)
    steps += creep * (length(creep) > 2 * scatter / np.sqrt(np.maximum(count, 1)))[:, None]
    return np.cumsum(steps, axis=0) - steps


def _jump(now: Array, size_now: Array, later: Array, size_later: Array, spacing: float) -> Array:
    """The shift that most cells vote for, if it fits far better than standing still."""
    central = np.argsort(length(now - np.median(now, axis=0)), kind="stable")[: 4 * VOTERS]
    voters = central[:: -(-len(central) // VOTERS)]
    search = Neighbours(np.zeros(len(later)), later)

    def cost(shifts: Array) -> Array:
        points = (now[voters] + shifts[:, None]).reshape(-1, 2)
        distance, match = (found.reshape(len(shifts), -1) for found in search.nearest(np.zeros(len(points)), points, 1))
        return np.minimum(2 * distance / spacing + np.abs(size_later[match] - size_now[voters]), 1).mean(axis=1)

    # Each voter proposes the cells of most similar size among those within reach.
    near = search.nearest(np.zeros(len(voters)), now[voters], min(4 * CHOICES, len(later)))[1]
    alike = np.argsort(np.abs(size_later[near] - size_now[voters, None]), axis=1, kind="stable")[:, :CHOICES]
    votes = (later[np.take_along_axis(near, alike, axis=1)] - now[voters, None]).reshape(-1, 2)
    flat = np.zeros(len(votes))
    distance, allies = Neighbours(flat, votes).nearest(flat, votes, max(len(voters) // 4, 2))
    shifts = votes[allies[np.argsort(distance.sum(axis=1), kind="stable")[:8]]].mean(axis=1)
    costs = cost(np.vstack([np.zeros(2), shifts]))
    best = costs[1:].argmin()
    convincing = costs[1 + best] < costs[0] * (0.85 - 0.75 / np.sqrt(len(voters)))
    return shifts[best] if convincing else np.zeros(2)

"""What one round's beliefs say about each link: its rivals, what comes before and after it, and its neighbours' flow.

Time is treated alike in both directions. Looking back from a link's start finds the cell's past and a possible
sister; looking forward from its end finds the cell's future and a possible partner in a fusion.
"""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from weakref import proxy

import numpy as np

from sctrack.arrays import Array, Podium
from sctrack.linking.learned.features import Problem, columns, log_ratio, padded

CHAIN_DOUBLINGS = 5  # chains are followed for up to 32 links


@dataclass(frozen=True, eq=False)
class Beliefs:
    problem: Problem
    a: Array
    b: Array
    link: Array  # the chance that a[i] is b[i]'s parent
    division: Array  # and, if so, that she divided between them

    @cached_property
    def gap(self) -> Array:
        return (self.problem.scene.time[self.b] - self.problem.scene.time[self.a]).astype(np.float32)

    @cached_property
    def velocity(self) -> Array:
        return (self.problem.scene.at[self.b] - self.problem.scene.at[self.a]) / self.gap

    @cached_property
    def past(self) -> Side:
        return Side(proxy(self), self.b, self.a)

    @cached_property
    def future(self) -> Side:
        return Side(proxy(self), self.a, self.b)

    @cached_property
    def adjacent(self) -> list[Array]:
        """For each link: the best link before it, the best after it, and its best rival at each end; or -1."""
        before, after = self.past.best.first[self.a], self.future.best.first[self.b]
        return [before, after, self.future.best.other(), self.past.best.other()]

    def link_features(self) -> list[Array]:
        scene, a, b = self.problem.scene, self.a, self.b
        flow = (self.future.flow[a] + self.past.flow[b]) / 2
        stray = abs(self.velocity - flow) * np.sqrt(self.gap)
        sure = (self.link > 0.5) & (self.gap == 1)
        usual = (stray[sure].sum() + scene.step) / (sure.sum() + 1) + 0.02
        own = [2 * self.link - 1, self.division, log_ratio(stray, usual), np.log(usual / scene.step)]
        before, after, sister, partner = self.adjacent
        own += self._trend(self.past, a, b, before) + self._trend(self.future, b, a, after)
        return [
            columns(own, len(a)),
            self._fork(self.past, self.future, sister, flow, self.division),
            self._fork(self.future, self.past, partner, -flow, 1 - self.division),
        ]

    def cell_features(self) -> Array:
        values = [column for side in (self.past, self.future) for column in (side.chance, side.total, *side.chain)]
        return columns(values, len(self.problem.scene))

    def movie_features(self) -> Array:
        """How common gaps, divisions, fusions and loose ends are in this movie."""
        time, cells = self.problem.scene.time, len(self.problem.scene)
        counts = [
            self.link @ (self.gap > 1),
            self.link @ self.division,
            np.maximum(self.past.total - 1, 0).sum(),
            (1 - self.past.chance) @ (time > 1),
            ((1 - self.past.chance) * (1 - self.future.chance)).sum(),
            self.link @ (1 - self.link),
        ]
        return (np.log((np.array(counts) + 0.5) / (cells + 50)) / 2 + 2).astype(np.float32)

    def _trend(self, side: Side, own: Array, other: Array, beyond: Array) -> list[Array | float]:
        """Whether the link carries on what the cell was doing on this side of it."""
        scene, far, chance = self.problem.scene, side.next[own], side.chance[own]
        velocity = padded(self.velocity)[beyond]
        return [
            chance,
            side.total[own] - chance,
            *(column[own] for column in side.chain),
            chance * log_ratio(abs(self.velocity - velocity), scene.step),
            chance * log_ratio(abs(scene.at[other] - scene.at[far]), scene.step),
            chance * 3 * (scene.size[other] - scene.size[far]),
            3 * (scene.size[other] - side.lasting_size[own]),
            chance * 2 * abs(scene.axis[other] - scene.axis[far]),
        ]

    def _fork(self, stem: Side, prongs: Side, rival: Array, flow: Array, weight: Array) -> Array:
        """How well a link and its best rival look like one cell on one side and two on the other."""
        problem, scene, own = self.problem, self.problem.scene, np.flatnonzero(rival >= 0)
        rival = rival[own]
        one, b, c = prongs.cell[own], prongs.far[own], prongs.far[rival]
        apart, girth = scene.at[b] - scene.at[c], scene.girth[one]
        doubled = (apart / (abs(apart) + 1e-6)).conj() ** 2
        share = 1 / (1 + np.exp(scene.size[c] - scene.size[b]))
        middle = scene.at[c] + share * apart - scene.at[one] - flow[own] * self.gap[own]
        together = np.logaddexp(scene.size[b], scene.size[c])
        looks: list[Array | float] = [
            3 * (together - scene.size[one]),
            3 * (together - stem.lasting_size[one]),
            3 * (scene.size[one] - stem.lasting_size[one]),
            2 * np.log(abs(apart) / girth + 0.1),
            2 * (scene.axis[one] * doubled).real,
            ((scene.axis[b] + scene.axis[c]) * doubled).real,
        ]
        # What the movie's own likely forks look like tells what to expect of the doubtful ones.
        belief = self.link[own] * self.link[rival] * weight[own]
        unusual = [look - belief @ look / (belief.sum() + 2) for look in looks]
        later = abs(scene.at[prongs.next[b]] - scene.at[prongs.next[c]])
        contact = (problem.partner[b] == problem.partner[c]) & (problem.partner[b] >= 0)
        values = [
            1.0,
            2 * self.link[rival],
            prongs.total[one] - self.link[own] - self.link[rival],
            self.gap[rival] - self.gap[own],
            *looks,
            *unusual,
            log_ratio(abs(middle), girth / 3),
            log_ratio(abs(middle), scene.step),
            3 * abs(scene.size[b] - scene.size[c]),
            3 * abs(prongs.lasting_size[b] - prongs.lasting_size[c]),
            2 * abs(scene.axis[b] - scene.axis[c]),
            np.log(later / girth + 0.2),
            prongs.chain[0][c],
            stem.total[c] - self.link[rival],
            contact,
            4 * abs(scene.brightness[b] - scene.brightness[c]).sum(axis=1) / max(scene.brightness.shape[1], 1),
        ]
        table = np.zeros((len(self.a), len(values)), np.float32)
        table[own] = columns(values, len(own))
        return table


@dataclass(frozen=True, eq=False)
class Side:
    """Each cell's links in one direction of time. Link i leads from cell[i] to far[i]."""

    beliefs: Beliefs  # held weakly: a cycle would keep every round's arrays until the next collection
    cell: Array
    far: Array

    @cached_property
    def best(self) -> Podium:
        return Podium(self.cell, self.beliefs.link, len(self.beliefs.problem.scene))

    @cached_property
    def chance(self) -> Array:
        return padded(self.beliefs.link)[self.best.first]

    @cached_property
    def total(self) -> Array:
        return np.bincount(self.cell, self.beliefs.link, len(self.chance)).astype(np.float32)

    @cached_property
    def next(self) -> Array:
        """The likeliest cell in this direction, or the cell itself."""
        return np.where(self.chance > 0.1, padded(self.far)[self.best.first], np.arange(len(self.chance)))

    @cached_property
    def lasting_size(self) -> Array:
        """The mean size over the next few detections, which one bad outline does not spoil."""
        size = self.beliefs.problem.scene.size
        pair = (size + size[self.next]) / 2
        return (pair + pair[self.next[self.next]])[self.next] / 2

    @cached_property
    def chain(self) -> list[Array]:
        """How long the cell lasts in this direction, and whether that ends in a division or at the movie's edge."""
        divides = padded(self.beliefs.division)[self.best.first] * self.chance
        goes_on = (self.chance > 0.5) & (divides < 0.5)
        end, links = np.where(goes_on, self.next, np.arange(len(goes_on))), goes_on.astype(np.float32)
        for _ in range(CHAIN_DOUBLINGS):
            end, links = end[end], links + links[end]
        time = self.beliefs.problem.scene.time
        return [np.log1p(links) / 2, divides[end], ((time == 0) | (time == time[-1]) | goes_on)[end]]

    @cached_property
    def flow(self) -> Array:
        """The mean velocity of each cell's neighbours."""
        beliefs, around = self.beliefs, self.beliefs.problem.scene.around[1]
        weight = padded(self.chance * padded((beliefs.gap == 1) * (1 - beliefs.division))[self.best.first])
        momentum = weight * padded(padded(beliefs.velocity)[self.best.first])
        return momentum[around].sum(axis=1) / (weight[around].sum(axis=1) + 1)

"""What the network is told about cells, links and contacts before it has judged anything."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from sctrack.arrays import Array, Podium, length, median
from sctrack.linking.learned.candidates import candidates
from sctrack.linking.learned.contacts import Contacts
from sctrack.linking.learned.scene import Scene, hollowness
from sctrack.measure.connectivity import euler_numbers


@dataclass(frozen=True, eq=False)
class Problem:
    """A scene's candidate links from a[i] to b[i], and its contacts, with their features."""

    scene: Scene
    a: Array
    b: Array
    contacts: Contacts
    partner: Array  # for each cell, the contact that looks most like a cut, or -1
    cell_features: Array
    link_features: Array
    contact_features: Array
    movie_features: Array

    @classmethod
    def of(cls, scene: Scene) -> Problem:
        (a, b), contacts = candidates(scene), Contacts.of(scene)
        ends = np.concatenate([contacts.a, contacts.b])
        likeness = np.tile(np.exp(-np.maximum(contacts.hollowness, 0)) * (0.2 + contacts.seam), 2)
        partner = np.append(np.tile(np.arange(len(contacts.a)), 2), -1)[Podium(ends, likeness, len(scene)).first]
        touching = _contact_features(scene, contacts)
        cells = np.ascontiguousarray(np.hstack([_cell_features(scene), padded(touching[:, :3])[partner]]))
        links = np.ascontiguousarray(_link_features(scene, a, b))
        return cls(scene, a, b, contacts, partner, cells, links, touching, _movie_features(scene, cells))


def columns(values: Sequence[Array | float], count: int) -> Array:
    table = np.empty((len(values), count), np.float32)
    for row, value in zip(table, values, strict=True):
        row[:] = value
    return np.clip(table, -5, 5, out=table).T


def padded(values: Array, fill: float = 0) -> Array:
    """With one more row, which the index -1 finds."""
    return np.concatenate([values, np.full((1, *values.shape[1:]), fill, values.dtype)])


def log_ratio(value: Array, usual: Array | float) -> Array:
    return np.log(value / usual + 0.25)


def _cell_features(scene: Scene) -> Array:
    cells, (distance, around) = scene.cells, scene.around
    low, high = np.hsplit(cells.boxes(), 2)
    to_edge = np.minimum(low, [scene.width, scene.height] - high).min(axis=1) / scene.radius
    to_last_cell = np.minimum(low - low.min(axis=0), high.max(axis=0) - high).min(axis=1) / scene.radius
    towards = np.where(around >= 0, scene.at[around] - scene.at[:, None], 0)
    hollow = np.log(np.maximum(hollowness(scene.area, scene.covariance), 0) + 0.02)
    pieces = euler_numbers(cells.outlines)
    return columns(
        [
            2 * scene.size,
            2 * abs(scene.axis),
            hollow + 3,
            hollow - median(hollow, 0),
            pieces > 1,
            to_edge <= 0,
            np.exp(-np.maximum(to_edge, 0) / (1 + scene.step) / 2),
            np.exp(-to_last_cell),
            np.exp(-scene.time / 2),
            np.exp((scene.time - scene.time[-1]) / 2),
            np.log(np.clip(distance[:, 0] / scene.radius, 0.3, 12)) - 1,
            np.log(np.clip(distance[:, 3] / scene.radius, 0.3, 20)) - 1.5,
            2 * abs((towards / (abs(towards) + 1e-6)).mean(axis=1)),
            cells.raw_class == "M",
            2 * scene.brightness.sum(axis=1) / max(scene.brightness.shape[1], 1),
        ],
        len(scene),
    )


def _link_features(scene: Scene, a: Array, b: Array) -> Array:
    gap, move, growth = scene.time[b] - scene.time[a], scene.at[b] - scene.at[a], scene.size[b] - scene.size[a]
    distance, area_a, area_b = abs(move), scene.area[a], scene.area[b]
    shared = scene.overlap(a, b, scene.stage[b] - scene.stage[a])
    doubled = (move / (distance + 1e-6)).conj() ** 2
    glow = (scene.brightness[b] - scene.brightness[a]) * (scene.brightness[a] * scene.brightness[b] != 0)
    usual_glow = np.array([scene.usual_change(channel) for channel in scene.brightness.T])
    classes, (sample_a, sample_b) = scene.cells.raw_class, scene.mutual
    steadiness = (classes[sample_a] == classes[sample_b]).sum() / max(len(sample_a), 1)
    return columns(
        [
            gap == 1,
            gap == 2,
            np.log(gap),
            log_ratio(distance, scene.step * np.sqrt(gap)),
            log_ratio(distance, (scene.girth[a] + scene.girth[b]) / 4),
            np.minimum(distance, 5) / 2,
            np.log((distance + scene.step) / (np.minimum(scene.ahead[0][a, 0], 10) + scene.step)),
            np.log((distance + scene.step) / (np.minimum(scene.behind[0][b, 0], 10) + scene.step)),
            3 * growth,
            log_ratio(abs(growth), scene.usual_change(scene.size)),
            3 * shared / (area_a + area_b - shared),
            2 * shared / area_a,
            2 * shared / area_b,
            log_ratio(abs(scene.axis[b] - scene.axis[a]), scene.usual_change(scene.axis)),
            2 * abs(scene.axis[b] - scene.axis[a]),
            2 * (scene.axis[a] * doubled).real,
            2 * (scene.axis[b] * doubled).real,
            log_ratio(length(glow / usual_glow), np.sqrt(len(usual_glow))) if len(usual_glow) else 0,
            (classes[a] != classes[b]) * steadiness,
        ],
        len(a),
    )


def _contact_features(scene: Scene, contacts: Contacts) -> Array:
    size_a, size_b = scene.size[contacts.a], scene.size[contacts.b]
    hollow = np.log(np.maximum(contacts.hollowness, 0) + 0.02) / 2
    values = [contacts.seam, contacts.nearness, hollow, 2 * np.logaddexp(size_a, size_b), abs(size_a - size_b)]
    return columns(values, len(contacts.a))


def _movie_features(scene: Scene, cells: Array) -> Array:
    seams, nearness = (cells[:, -3] > 0).mean(), (cells[:, -2] > 0).mean()
    sized = (scene.cells.area > 0).mean()
    values: list[Any] = [
        np.log(scene.step) + 1.5,
        np.log(scene.usual_change(scene.size)) + 2.5,
        np.log(scene.usual_change(scene.axis)) + 2.5,
        2 * median(abs(scene.size), 0),
        2 * median(abs(scene.axis), 0),
        np.log(min(median(scene.around[0][:, 0], 0) / scene.radius, 12) + 0.1) - 1,
        np.log(seams + 0.02) / 2,
        np.log(nearness + 0.02) / 2,
        np.log((cells[:, 4] > 0).mean() + 0.01) / 2 + 2,
        1 - scene.outlined.mean(),
        1 - sized,
        scene.brightness.shape[1] > 0,
        (scene.cells.raw_class == "M").any(),
    ]
    return columns(values, 1)[0]

"""Cells that move, push, grow, divide and die. Points and directions in the plane are complex numbers."""

from collections.abc import Iterator

import numpy as np

from sctrack.arrays import Array
from sctrack.neighbours import Neighbours, pairs_among
from sctrack.simulate.culture import Culture

MARGIN = 5  # radii of ground beyond the field, from which cells come and to which they go
WARM_UP = 8  # frames before the first, in which the scattered cells settle
HARMONICS = np.array([1, 3, 4, 5])  # of the outline; the second is the cell's elongation

CELL = np.dtype(
    [
        ("at", complex),
        ("velocity", complex),
        ("pace", float),
        ("axis", complex),  # log ratio of the axes, at twice the long axis's angle
        ("lumps", complex, len(HARMONICS)),
        ("spindle", complex),
        ("size", float),  # log area at mid-cycle
        ("flicker", float),
        ("temper", float),  # how much more than others this lineage changes its shape
        ("glitch", complex, 3),  # of this frame's outline: in size, in place and in elongation
        ("quirks", float, 3),  # of this cell's mitosis: in the mother's area, the newborn's, and the stretch
        ("brood", float),  # the same for sisters
        ("clings_for", float),
        ("glow", float),  # log brightness
        ("age", float),
        ("cycle", float),
        ("death_in", float),
        ("seen_as", np.int64),  # the latest detection of this cell, or of its mother; -1 for none
    ]
)


class Colony:
    def __init__(self, culture: Culture, rng: np.random.Generator) -> None:
        self.culture, self.rng = culture, rng
        self.field = complex(culture.width, culture.height) / culture.radius
        self.margin = (-1.2 if culture.walled else MARGIN) * (1 + 1j)
        self.ground = self.field + 2 * self.margin
        more = 1 if culture.walled else _area(self.ground) / _area(self.field)
        self.cells = self._scatter(round(culture.cells * more))
        self.stage, self._drift = 0j, culture.drift * self._noise(1)[0]

    def _scatter(self, count: int) -> Array:
        cells, culture, rng = np.zeros(count, CELL), self.culture, self.rng
        cells["at"] = rng.random(count) * self.ground.real + 1j * rng.random(count) * self.ground.imag - self.margin
        cells["pace"] = rng.lognormal(0, culture.bursts, count)
        cells["axis"] = culture.elongation * self._noise(count)
        cells["lumps"] = self._noise(cells["lumps"].shape)
        cells["size"] = rng.normal(0, culture.size_spread, count)
        cells["temper"] = rng.lognormal(0, culture.bursts / 1.5, count)
        cells["quirks"] = rng.normal(0, culture.mitosis.variety, (count, 3))
        cells["glow"] = rng.normal(0, 0.3, count)
        cells["cycle"] = self._cycles(count)
        cells["age"] = np.floor(rng.random(count) * cells["cycle"])
        cells["spindle"] = np.exp(2j * np.pi * rng.random(count))
        cells["death_in"], cells["seen_as"] = np.inf, -1
        return cells

    def frames(self) -> Iterator[int]:
        for frame in range(-WARM_UP, self.culture.frames):
            self._age()
            self._change_shape()
            self._move()
            self._divide()
            for _ in range(3):
                self._push()
            if frame >= 0:
                self._move_stage()
                yield frame

    @property
    def mitotic(self) -> Array:
        """From 0 in interphase to 1 in a mother's last frame."""
        return np.clip(1 - (self.cells["cycle"] - 1 - self.cells["age"]) / self.culture.mitosis.frames, 0, 1)

    @property
    def newborn(self) -> Array:
        """From 1 in a daughter's first frame, decaying to 0."""
        return np.exp(-self.cells["age"] / self.culture.mitosis.frames)

    @property
    def radii(self) -> Array:
        cells, look = self.cells, self.culture.mitosis
        growth = np.log(self.culture.growth) * (np.sqrt(cells["age"] / cells["cycle"]) - 2 / 3)
        mitosis = self.mitotic * (np.log(look.mother_area) + cells["quirks"][:, 0])
        mitosis += self.newborn * (np.log(look.daughter_area) + cells["quirks"][:, 1])
        dying = np.clip(1 - cells["death_in"] / 3, 0, 1) * np.log(self.culture.fading)
        return np.exp((cells["size"] + cells["flicker"] + growth + mitosis + dying) / 2)

    @property
    def shapes(self) -> tuple[Array, Array]:
        """Each cell's axis and lumps as they look now."""
        cells, look = self.cells, self.culture.mitosis
        own = 1 - look.rounding * np.maximum(self.mitotic, self.newborn)
        stretch = (look.stretch + 2 * cells["quirks"][:, 2]) * self.mitotic**3 + min(look.stretch, 0) * self.newborn**2
        lumps = cells["lumps"] * (own * self.culture.lumpiness)[:, None]
        return cells["axis"] * own + stretch * cells["spindle"] ** 2, lumps

    def nearest(self, count: int) -> Array:
        """For each cell, herself and then her nearest neighbours, or -1."""
        frame, points = np.zeros(len(self.cells)), np.column_stack([self.cells["at"].real, self.cells["at"].imag])
        return Neighbours(frame, points).nearest(frame, points, count + 1)[1]

    def _noise(self, shape: int | tuple[int, ...]) -> Array:
        return (self.rng.normal(size=shape) + 1j * self.rng.normal(size=shape)) / np.sqrt(2)

    def _cycles(self, count: int) -> Array:
        frames = min(self.culture.cycle_frames, 1e9) * self.rng.lognormal(0, self.culture.cycle_spread, count)
        return np.maximum(np.round(frames), 2)

    def _age(self) -> None:
        cells, culture = self.cells, self.culture
        crowding = np.pi * len(cells) / _area(self.ground) / culture.confluence
        doomed = self.rng.random(len(cells)) < culture.death + max(crowding - 1, 0) / 2
        cells["death_in"] = np.where(doomed, np.minimum(cells["death_in"], 3), cells["death_in"]) - 1
        cells["age"] += 1
        arrivals = self._scatter(self.rng.poisson(culture.arrival * len(cells)))
        self.cells = np.concatenate([cells[cells["death_in"] >= 0], arrivals])

    def _change_shape(self) -> None:
        cells, culture, count = self.cells, self.culture, len(self.cells)
        kept = 1 - culture.plasticity
        fresh = np.sqrt(1 - kept**2) * self.rng.lognormal(-0.1, 0.4, count) * cells["temper"]
        cells["axis"] = kept * cells["axis"] + fresh * culture.elongation * self._noise(count)
        cells["lumps"] = kept * cells["lumps"] + fresh[:, None] * self._noise(cells["lumps"].shape)
        cells["flicker"] = 0.7 * cells["flicker"] + culture.flicker * self.rng.standard_t(3, count).clip(-7, 7) * 0.75
        hard = cells["temper"] ** 2 * (1 + 5 * np.maximum(self.mitotic, self.newborn))
        badly = self.rng.random(count) < culture.glitches * hard
        cells["glitch"] *= (self.rng.random(count) < 0.35)[:, None]
        cells["glitch"][badly] = self._noise((badly.sum(), 3)) * [0.7, 0.4, 0.6] - [0.15, 0, 0]
        cells["glow"] = 0.99 * cells["glow"] + self.rng.normal(0, 0.04, count)

    def _move(self) -> None:
        cells, culture, count = self.cells, self.culture, len(self.cells)
        along = np.exp(0.5j * np.angle(cells["axis"]))
        kick = self._noise(count) * self.rng.lognormal(0, culture.bursts, count)
        kick = along * (kick.real * (1 + culture.crawling) + 1j * kick.imag * (1 - culture.crawling))
        cells["velocity"] = culture.persistence * cells["velocity"] + np.sqrt(1 - culture.persistence**2) * kick
        restless = culture.mitosis.restlessness ** np.maximum(self.mitotic, self.newborn)
        waves = self._noise(6) / 5
        phase = (cells["at"][:, None] * waves).real + self.rng.uniform(0, 2 * np.pi, 6)
        flow = np.cos(phase) @ self._noise(6) / np.sqrt(3)
        cells["at"] += culture.speed * cells["pace"] * restless * cells["velocity"] + culture.flow * flow

    def _divide(self) -> None:
        look, rng, due = self.culture.mitosis, self.rng, self.cells["age"] >= self.cells["cycle"]
        brood = 2 + (rng.random(due.sum()) < look.tripolar)
        mother, born = np.repeat(np.arange(len(brood)), brood), np.repeat(self.cells[due], brood)
        count, turn = len(born), (np.arange(len(born)) - (np.cumsum(brood) - brood)[mother]) / brood[mother]
        born["spindle"] *= np.exp(2j * np.pi * turn + 1j * rng.normal(0, 0.25, len(brood))[mother])
        apart = look.separation / 2 * rng.lognormal(0, 0.2, len(brood))[mother] * np.exp(born["size"] / 2)
        clings_for = (rng.exponential(look.clinging, len(brood)) * (rng.random(len(brood)) < 0.6))[mother]
        born["brood"], born["clings_for"] = rng.random(len(brood))[mother], clings_for
        born["quirks"] = rng.normal(0, look.variety, (len(brood), 3))[mother]
        apart = np.where(clings_for > 1, np.minimum(apart, 0.6 * np.exp(born["size"] / 2)), apart)
        born["at"] += apart * born["spindle"] * rng.lognormal(0, 0.15, count)
        born["velocity"] = born["spindle"] * rng.random(count)
        born["size"] = (
            0.8 * born["size"] + rng.normal(0, look.asymmetry, count) + np.log(2 * look.lasting_area / brood[mother])
        )
        born["axis"] = (born["axis"] + self.culture.elongation * self._noise(count)) / np.sqrt(2)
        born["lumps"] = self._noise(born["lumps"].shape)
        born["age"], born["cycle"] = 0, self._cycles(count)
        self.cells = cells = np.concatenate([self.cells[~due], born])
        choosing = (self.mitotic == 0) & (self.newborn < 0.4)
        long_axis = np.angle(cells["axis"][choosing]) / 2 + rng.normal(0, 0.6, choosing.sum())
        cells["spindle"][choosing] = np.exp(1j * long_axis)

    def _push(self) -> None:
        at, culture, radii = self.cells["at"], self.culture, self.radii
        a, b = pairs_among(self.nearest(6))
        apart = at[b] - at[a] + 1e-9
        direction, axis = apart / abs(apart), self.shapes[0]
        girth = sum(radii[i] * np.exp((axis[i] / direction**2).real / 2.5) for i in (a, b))
        squeeze = culture.spacing * girth - abs(apart)
        force = direction * np.where(squeeze > 0, squeeze / 4, culture.adhesion * squeeze * (squeeze > -1.5) / 10)
        cells = self.cells
        clinging = (cells["brood"][a] == cells["brood"][b]) & (cells["age"][a] + 1 < cells["clings_for"][a])
        force = np.where(clinging, direction * ((0.55 + 0.35 * cells["brood"][a]) * girth - abs(apart)) / 4, force)
        np.add.at(at, b, force)
        np.subtract.at(at, a, force)
        for inside, margin, size in (
            (at.real, self.margin.real, self.ground.real),
            (at.imag, self.margin.imag, self.ground.imag),
        ):
            inside[:] = size - abs(size - abs(inside + margin)) - margin

    def _move_stage(self) -> None:
        self.stage += self._drift + self.culture.drift * self._noise(1)[0]
        if self.rng.random() < self.culture.jumps:
            self.stage += 3 * self._noise(1)[0]
        if abs(self.stage) > MARGIN and (self._drift / self.stage).real > 0:
            self._drift *= -1


def _area(size: complex) -> float:
    return size.real * size.imag

"""Random cultures and faults. The network can only cope with the variety that it has seen here."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from sctrack.simulate import Culture, Faults, Mitosis


def _draws(rng: np.random.Generator) -> tuple[Callable[[float, float], float], Callable[[float], bool]]:
    """A number between two bounds, evenly on a log scale; and a biased coin."""
    return lambda low, high: float(np.exp(rng.uniform(np.log(low), np.log(high)))), lambda odds: rng.random() < odds


def random_culture(rng: np.random.Generator) -> Culture:
    return _placid(rng) if rng.random() < 0.12 else _lively(rng)


def _placid(rng: np.random.Generator) -> Culture:
    """A few regular cells that keep their shape and size, and stand still or glide."""
    between, maybe = _draws(rng)
    cells, radius, frames = round(between(1, 16)), between(5, 12), round(between(5, 50))
    side = radius * np.sqrt(np.pi * (cells + 1) / between(0.015, 0.12))
    look = Mitosis(frames=1, mother_area=1, rounding=0, stretch=0, daughter_area=1, variety=0, restlessness=1)
    return Culture(
        cells=cells,
        frames=frames,
        width=round(side * 1.15),
        height=round(side / 1.15),
        radius=radius,
        cycle_frames=frames * between(0.7, 4),
        cycle_spread=0.3 * maybe(0.7),
        growth=1,
        walled=maybe(0.5),
        speed=between(0.02, 0.6) * maybe(0.75),
        persistence=1 - between(0.001, 0.9),
        jumps=0.08 * maybe(0.2),
        size_spread=between(0.02, 0.3) * maybe(0.5),
        flicker=0.01 * maybe(0.3),
        elongation=between(0.05, 0.4) * maybe(0.5),
        lumpiness=0,
        plasticity=0.01 * maybe(0.3),
        mitosis=replace(
            look,
            lasting_area=rng.uniform(0.4, 0.8),
            separation=rng.uniform(1.4, 4.2),
            asymmetry=0.05 * maybe(0.5),
            tripolar=0.3 * maybe(0.4),
        ),
    )


def _lively(rng: np.random.Generator) -> Culture:
    between, maybe = _draws(rng)
    kind = rng.choice(["nuclei", "crawlers", "tissue"], p=[0.42, 0.38, 0.2])
    tissue, crawlers = kind == "tissue", kind == "crawlers"
    cells = round(between(2, 12) if maybe(0.12) and not tissue else between(15, 200))
    frames = round(np.clip(between(1200, 2600) / cells, 5, 70) if maybe(0.9) else between(4, 12))
    cover = rng.uniform(0.8, 1) if tissue else between(0.02, 0.45)
    radius = between(5, 10)
    side = radius * np.sqrt(np.pi * cells / cover)
    pace = between(0.25, 2.5)  # stands for the time between frames, which scales every kind of change
    cycle = max(between(20, 70) / pace / (3 if tissue else 1), 5) if maybe(0.88) else np.inf
    return Culture(
        cells=cells,
        frames=frames,
        width=round(side * 1.15),
        height=round(side / 1.15),
        radius=radius,
        cycle_frames=cycle,
        cycle_spread=between(0.3, 0.8) if tissue else between(0.1, 0.5),
        death=between(0.0002, 0.008) * pace,
        arrival=between(0.0003, 0.015) * pace * maybe(0.6),
        fading=rng.uniform(0.3, 1),
        confluence=cover if tissue else min(3 * cover, 0.7),
        walled=maybe(0.25),
        speed=pace * (between(0.04, 0.2) if tissue else between(0.04, 0.4)),
        persistence=rng.uniform(0, 0.85),
        bursts=rng.uniform(0.1, 0.65),
        crawling=rng.uniform(0.2, 0.7) if crawlers else rng.uniform(0, 0.3),
        spacing=rng.uniform(0.95, 1.1) if tissue else rng.uniform(0.75, 1.4),
        adhesion=rng.uniform(0, 0.25) * maybe(0.5),
        flow=pace * between(0.02, 0.25) * maybe(0.8 if tissue else 0.4),
        drift=between(0.02, 0.3) * maybe(0.25),
        jumps=0.05 * maybe(0.1),
        size_spread=between(0.08, 0.5),
        flicker=between(0.01, 0.17) * np.sqrt(pace),
        elongation=between(0.5, 1.3) if crawlers else between(0.12, 0.6),
        lumpiness=between(0.04, 0.16) if crawlers else between(0.01, 0.08),
        plasticity=min(between(0.005, 0.2) * pace, 0.6),
        glitches=between(0.002, 0.05) * maybe(0.75),
        huddling=rng.uniform(0.7, 1.1) * maybe(0.2 if tissue else 0.65),
        reach=rng.uniform(1.1, 1.6) if tissue else 1,
        seams=maybe(0.5 if tissue else 0.25),
        mitosis=Mitosis(
            frames=max(round(between(1, 6) / pace), 1),
            mother_area=between(0.8, 1.6) if tissue else between(0.45, 1.25),
            rounding=rng.uniform(0, 0.9),
            stretch=rng.uniform(-0.8, 0.9) if kind == "nuclei" else rng.uniform(0, 0.9),
            daughter_area=between(0.6, 1.35),
            separation=rng.uniform(1.3, 3.2) if kind == "nuclei" else rng.uniform(1.1, 2.2),
            asymmetry=between(0.03, 0.25),
            variety=between(0.05, 0.3),
            clinging=between(2, 15) / pace * maybe(0.3 if kind == "nuclei" else 0.7),
            restlessness=between(1, 2.5),
            brightness=between(0.6, 2),
            tripolar=0.12 * maybe(0.2),
        ),
    )


def random_faults(rng: np.random.Generator) -> Faults:
    between, maybe = _draws(rng)
    kind = rng.choice(["few", "misses", "all"], p=[0.3, 0.22, 0.48])
    scale = {"few": 0.05 * maybe(0.5), "misses": 0.1 * maybe(0.5), "all": 1}[kind]
    return Faults(
        missed=rng.uniform(0.08, 0.3) if kind == "misses" else scale * between(0.01, 0.12),
        cut=scale * between(0.005, 0.06),
        fused=scale * between(0.015, 0.15),
        false=scale * between(0.005, 0.08),
        lasting=rng.uniform(0, 0.55) * maybe(0.5),
        mitotic=between(1, 5) if maybe(0.3) else 1,
        uneven=rng.uniform(0, 1.8) * maybe(0.35),
        seam=rng.uniform(0.5, 1.5) * maybe(0.25),
        specks=rng.random(),
    )

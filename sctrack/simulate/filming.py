"""Films a colony: the true outlines, links and classes."""

from dataclasses import replace

import numpy as np

from sctrack.detections import Detections
from sctrack.graph import TrackGraph
from sctrack.movie import Movie
from sctrack.simulate.colony import Colony
from sctrack.simulate.culture import Culture
from sctrack.simulate.drawing import draw

PHASES = np.array(["G1", "S", "G2", "M"], object)
PHASE_ENDS = [0.6, 0.8]  # of G1 and S, as shares of the cycle


def film(culture: Culture, rng: np.random.Generator) -> TrackGraph:
    colony, frames, parents, count = Colony(culture, rng), [], [], 0
    for frame in colony.frames():
        seen = Detections.from_mask(frame, draw(colony))
        seen = seen.take(np.flatnonzero(seen.area >= 0.08 * np.pi * culture.radius**2))
        cells, index = colony.cells, seen.label - 1
        phase = np.where(colony.mitotic > 0, 3, np.searchsorted(PHASE_ENDS, cells["age"] / cells["cycle"]))
        glow = np.exp(cells["glow"]) * culture.mitosis.brightness ** np.maximum(colony.mitotic, colony.newborn)
        frames.append(replace(seen, raw_class=PHASES[phase[index]], measurements={"mean_1": 1000 * glow[index]}))
        parents.append(cells["seen_as"][index])
        cells["seen_as"] = -1
        cells["seen_as"][index] = count + np.arange(len(seen))
        count += len(seen)
    parent = np.concatenate(parents)
    movie = Movie(Detections.concatenate(frames), culture.frames, culture.width, culture.height, parent)
    truth = TrackGraph(movie, {"method": "imported"})
    truth.link(parent[parent >= 0], np.flatnonzero(parent >= 0), "imported")
    return truth

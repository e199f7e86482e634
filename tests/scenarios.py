"""The catalogue of tiny made-up movies, each with the lineage that a tracker should find.

scenario = SCENARIOS["clean_split"]()
graph = run(scenario.movie(), "paper")
assert scenario.found(graph) == scenario.expected
"""

from dataclasses import dataclass, field, replace
from typing import NamedTuple

import numpy as np

from sctrack.detections import Detections
from sctrack.graph import TrackGraph
from sctrack.movie import Movie

WIDTH, HEIGHT, RADIUS = 260, 200, 11.0
SPECK = "speck"


@dataclass
class Cell:
    """A true cell, and what the segmenter gets wrong about it. Its position is `start` in its first frame."""

    name: str
    frames: range
    start: tuple[float, float]
    velocity: tuple[float, float] = (0.3, 0.2)
    radius: float = RADIUS
    mother: str | None = None
    missed: tuple[int, ...] = ()
    cut: tuple[int, ...] = ()
    fused: dict[int, str] = field(default_factory=dict)  # frame: the cell whose label it shares
    classes: list[str] | None = None  # the true class in each of its frames
    misread: dict[int, str] = field(default_factory=dict)  # frame: the wrong raw class

    def centre(self, frame):
        """A daughter moves off quickly from her sisters, then slows down."""
        age = frame - self.frames.start
        return np.add(self.start, np.multiply(self.velocity, 8 * (1 - 0.8**age) + 0.2 * age if self.mother else age))

    def size(self, frame):
        """A daughter grows back to full size in 25 frames."""
        grown = min((frame - self.frames.start) / 25, 1) if self.mother else 0
        return self.radius + grown * (RADIUS - self.radius)

    def divide(self, until, count=2, apart=9.0, angle=0.0):
        """Her daughters, who share her area and start `apart` pixels from her last position."""
        turns = angle + 2 * np.pi * np.arange(count) / count
        return [
            Cell(
                f"{self.name}{number}",
                range(self.frames.stop, until),
                tuple(self.centre(self.frames[-1]) + apart * way),
                tuple(1.2 * way),
                self.size(self.frames[-1]) / np.sqrt(count),
                self.name,
            )
            for number, way in enumerate(np.stack([np.cos(turns), np.sin(turns)], axis=1), 1)
        ]


class Branch(NamedTuple):
    """A track, named by the true cells it follows ("a+b" if it jumps), and how many of their sightings it holds."""

    cell: str
    mother: str
    sightings: int


@dataclass(frozen=True, eq=False)
class Scenario:
    cells: list[Cell]
    masks: np.ndarray
    names: dict[tuple[int, int], str]  # (frame, label): the cell; cut and fused objects have no entry
    classes: dict[tuple[int, int], str]  # (frame, label): the raw class

    def movie(self):
        detections = Detections.concatenate([Detections.from_mask(*pair) for pair in enumerate(self.masks)])
        raw_class = np.array([self.classes.get(key, "") for key in _keys(detections)], object)
        frames, height, width = self.masks.shape
        return Movie(replace(detections, raw_class=raw_class), frames, width, height)

    def ids(self, name):
        """The detection ids of one cell's sightings, in time order."""
        return np.flatnonzero([self.names.get(key) == name for key in _keys(self.movie().detections)])

    @property
    def expected(self):
        seen = list(self.names.values())
        return sorted(Branch(c.name, c.mother or "", seen.count(c.name)) for c in self.cells if c.name != SPECK)

    def found(self, graph: TrackGraph):
        """The graph's tracks, in the terms of `expected`."""
        names, tracks = [self.names.get(key) for key in _keys(graph.movie.detections)], graph.tracks
        seen = [[names[i] for i in tracks[t + 1] if i < len(names) and names[i]] for t in range(len(tracks))]
        titles = ["", *("+".join(dict.fromkeys(cells)) or "?" for cells in seen)]
        return sorted(Branch(titles[t + 1], titles[tracks.parent[t]], len(seen[t])) for t in range(len(tracks)))

    def found_classes(self, graph: TrackGraph, name):
        """The smoothed classes along the track that holds a cell's first sighting."""
        return graph.classes[graph.tracks[graph.tracks.number[self.ids(name)[0]]]].tolist()

    def true_classes(self, name):
        return next(cell.classes for cell in self.cells if cell.name == name)


def _keys(detections):
    return zip(detections.frame.tolist(), detections.label.tolist(), strict=True)


def film(cells, stage=None, seed=0):
    """Paint the cells as jittering ellipses, with labels shuffled in each frame. `stage` maps frame to (x, y) shift."""
    rng = np.random.default_rng(seed)
    masks = np.zeros((max(cell.frames.stop for cell in cells), HEIGHT, WIDTH), np.uint16)
    shapes = [(rng.uniform(1.03, 1.15), rng.uniform(0, np.pi)) for _ in cells]
    y, x = np.ogrid[:HEIGHT, :WIDTH]
    names, classes = {}, {}
    for frame, mask in enumerate(masks):
        labels, painted, nearest = (rng.permutation(2 * len(cells)) + 1).tolist(), {}, np.ones(mask.shape)
        for cell, (stretch, tilt) in zip(cells, shapes, strict=True):
            if frame not in cell.frames or frame in cell.missed:
                continue
            centre = cell.centre(frame) + rng.normal(0, 0.5, 2) + (stage or {}).get(frame, 0)
            radius, turn = cell.size(frame) * rng.normal(1, 0.012), tilt + rng.normal(0, 0.06)
            along = ((x - centre[0]) * np.cos(turn) + (y - centre[1]) * np.sin(turn)) / (radius * stretch)
            across = ((y - centre[1]) * np.cos(turn) - (x - centre[0]) * np.sin(turn)) / (radius / stretch)
            depth = along**2 + across**2
            inside = depth < nearest
            label = painted[cell.name] = painted[cell.fused[frame]] if frame in cell.fused else labels.pop()
            mask[inside], nearest[inside] = label, depth[inside]
            if frame in cell.cut:
                mask[inside & (along > 0.1)] = labels.pop()
            elif frame in cell.fused:
                names.pop((frame, label), None)
            elif inside.any():
                names[frame, label] = cell.name
            if cell.classes:
                classes[frame, label] = cell.misread.get(frame, cell.classes[frame - cell.frames.start])
    return Scenario(cells, masks, names, classes)


def bystanders(frames):
    """Four cells that keep to the corners, and to whom nothing happens."""
    return [
        Cell("w", range(frames), (40, 36), (0.4, 0.1), 10.5),
        Cell("x", range(frames), (215, 40), (-0.2, 0.3), 11.5),
        Cell("y", range(frames), (44, 162), (0.1, -0.3), 11.0),
        Cell("z", range(frames), (212, 160), (-0.3, -0.1), 10.0),
    ]


def family(born=14, frames=30, **how):
    """The mother `a` in the middle of the field, and her daughters `a1`, `a2`, ..."""
    mother = Cell("a", range(born), (124, 96))
    return [mother, *mother.divide(frames, **how)]


def alone(frames=30, **faults):
    """The cell `a` in the middle of the field, among the bystanders."""
    return [Cell("a", range(frames), (120, 96), **faults), *bystanders(frames)]


def clean_split():
    return film([*family(), *bystanders(30)])


def daughters_clear_of_mother():
    return film([*family(apart=22, angle=0.4), *bystanders(30)])


def sisters_divide_together():
    mother, one, other = family(born=6, frames=34)
    granddaughters = [*one.divide(46, angle=1.4), *other.divide(46, angle=1.8)]
    return film([mother, one, other, *granddaughters, *bystanders(46)])


def three_daughters():
    return film([*family(count=3, apart=10), *bystanders(30)])


def exit_during_division():
    return film([*family(), Cell("b", range(14), (222, 100), (3, 0.1)), *bystanders(30)])


def _with_miss(who, frame):
    cells = [replace(cell, missed=(frame,)) if cell.name == who else cell for cell in family()]
    return film([*cells, *bystanders(30)])


def daughter_missed_in_second_frame():
    return _with_miss("a1", 15)


def daughter_missed_in_third_frame():
    return _with_miss("a2", 16)


def division_at_the_end():
    return film([*family(born=28), *bystanders(30)])


def five_frames():
    return film([*family(born=3, frames=5), *bystanders(5)])


def daughter_missed_in_first_frame():
    return _with_miss("a2", 14)


def mother_missed_in_last_frame():
    return _with_miss("a", 13)


def seen_every_other_frame():
    return film(alone(31, missed=tuple(range(1, 31, 2))))


def stray_specks():
    places = {8: (139, 99), 14: (123, 82), 15: (108, 103), 21: (128, 117)}
    specks = [Cell(SPECK, range(frame, frame + 1), place, radius=2.2) for frame, place in places.items()]
    return film([*alone(), *specks, Cell(SPECK, range(24, 26), (144, 104), radius=2.8)])


def cut_for_one_frame():
    return film(alone(cut=(14,)))


def cut_for_two_frames():
    return film(alone(cut=(14, 15)))


def _fused(frames):
    return film([*alone(), Cell("b", range(30), (139, 98), radius=10.5, fused=dict.fromkeys(frames, "a"))])


def fused_for_one_frame():
    return _fused([14])


def fused_for_two_frames():
    return _fused([14, 15])


def stage_jump():
    """The jump puts `a` almost where `b` was."""
    others = [Cell("b", range(30), (148, 112), (-0.1, 0.2)), Cell("c", range(30), (92, 124), (0.2, -0.2), 10)]
    return film([*alone(), *others], stage=dict.fromkeys(range(15, 30), (24, 15)))


def _seen_through(change):
    """A division, a miss and an exit, with `change` made to the (frame, y, x) masks."""
    leaver, blinker = Cell("b", range(14), (222, 100), (3, 0.1)), Cell("c", range(30), (60, 100), missed=(9, 10))
    scenario = film([*family(angle=0.7), leaver, blinker, *bystanders(30)])
    return replace(scenario, masks=np.ascontiguousarray(change(scenario.masks)))


def upright():
    return _seen_through(lambda masks: masks)


def flipped():
    return _seen_through(lambda masks: masks[:, ::-1])


def transposed():
    return _seen_through(lambda masks: masks.transpose(0, 2, 1))


def magnified():
    return _seen_through(lambda masks: masks.repeat(2, axis=1).repeat(2, axis=2))


def alive_and_dead():
    dying = alone(classes=["alive"] * 18 + ["dead"] * 12, misread={6: "dead", 24: "alive"})[0]
    others = [replace(c, classes=["alive"] * 30, misread={4 + 6 * n: "dead"}) for n, c in enumerate(bystanders(30))]
    return film([dying, *others])


def short_mitosis():
    mother, one, other = family(born=24, frames=36)
    mother = replace(mother, classes=["S"] * 11 + ["G1/G2"] * 10 + ["M"] * 3, misread={4: "G1/G2"})
    daughters = [replace(one, classes=["G1/G2"] * 12, misread={30: "S"}), replace(other, classes=["G1/G2"] * 12)]
    w, x, y, z = bystanders(36)
    others = [
        replace(w, classes=["G1/G2"] * 36, misread={12: "M"}),
        replace(x, classes=["S"] * 36, misread={20: "G1/G2", 21: "G1/G2"}),
        replace(y, classes=["G1/G2"] * 16 + ["S"] * 20),
        replace(z, classes=["S"] * 22 + ["G1/G2"] * 14, misread={9: "M"}),
    ]
    return film([mother, *daughters, *others])


# The paper's method gets these right, and the default method gets all of SCENARIOS right.
WITHIN_THE_PAPER = [
    clean_split,
    daughters_clear_of_mother,
    sisters_divide_together,
    three_daughters,
    exit_during_division,
    daughter_missed_in_second_frame,
    daughter_missed_in_third_frame,
    division_at_the_end,
    five_frames,
]
SCENARIOS = {
    make.__name__: make
    for make in [
        *WITHIN_THE_PAPER,
        daughter_missed_in_first_frame,
        mother_missed_in_last_frame,
        seen_every_other_frame,
        stray_specks,
        cut_for_one_frame,
        cut_for_two_frames,
        fused_for_one_frame,
        fused_for_two_frames,
        stage_jump,
        upright,
        flipped,
        transposed,
        magnified,
        alive_and_dead,
        short_mitosis,
    ]
}

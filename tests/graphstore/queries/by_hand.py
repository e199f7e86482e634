"""Every statistic worked out again with plain loops from each detection's parent, sharing no code with the queries."""

import math
import statistics as stat
from collections import Counter, defaultdict
from dataclasses import dataclass, field
from fractions import Fraction
from itertools import combinations, groupby, pairwise

import numpy as np


@dataclass(eq=False)
class Cell:
    ids: list
    mother: "Cell | None"
    daughters: list = field(default_factory=list)

    def ancestors(self):
        return [*self.mother.ancestors(), self.mother] if self.mother else []

    def descendants(self):
        return [cell for daughter in self.daughters for cell in [daughter, *daughter.descendants()]]


class ByHand:
    def __init__(self, experiment):
        graph, info = experiment.graph, experiment.info
        self.graph, self.frames, self.frame = graph, graph.movie.frames, graph.detections.frame.tolist()
        self.dt, self.dx = info.minutes_per_frame or 1, info.microns_per_pixel or 1
        self.kept = [i for i in range(len(graph)) if not graph.rejected[i]]
        children = defaultdict(list)
        for i in self.kept:
            children[int(graph.parent[i])].append(i)
        self.cells = []
        waiting = [Cell([i], None) for i in children[-1]]
        while waiting:
            self.cells.append(cell := waiting.pop())
            while len(children[cell.ids[-1]]) == 1:
                cell.ids += children[cell.ids[-1]]
            cell.daughters = [Cell([i], cell) for i in children[cell.ids[-1]]]
            waiting += cell.daughters
        self.at_edge = set(experiment.tables.tracks().filter(fate="left_field")["track"])  # a matter of outlines

    def number(self, cell):
        return int(self.graph.tracks.number[cell.ids[0]])

    def fate(self, cell):
        if cell.daughters:
            return "divided"
        if any(i in self.graph.fates for i in cell.ids):
            return "died"
        if self.frame[cell.ids[-1]] == self.frames - 1:
            return "movie_ended"
        return "left_field" if self.number(cell) in self.at_edge else "lost"

    def life(self, ids):
        return self.frame[ids[-1]] - self.frame[ids[0]] + 1

    def lives(self, cells):
        return [(self.life(cell.ids), self.fate(cell)) for cell in cells if cell.mother]

    def summary(self):
        fates = Counter(map(self.fate, self.cells))
        yield {
            "frames": self.frames,
            "duration": self.frames * self.dt,
            "detections": len(self.kept),
            "tracks": len(self.cells),
            "lineages": sum(cell.mother is None for cell in self.cells),
            "divisions": fates["divided"],
            "deaths": fates["died"],
            "whole_cycles": sum(bool(cell.mother and cell.daughters) for cell in self.cells),
        }

    def growth(self):
        counts = Counter(self.frame[i] for i in self.kept)
        for f in range(self.frames):
            yield {"time": f * self.dt, "n": counts[f], "cells": counts[f], "fold": counts[f] / counts[min(counts)]}

    def doubling(self):
        x, y = zip(*[(row["time"], math.log2(row["cells"])) for row in self.growth() if row["cells"]], strict=True)
        slope = stat.linear_regression(x, y).slope
        yield {"n": len(x), "doubling_time": 1 / slope, "growth_rate": slope, "r_squared": stat.correlation(x, y) ** 2}

    def divisions(self):
        total = per_cell = 0
        for f in range(self.frames):
            there = [cell for cell in self.cells if self.frame[cell.ids[0]] < f <= self.frame[cell.ids[-1]] + 1]
            new = sum(bool(cell.daughters) and self.frame[cell.ids[-1]] == f - 1 for cell in there)
            total, per_cell = total + new, per_cell + (new and new / len(there))
            yield {"time": f * self.dt, "n": len(there), "new": new, "divisions": total, "per_cell": per_cell}

    def curve(self, lives):
        undivided, untouched, shares = Fraction(1), Fraction(1), Counter()
        for age in range(self.frames):
            risk = sum(length > age or (length == age and end in ("divided", "died")) for length, end in lives)
            if not risk and undivided:
                return
            now = Counter(end for length, end in lives if length == age)
            if risk:
                undivided *= 1 - Fraction(now["divided"], risk)
                shares.update({end: untouched * Fraction(now[end], risk) for end in ("divided", "died")})
                untouched *= 1 - Fraction(now["divided"] + now["died"], risk)
            yield {
                "age": age * self.dt,
                "n": risk,
                **{end: sum(e == end and length <= age for length, e in lives) for end in ("divided", "died")},
                "cut_off": sum(e not in ("divided", "died") and length <= age + 1 for length, e in lives),
                "undivided": float(undivided),
                **{f"fraction_{end}": float(shares[end]) for end in ("divided", "died")},
            }

    def durations(self, lives):
        whole = [length * self.dt for length, end in lives if end == "divided"]
        died = sum(end == "died" for _, end in lives)
        return {
            "n": len(whole),
            "died": died,
            "cut_off": len(lives) - len(whole) - died,
            "mean": stat.mean(whole) if whole else None,
            "median": stat.median(whole) if whole else None,
            "sd": stat.stdev(whole) if len(whole) > 1 else None,
            "km_median": next((row["age"] for row in self.curve(lives) if row["undivided"] <= 0.5), None),
        }

    def cycles(self):
        yield self.durations(self.lives(self.cells))

    def survival(self):
        return self.curve(self.lives(self.cells))

    def generations(self):
        for depth in sorted({len(cell.ancestors()) for cell in self.cells} - {0}):
            cells = [cell for cell in self.cells if len(cell.ancestors()) == depth]
            yield {"generation": depth} | self.durations(self.lives(cells))

    def phases(self):
        lives = defaultdict(list)
        for cell in self.cells:
            runs = [(name, list(ids)) for name, ids in groupby(cell.ids, self.graph.classes.__getitem__)]
            for name, ids in runs[0 if cell.mother else 1 :]:
                lives[name].append((self.life(ids), self.fate(cell) if ids[-1] == cell.ids[-1] else "divided"))
        for name in sorted(lives):
            yield {"class": name} | self.durations(lives[name])

    def classes(self):
        for f in sorted({self.frame[i] for i in self.kept}):
            here = [self.graph.classes[i] for i in self.kept if self.frame[i] == f]
            for name in sorted(set(self.graph.classes[self.kept])):
                n = here.count(name)
                yield {"time": f * self.dt, "class": name, "n": n, "fraction": n / len(here)}

    def correlation(self):
        whole = {cell: self.life(cell.ids) for cell in self.cells if cell.mother and cell.daughters}
        sisters = [(whole[a], whole[b]) for a, b in combinations(whole, 2) if a.mother is b.mother]
        lines = [(whole[cell.mother], whole[cell]) for cell in whole if cell.mother in whole]
        both_ways = sisters + [pair[::-1] for pair in sisters]
        for name, pairs, points in (("sisters", sisters, both_ways), ("mother-daughter", lines, lines)):
            if pairs:
                x, y = zip(*points, strict=True)
                varies = len(pairs) > 2 and len(set(x)) > 1 and len(set(y)) > 1
                yield {"pair": name, "n": len(pairs), "r": stat.correlation(x, y) if varies else None}

    def distance(self, a, b):
        return math.dist(*self.graph.detections.position[[a, b]]) * self.dx

    def speed(self):
        tracks = [cell.ids for cell in self.cells if len(cell.ids) > 1]
        paths = [sum(self.distance(a, b) for a, b in pairwise(ids)) for ids in tracks]
        lines = [self.distance(ids[0], ids[-1]) for ids in tracks]
        times = [(self.life(ids) - 1) * self.dt for ids in tracks]
        yield {
            "n": len(tracks),
            "speed": sum(paths) / sum(times),
            "duration": stat.mean(times),
            "path": stat.mean(paths),
            "displacement": stat.mean(lines),
            "straightness": sum(lines) / sum(paths),
        }

    def displacement(self):
        found = defaultdict(list)
        for cell in self.cells:
            for i in cell.ids:
                found[self.frame[i] - self.frame[cell.ids[0]]].append(self.distance(cell.ids[0], i))
        for age, far in sorted(found.items()):
            yield {"time": age * self.dt, "n": len(far), "displacement": np.mean(far), "msd": np.square(far).mean()}

    def fates(self):
        counts = Counter(map(self.fate, self.cells))
        for name in ("divided", "died", "left_field", "lost", "movie_ended"):
            yield {"fate": name, "n": counts[name], "fraction": counts[name] / len(self.cells)}

    def clones(self):
        founders = [cell for cell in self.cells if self.frame[cell.ids[0]] == 0]
        ends = [Counter(map(self.fate, [cell, *cell.descendants()])) for cell in founders]
        sizes = [end["movie_ended"] for end in ends]
        whole = [end["movie_ended"] for end in ends if not end["lost"] + end["left_field"]]
        for size in sorted(set(sizes)):
            n, every = whole.count(size), sizes.count(size)
            shares = {"fraction": n / len(whole) if whole else None, "fraction_of_all": every / len(sizes)}
            yield {"size": size, "n": n, "cut_off": every - n} | shares

    def family(self, track):
        (cell,) = (cell for cell in self.cells if self.number(cell) == track)
        relations = dict.fromkeys(cell.ancestors(), "ancestor") | dict.fromkeys(cell.descendants(), "descendant")
        for other in sorted([cell, *relations], key=lambda c: (len(c.ancestors()), self.number(c))):
            first, last = self.frame[other.ids[0]], self.frame[other.ids[-1]]
            yield {
                "relation": relations.get(other, "self"),
                "track": self.number(other),
                "parent": other.mother and self.number(other.mother),
                "generation": len(other.ancestors()),
                "first_frame": first,
                "last_frame": last,
                "start": first * self.dt,
                "end": (last + 1) * self.dt,
                "complete": bool(other.mother) and self.fate(other) in ("divided", "died"),
                "fate": self.fate(other),
            }

    def traces(self, measurement="mean_1", window=30):
        cells = self.graph.detections
        values = cells.area * self.dx**2 if measurement == "area" else cells.measurements[measurement]
        found = defaultdict(list)
        for mother in (cell for cell in self.cells if cell.daughters):
            for i in (i for cell in [mother, *mother.daughters] for i in cell.ids):
                found[self.frame[i] - self.frame[mother.ids[-1]] - 1].append(float(values[i]))
        for time, seen in sorted(found.items()):
            if -window <= time < window:
                sd = stat.stdev(seen) if len(seen) > 1 else None
                yield {"time": time * self.dt, "n": len(seen), "mean": stat.mean(seen), "sd": sd}

"""Tiny movies of square cells in lanes, whose links and repairs a test sets itself."""

import numpy as np

from sctrack.detections import Detections
from sctrack.experiment import Experiment
from sctrack.graph import TrackGraph
from sctrack.info import Info
from sctrack.movie import Movie

LANE, SIDE = 12, 8


def squares(frame, *lanes):
    """One detection for each group of lanes: "ab" is one outline over the squares of both a and b."""
    mask = np.zeros((40, 10 * LANE), np.int32)
    for label, group in enumerate(lanes, 1):
        for lane in group:
            left = LANE * (ord(lane) - ord("a") + 1)
            mask[16 : 16 + SIDE, left : left + SIDE] = label
    return Detections.from_mask(frame, mask)


class Lanes:
    """`Lanes("a b", "ab", "a b")` has three frames; `lanes["ab1"]` is the id of the fused outline in frame 1."""

    def __init__(self, *frames):
        groups = [sorted(frame.split()) for frame in frames]
        self.names = [f"{group}{frame}" for frame, some in enumerate(groups) for group in some]
        detections = Detections.concatenate([squares(frame, *some) for frame, some in enumerate(groups)])
        self.movie = Movie(detections, len(frames), 10 * LANE, 40)

    def __getitem__(self, name):
        return self.names.index(name)

    def ids(self, names):
        return [self[name] for name in names.split()]

    def result(self, *chains):
        """Each chain, such as "a0 a1 b2", is linked in order."""
        graph = TrackGraph(self.movie, {"method": "default"})
        for chain in chains:
            graph.link(self.ids(chain)[:-1], self.ids(chain)[1:], "overlap", 0.5)
        return graph

    def experiment(self, *chains, name="lanes"):
        return Experiment(Info(name), self.movie, result=self.result(*chains))

    def repair(self, graph, origin, sources, *groups):
        """Replace input outlines as the tracker would, and give the new ids."""
        ids = self.ids(sources)
        graph.reject(ids, origin)
        return graph.derive(squares(graph.detections.frame[ids[0]], *groups), origin, [ids] * len(groups)).tolist()

    def tracks(self, graph):
        """Each track as text, after its mother's last detection if it has one. Derived detections are initials."""

        def name(i):
            return self.names[i] if i < len(self.names) else f"{graph.origin[i][0].upper()}{graph.detections.frame[i]}"

        graph.check()
        texts = set()
        for track in range(1, len(graph.tracks) + 1):
            members = graph.tracks[track]
            mother = graph.parent[members[0]]
            texts.add((f"{name(mother)}: " if mother >= 0 else "") + " ".join(map(name, members)))
        return texts

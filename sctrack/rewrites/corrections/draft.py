"""A graph being corrected. Each change costs only as much as the detections it touches."""

from collections.abc import Collection, Sequence

import numpy as np

from sctrack.arrays import offsets
from sctrack.graph import TrackGraph

RULE = "correction"  # the rule of a corrected edge, and the reason of a detection that a person rejected
ORPHANED = "orphaned"  # the reason of a filled detection whose gap is gone


class Draft:
    def __init__(self, graph: TrackGraph) -> None:
        self.graph = graph
        self.parent: list[int] = graph.parent.tolist()  # lists are quicker than arrays, one item at a time
        self.filled: list[bool] = (graph.origin == "filled").tolist()
        self.frame, self.reason = graph.detections.frame, graph.rejected.copy()
        self.fates = dict(graph.fates)
        self.decided: set[int] = set()  # the children of the edges that corrections made or confirmed
        self._by_parent = np.argsort(graph.parent, kind="stable")
        self._starts = offsets(np.bincount(graph.parent + 1, minlength=len(graph) + 1))[1:]
        self._children: dict[int, list[int]] = {}

    def children(self, detection: int) -> list[int]:
        if detection not in self._children:
            self._children[detection] = self._by_parent[self._starts[detection] : self._starts[detection + 1]].tolist()
        return self._children[detection]

    def path(self, ancestor: int, detection: int) -> list[int]:
        """The detections from this one back to just after the ancestor; none if it does not descend from that."""
        path = []
        while detection >= 0 and self.frame[detection] > self.frame[ancestor]:
            path.append(detection)
            detection = self.parent[detection]
        return path if detection == ancestor else []

    def connect(self, parent: int, children: Sequence[int]) -> None:
        """Make these, and no others, what the parent becomes. Detections already on the way there stay."""
        self.reason[[parent, *children]] = ""
        on_the_way = {parent}
        for child in children:
            path = self.path(parent, child)
            if not path or not set(children).isdisjoint(path[1:]):
                self._relink(child, parent)
                path = [child]
            self.decided.update(path)
            on_the_way.update(path)
        for detection in on_the_way - set(children):
            self.fates.pop(detection, None)
            for stray in set(self.children(detection)) - on_the_way:
                self.cut(stray)

    def cut(self, child: int) -> None:
        """Remove the edge into a detection, and the filled detections that are left hanging."""
        self._relink(child, -1)
        hanging = [child]
        while hanging:
            detection = hanging.pop()
            if self.filled[detection]:
                self.reason[detection] = ORPHANED
                for following in list(self.children(detection)):
                    self._set_parent(following, -1)
                    hanging.append(following)

    def end(self, detection: int, fate: str) -> None:
        self.reason[detection] = ""
        for child in list(self.children(detection)):
            self.cut(child)
        self.fates[detection] = fate

    def remove(self, ids: Collection[int]) -> None:
        """Reject detections, and bridge their tracks. The daughters of a track removed whole get no new mother."""
        going = {i for i in ids if not self.reason[i]}
        for detection in list(going):
            if not self.filled[detection]:
                going.update(self._filled_beside(detection))
        after = [child for detection in going for child in self.children(detection) if child not in going]
        bridges = [(child, self._anchor(child, going, divisions=1)) for child in after]
        for detection in going & self.fates.keys():
            if (anchor := self._anchor(detection, going, divisions=0)) >= 0:
                self.fates[anchor] = self.fates[detection]
            del self.fates[detection]
        for child, anchor in bridges:
            self._set_parent(child, anchor)
            self.decided.add(child)
        for detection in going:
            self._relink(detection, -1)
            self.reason[detection] = ORPHANED
        for child, anchor in bridges:
            if anchor < 0:
                self.cut(child)
        self.reason[list(ids)] = RULE

    def substitute(self, old: int, new: int) -> None:
        """Give one detection's place in its track to another of the same frame, which has none."""
        self.reason[new] = ""
        for child in list(self.children(old)):
            self._set_parent(child, new)
            self.decided.add(child)
        self._set_parent(new, self.parent[old])
        self._set_parent(old, -1)
        self.decided.add(new)
        if old in self.fates:
            self.fates[new] = self.fates.pop(old)

    def finished(self) -> TrackGraph:
        graph, parent = self.graph.copy(), np.array(self.parent, np.int64)
        graph.unlink(np.flatnonzero(parent != graph.parent))
        changed = np.flatnonzero(self.reason != graph.rejected)
        for reason in set(self.reason[changed]):
            ids = changed[self.reason[changed] == reason]
            if reason:
                graph.reject(ids, reason)
            else:
                graph.restore(ids)
        decided = np.array([child for child in sorted(self.decided) if self.parent[child] >= 0], np.int64)
        graph.link(parent[decided], decided, RULE)
        graph.fates = self.fates
        return graph

    def _set_parent(self, child: int, parent: int) -> None:
        if self.parent[child] >= 0:
            self.children(self.parent[child]).remove(child)
        self.parent[child] = parent
        if parent >= 0:
            self.children(parent).append(child)

    def _relink(self, child: int, parent: int) -> None:
        """Change a parent, and drop the filled detections that led only to this child."""
        left = self.parent[child]
        self._set_parent(child, parent)
        while left >= 0 and self.filled[left] and not self.children(left):
            self.reason[left], above = ORPHANED, self.parent[left]
            self._set_parent(left, -1)
            left = above

    def _filled_beside(self, detection: int) -> set[int]:
        """The filled detections that were guessed from this one, short of a filled mother that has other daughters."""
        found, above = set(), self.parent[detection]
        while above >= 0 and self.filled[above] and len(self.children(above)) == 1:
            found.add(above)
            above = self.parent[above]
        below = [detection]
        while below:
            filled = [child for child in self.children(below.pop()) if self.filled[child]]
            found.update(filled)
            below += filled
        return found

    def _anchor(self, detection: int, going: set[int], divisions: int) -> int:
        """The nearest ancestor that stays, unless more divisions than these lie between."""
        while (detection := self.parent[detection]) >= 0:
            divisions -= len(self.children(detection)) > 1
            if divisions < 0 or detection not in going:
                break
        return detection if divisions >= 0 else -1

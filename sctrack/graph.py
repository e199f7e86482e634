"""The graph of detections that linkers emit and rewrites refine."""

from __future__ import annotations

from collections.abc import Sequence
from copy import copy
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np

from sctrack.arrays import Array, texts
from sctrack.detections import Detections
from sctrack.movie import Movie
from sctrack.tracks import Tracks

if TYPE_CHECKING:
    import networkx as nx

    from sctrack.tables import Tables

type Ids = Array | Sequence[int] | int


class TrackGraph:
    """Nodes are detection ids: first the movie's, then the derived ones.

    A detection has at most one parent, so an edge's rule and confidence are columns indexed by its child.
    Change the graph only through its methods, which keep the columns and the networkx graph in step.
    """

    def __init__(self, movie: Movie, settings: dict[str, Any] | None = None) -> None:
        count = len(movie.detections)
        self.movie = movie
        self.settings = settings or {}  # the method and options that made this graph, as JSON values
        self.detections = movie.detections
        self.parent = np.full(count, -1, np.int64)
        self.rule = texts(count)
        self.confidence = np.full(count, np.nan)
        self.rejected = texts(count)  # the reason; empty for a detection that is kept
        self.origin = texts(count, "input")  # or filled, parted, rejoined
        self.classes = movie.detections.raw_class.copy()
        self.sources: dict[int, tuple[int, ...]] = {}  # for each derived detection, the input ids behind it
        self.fates: dict[int, str] = {}  # fates that a person decided, by a detection of the track

    def __len__(self) -> int:
        return len(self.parent)

    @cached_property
    def network(self) -> nx.DiGraph:
        """The networkx graph of kept detections and their links. Built on first use; read it, don't edit it."""
        return self.families(np.flatnonzero(self.kept))

    def families(self, ids: Array) -> nx.DiGraph:
        """These detections and their children, as a networkx graph to query. The whole one takes 800 bytes a node."""
        import networkx as nx

        network = nx.DiGraph()
        network.add_nodes_from(ids.tolist())
        children = np.flatnonzero(np.isin(self.parent, ids, kind="table"))
        network.add_edges_from(zip(self.parent[children].tolist(), children.tolist(), strict=True))
        return network

    @cached_property
    def kept(self) -> Array:
        return self.rejected == ""

    @cached_property
    def child_count(self) -> Array:
        return np.bincount(self.parent[self.parent >= 0], minlength=len(self))

    @cached_property
    def tracks(self) -> Tracks:
        return Tracks.of(self.parent, self.kept, self.detections.frame)

    @property
    def tables(self) -> Tables:
        from sctrack.tables import Tables

        return Tables(self)

    def link(self, parents: Ids, children: Ids, rule: str | Array, confidence: float | Array = 1.0) -> None:
        """Add edges. One that a child already had is replaced."""
        parents, children = np.broadcast_arrays(_ids(parents), _ids(children))
        self.unlink(children)
        self.parent[children], self.rule[children], self.confidence[children] = parents, rule, confidence
        if "network" in vars(self):
            self.network.add_edges_from(zip(parents.tolist(), children.tolist(), strict=True))

    def unlink(self, children: Ids) -> None:
        """Remove the edge that leads to each of these detections."""
        children = _ids(children)
        children = children[self.parent[children] >= 0]
        if "network" in vars(self):
            self.network.remove_edges_from(zip(self.parent[children].tolist(), children.tolist(), strict=True))
        self.parent[children], self.rule[children], self.confidence[children] = -1, "", np.nan
        self._forget("tracks", "child_count")

    def reject(self, ids: Ids, reason: str) -> None:
        """Take detections out of their tracks. They stay in the table, with the reason."""
        ids = _ids(ids)
        self.unlink(np.concatenate([ids, np.flatnonzero(np.isin(self.parent, ids, kind="table"))]))
        self.rejected[ids] = reason
        if "network" in vars(self):
            self.network.remove_nodes_from(ids.tolist())
        self._forget("kept")

    def restore(self, ids: Ids) -> None:
        """Keep detections that were rejected."""
        self.rejected[_ids(ids)] = ""
        if "network" in vars(self):
            self.network.add_nodes_from(_ids(ids).tolist())
        self._forget("kept", "tracks")

    def derive(self, new: Detections, origin: str | Array, sources: Sequence[Sequence[int]]) -> Array:
        """Add detections that the input did not have, and give their ids. This copies the table: add many at once."""
        ids = np.arange(len(self), len(self) + len(new))
        if not len(new):
            return ids
        self.detections = Detections.concatenate([self.detections, new])
        self.parent = np.concatenate([self.parent, np.full(len(new), -1)])
        self.rule = np.concatenate([self.rule, texts(len(new))])
        self.confidence = np.concatenate([self.confidence, np.full(len(new), np.nan)])
        self.rejected = np.concatenate([self.rejected, texts(len(new))])
        self.origin = np.concatenate([self.origin, texts(len(new))])
        self.origin[ids] = origin
        self.classes = np.concatenate([self.classes, new.raw_class])
        for derived, behind in zip(ids.tolist(), sources, strict=True):
            self.sources[derived] = tuple(dict.fromkeys(i for s in behind for i in self.sources.get(s, (int(s),))))
        if "network" in vars(self):
            self.network.add_nodes_from(ids.tolist())
        self._forget("kept", "tracks", "child_count")
        return ids

    def copy(self) -> TrackGraph:
        twin = copy(self)
        twin._forget("network")
        for name in ("parent", "rule", "confidence", "rejected", "origin", "classes", "sources", "fates", "settings"):
            setattr(twin, name, getattr(self, name).copy())
        return twin

    def check(self) -> None:
        """Raise if an invariant is broken, which is a fault in sctrack and never in the input.

        One parent at most holds by construction, and one detection per track and frame follows from time order.
        """
        children = np.flatnonzero(self.parent >= 0)
        parents = self.parent[children]
        if (self.detections.frame[parents] >= self.detections.frame[children]).any():
            raise AssertionError("an edge does not go forward in time")
        if not (self.kept[parents] & self.kept[children]).all():
            raise AssertionError("an edge touches a rejected detection")

    def _forget(self, *names: str) -> None:
        for name in names:
            vars(self).pop(name, None)


def _ids(ids: Ids) -> Array:
    return np.atleast_1d(np.asarray(ids, np.int64))

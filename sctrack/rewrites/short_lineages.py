"""The paper's removal of false detections: a lineage with few detections is not a cell."""

from sctrack.graph import TrackGraph


def find(graph: TrackGraph, min_detections: int) -> list[set[int]]:
    """A frame in a gap counts as a detection. A lineage that the movie's start or end cuts short is spared."""
    import networkx as nx

    network, frame = graph.network, graph.detections.frame.tolist()
    movie_ends = {min(frame, default=0), max(frame, default=0)}

    def is_short(lineage: set[int]) -> bool:
        return 1 + sum(frame[child] - frame[cell] for cell, child in network.out_edges(lineage)) < min_detections

    return [
        lineage
        for lineage in nx.weakly_connected_components(network)
        if len(lineage) < min_detections and is_short(lineage) and movie_ends.isdisjoint(frame[i] for i in lineage)
    ]


def apply(graph: TrackGraph, matches: list[set[int]]) -> None:
    graph.reject([cell for lineage in matches for cell in lineage], "short lineage")

"""A method is a linker and a list of rewrites."""

from collections.abc import Callable
from typing import Any

from sctrack.errors import DataError
from sctrack.graph import TrackGraph
from sctrack.movie import Movie


def paper(graph: TrackGraph) -> None:
    raise NotImplementedError


def imported(graph: TrackGraph) -> None:
    """The links that came with the input, as they are."""
    parent = graph.movie.imported_parent
    if parent is None:
        raise DataError("this experiment came without links: track it with the default method")
    children = (parent >= 0).nonzero()[0]
    graph.link(parent[children], children, "imported")


METHODS: dict[str, Callable[..., None]] = {"default": paper, "paper": paper, "imported": imported}


def run(movie: Movie, method: str = "default", dead_class: str | None = None, **options: Any) -> TrackGraph:
    if method not in METHODS:
        raise DataError(f"there is no method {method!r}: choose from {', '.join(METHODS)}")
    graph = TrackGraph(movie, {"method": method, "dead_class": dead_class, **options})
    METHODS[method](graph, **options)
    graph.check()
    return graph

"""A method is a linker and a list of rewrites."""

from collections.abc import Callable
from typing import Any

from sctrack.errors import DataError
from sctrack.graph import TrackGraph
from sctrack.movie import Movie


def default(graph: TrackGraph, *, keep_outlines: bool = False) -> None:
    """Weigh the evidence, repair outlines, weigh again, link, and refine."""
    from sctrack.interpolation import interpolate
    from sctrack.linking.learned import selection
    from sctrack.linking.learned.evidence import weigh
    from sctrack.rewrites import (
        class_decoding,
        cut_cells,
        false_objects,
        fused_cells,
        gaps,
        loose_ends,
        missed_ends,
        missed_mothers,
        mitoses,
        original_outlines,
    )

    repaired = graph.copy() if keep_outlines else graph
    evidence = weigh(repaired)
    cut_cells.apply(repaired, cut_cells.find(repaired, evidence.cuts))
    fused_cells.apply(repaired, fused_cells.find(repaired, evidence))
    if repaired.sources:
        evidence = weigh(repaired)
    selection.link(repaired, evidence.links)
    mitoses.apply(repaired, mitoses.find(repaired, evidence.links), evidence.links)
    loose_ends.apply(repaired, loose_ends.find(repaired, evidence.links), evidence.links)
    false_objects.apply(repaired, false_objects.find(repaired, evidence.false))
    if keep_outlines:
        original_outlines.apply(graph, original_outlines.find(repaired))
    missed_ends.apply(graph, missed_ends.find(graph, evidence))
    missed_mothers.apply(graph, missed_mothers.find(graph))
    gaps.apply(graph, gaps.find(graph), interpolate)
    class_decoding.apply(graph, class_decoding.find(graph))


def paper(
    graph: TrackGraph,
    *,
    expansion: float = 1,
    cache_frames: int = 5,
    size_ratio: float = 1.3,
    rest_frames: int = 20,
    min_detections: int = 10,
    window: int = 10,
    threshold: int = 6,
) -> None:
    """SC-Track as published."""
    from sctrack.linking import cascade
    from sctrack.rewrites import class_window, divisions, gaps, short_lineages

    cascade.link(graph, expansion, cache_frames)
    divisions.apply(graph, divisions.find(graph, expansion, size_ratio, rest_frames))
    short_lineages.apply(graph, short_lineages.find(graph, min_detections))
    gaps.apply(graph, gaps.find(graph), gaps.hold)
    class_window.apply(graph, class_window.find(graph, window, threshold))


def imported(graph: TrackGraph) -> None:
    """The links that came with the input, as they are."""
    parent = graph.movie.imported_parent
    if parent is None:
        raise DataError("this experiment came without links: track it with the default method")
    children = (parent >= 0).nonzero()[0]
    graph.link(parent[children], children, "imported")


METHODS: dict[str, Callable[..., None]] = {"default": default, "paper": paper, "imported": imported}


def run(movie: Movie, method: str = "default", dead_class: str | None = None, **options: Any) -> TrackGraph:
    if method not in METHODS:
        raise DataError(f"there is no method {method!r}: choose from {', '.join(METHODS)}")
    # Only the default method repairs outlines, so only it needs to be told not to.
    if options.pop("keep_outlines", False) and method == "default":
        options["keep_outlines"] = True
    graph = TrackGraph(movie, {"method": method, "dead_class": dead_class, **options})
    METHODS[method](graph, **options)
    graph.check()
    return graph

"""Experiments for the stores' tests, and ways to compare what a store holds with what it was given."""

import subprocess
import sys
from collections import Counter
from dataclasses import fields, replace

import numpy as np
import shapely
from hypothesis import strategies as st

from graphstore import open_store
from graphstore.schema import NODES, RELATIONSHIPS
from sctrack.detections import Detections
from sctrack.experiment import Experiment
from sctrack.graph import TrackGraph
from sctrack.info import NOT_TAGS, Info
from sctrack.movie import Movie
from sctrack.outlines import Outlines

AWKWARD = ["a`b", "x\\u0060}) DETACH DELETE n //", "it's", '"', "$name", "^.*$", "*", "größe µm", "name", "n.x", "1e3"]


def colony(name="a", seed=0, cells=4, frames=6):
    """Squares in rows, with a measurement, two channels of previews and random lineages."""
    rng, mask = np.random.default_rng(seed), np.zeros((8, 8 * cells), np.uint16)
    mask[2:6] = np.repeat(np.arange(1, cells + 1), 8) * np.tile([0, 1, 1, 1, 1, 1, 0, 0], cells)
    found = Detections.concatenate([Detections.from_mask(frame, mask) for frame in range(frames)])
    classes = rng.choice(np.array(["G1", "S"], object), len(found))
    found = replace(found, raw_class=classes, measurements={"mean_1": rng.random(len(found))})
    previews = tuple(rng.bytes(20) for _ in range(2 * frames))
    movie = Movie(found, frames, 8 * cells, 8, channels=("1", "2"), previews=previews, source={"names": ["é"]})
    return Experiment(Info(name, "control", {"well": "B2"}, 10.0, 0.5), movie, result=random_result(movie, seed))


def random_result(movie, seed):
    rng, graph = np.random.default_rng(seed), TrackGraph(movie, {"method": "random", "seed": seed})
    copied = rng.permutation(len(graph))[: rng.integers(3)]
    graph.derive(movie.detections.take(copied), "parted", [[i] for i in copied.tolist()])
    frame = graph.detections.frame
    for child in np.flatnonzero(rng.random(len(graph)) < 0.9):
        if len(earlier := np.flatnonzero(frame == frame[child] - 1)):
            graph.link(rng.choice(earlier), child, str(rng.choice(["overlap", "gap"])), rng.choice([0.5, 1, np.nan]))
    graph.reject(np.flatnonzero(rng.random(len(graph)) < 0.1), "false")
    graph.classes[rng.random(len(graph)) < 0.2] = "M"
    graph.fates = dict.fromkeys(np.flatnonzero(graph.kept & (graph.child_count == 0))[:1].tolist(), "died")
    return graph


def retracked(experiment, seed):
    return replace(experiment, result=random_result(experiment.movie, seed))


def relabelled(experiment, **info):
    return replace(experiment, info=replace(experiment.info, **info))


def corrected(experiment):
    child = int(np.flatnonzero(experiment.graph.parent >= 0)[0])
    return experiment.unlink(int(experiment.graph.parent[child]), child)


letters = st.characters(exclude_categories=["Cc", "Cs"])
texts = st.sampled_from(AWKWARD) | st.text(letters, min_size=1, max_size=8).filter(str.strip)
tag_names = texts.filter(lambda name: name not in NOT_TAGS and not name.startswith("_"))
taken = {*NODES["Detection"], "track", "parent", "lineage", "generation"}
measurement_names = texts.filter(lambda name: name not in taken and not name.startswith("_"))


@st.composite
def experiments(draw):
    rng = np.random.default_rng(draw(st.integers(0, 1000)))
    frames, cells = draw(st.integers(1, 5)), draw(st.integers(0, 4))
    found = Detections.concatenate([Detections.from_mask(f, rng.integers(0, cells + 1, (6, 7))) for f in range(frames)])
    count, shape = len(found), draw(st.sampled_from(["mask", "polygon", "point"]))
    if shape == "polygon":
        drawn = shapely.buffer(shapely.points(found.position), 1.3, quad_segs=1)
        found = replace(found, outlines=replace(found.outlines, drawn=drawn))
    if shape == "point":
        found = replace(found, outlines=Outlines.none(count), area=np.full(count, np.nan))
    names = draw(st.lists(measurement_names, max_size=3))
    found = replace(
        found,
        label=found.label + draw(st.sampled_from([0, 2**40])),
        raw_class=rng.choice(np.array(["", *draw(st.lists(texts, max_size=2))], object), count),
        measurements={name: rng.choice([np.nan, 0.1, -1e300, 7.0], count) for name in names},
    )
    channels, calibration = tuple(draw(st.lists(texts, max_size=2))), st.none() | st.floats(0.01, 100)
    movie = Movie(
        found,
        frames,
        7,
        6,
        imported_parent=draw(st.sampled_from([None, np.full(count, -1)])),
        channels=channels,
        previews=tuple(rng.bytes(9) for _ in range(frames * len(channels))),
        source=draw(st.dictionaries(texts, st.lists(st.text() | st.integers(), max_size=2), max_size=2)),
        minutes_per_frame=draw(calibration),
    )
    tags = draw(st.dictionaries(tag_names, texts, max_size=2))
    info = Info(draw(texts), draw(st.none() | texts), tags, draw(calibration), draw(calibration))
    experiment = Experiment(info, movie)
    if draw(st.booleans()):
        return experiment
    experiment = retracked(experiment, int(rng.integers(1000)))
    kept = np.flatnonzero(experiment.graph.kept[:count])[:2].tolist()
    return experiment.set_class(kept, "G2") if kept and draw(st.booleans()) else experiment


def contents(value):
    """Everything in an experiment, as plain values that can be compared."""
    if isinstance(value, TrackGraph):
        return contents({key: item for key, item in vars(value).items() if not hasattr(TrackGraph, key)})
    if isinstance(value, Movie):
        value = replace(value, previews=tuple(value.previews))
    if hasattr(value, "__dataclass_fields__"):
        return {field.name: contents(getattr(value, field.name)) for field in fields(value)}
    if isinstance(value, np.ndarray):
        return value.dtype.str, value.shape, repr([getattr(item, "wkb", item) for item in value.tolist()])
    return {key: contents(item) for key, item in value.items()} if isinstance(value, dict) else value


def stored(location, name="a"):
    """Read by a store that has nothing in memory."""
    with open_store(location) as fresh:
        return contents(fresh.load(name))


def _frozen(properties):
    return frozenset((key, value) for key, value in properties.items() if value is not None and key[0] != "_")


def expected_graph(*experiments):
    """Every node and relationship, worked out from the tables and not by a store's code."""
    graph = Counter()
    for experiment in experiments:
        info, movie, tracked = experiment.info, experiment.movie, experiment.result is not None
        tables = experiment.tables if tracked else TrackGraph(movie).tables
        facts = vars(info) | vars(movie) | {key: getattr(info, key) for key in vars(info)}
        facts["method"] = experiment.result.settings.get("method") if tracked else None
        top = _frozen(info.tags | {key: facts[key] for key in NODES["Experiment"]})

        def node(label, row, name=info.name):
            derived = {"Track": ["parent"], "Detection": ["track", "parent", "lineage", "generation"]}.get(label, [])
            found = _frozen(row | dict.fromkeys(derived) | {"experiment": name})
            graph[label, found] += 1
            return found

        graph["Experiment", top] += 1
        cells = [node("Detection", row) for row in tables.detections().to_dicts()]
        if not tracked:
            continue
        tracks = {}
        for row in tables.tracks().to_dicts():
            tracks[row["track"]] = node("Track", row)
            graph["HAS_TRACK", top, frozenset(), tracks[row["track"]]] += 1
            if row["parent"]:
                graph["PARENT_OF", tracks[row["parent"]], frozenset(), tracks[row["track"]]] += 1
        for row in tables.phases().to_dicts():
            graph["HAS_PHASE", tracks[row["track"]], frozenset(), node("Phase", row)] += 1
        for cell, track in zip(cells, tables.detections()["track"], strict=True):
            if track:
                graph["HAS_DETECTION", tracks[track], frozenset(), cell] += 1
        for row in tables.links().to_dicts():
            graph["NEXT", cells[row.pop("source")], _frozen(row | {"target": None}), cells[row["target"]]] += 1
    return graph


WHOLE_GRAPH = " UNION ALL ".join(
    [f"MATCH (n:{label}) RETURN '{label}' AS kind, properties(n) AS a, null AS r, null AS b" for label in NODES]
    + [
        f"MATCH (m)-[e:{kind}]->(n) RETURN '{kind}' AS kind, properties(m) AS a, properties(e) AS r, properties(n) AS b"
        for kind in RELATIONSHIPS
    ]
)


def graph_of(rows):
    return Counter((kind, *(_frozen(map_) for map_ in maps if map_ is not None)) for kind, *maps in rows)


def graph_in(store):
    """The whole graph, from one query."""
    return graph_of(store.rows(WHOLE_GRAPH)[1])


def command(*arguments):
    return subprocess.run([sys.executable, "-m", "sctrack_cli", *arguments], capture_output=True, text=True)

"""Times saving to a real Neo4j with a 2 GB heap, which this script starts.

python benchmarks/neo4j_saving.py [bare] [screen] [million]
"""

import os
import statistics
import sys
import time
from dataclasses import replace
from itertools import batched
from pathlib import Path

import numpy as np
import screen

from graphstore import open_store
from sctrack.detections import Detections
from sctrack.experiment import Experiment
from sctrack.graph import TrackGraph
from sctrack.info import Info

sys.path.insert(0, str(Path(__file__).parents[1]))
from tests.neo4j_server import running_neo4j

ROUNDS = 3
BARE_PROPERTIES = ["id", "frame", "label", "x", "y", "area", "class", "raw_class", "filled", "rejected"]
BARE_NODES = "UNWIND $rows AS row CREATE (d:Bare) SET d = row, d.experiment = $name"
BARE_EDGES = """
UNWIND $rows AS row
MATCH (a:Bare {experiment: $name, id: row.source}) MATCH (b:Bare {experiment: $name, id: row.target})
CREATE (a)-[:NEXT {rule: row.rule, confidence: row.confidence}]->(b)"""


def of_size(name, count):
    """The screen's first movie played again and again, and cut off at this many detections."""
    once = screen.lineages("control")
    plays = range(-(-count // len(once)))
    repeated = [replace(once.detections, frame=once.detections.frame + i * once.movie.frames) for i in plays]
    detections = Detections.concatenate(repeated).take(np.arange(count))
    movie = replace(once.movie, detections=detections, frames=int(detections.frame[-1]) + 1, imported_parent=None)
    parent = np.concatenate([np.where(once.parent < 0, -1, once.parent + i * len(once)) for i in plays])[:count]
    graph = TrackGraph(movie)
    graph.link(parent[parent >= 0], np.flatnonzero(parent >= 0), "overlap")
    return Experiment(Info(name, minutes_per_frame=10), movie, result=graph)


def timed(work, *arguments, **options):
    start = time.perf_counter()
    work(*arguments, **options)
    return time.perf_counter() - start


def bare_loop(session, name, nodes, edges):
    """The least that anyone would write: the nodes, then the edges by index. No tracks, outlines or switch."""
    for cypher, table in ((BARE_NODES, nodes), (BARE_EDGES, edges)):
        for rows in batched(table.to_dicts(), 10_000):
            session.run(cypher, rows=list(rows), name=name).consume()


def bare(server, store):
    experiment = of_size("a", 71_000)
    nodes, edges = experiment.tables.detections().select(BARE_PROPERTIES), experiment.tables.links()
    server.run("CREATE INDEX IF NOT EXISTS FOR (d:Bare) ON (d.experiment, d.id)")
    server.run("CALL db.awaitIndexes()")
    loops, saves = [], []
    with server.driver() as driver, driver.session(database="neo4j") as session:
        for name in map(str, range(ROUNDS + 1)):
            loops.append(timed(bare_loop, session, name, nodes, edges))
            saves.append(timed(store.save, replace(experiment, info=Info(name))))
    loop, save = statistics.median(loops[1:]), statistics.median(saves[1:])  # the first round warms the server
    print(f"71,000 detections: bare loop {loop:.2f} s, save {save:.2f} s, ratio {save / loop:.2f} (target 1.25)")


def twenty(server, store):
    wells = list(screen.experiments())
    for _ in range(2):  # else the first save would also pay for warming the server
        store.save(wells[0])
        store.remove(wells[0].info.name)
    saves = [timed(store.save, well) for well in wells]
    print(f"20 saves of 50,000 detections: {', '.join(f'{seconds:.1f}' for seconds in saves)} s")
    print(f"the 20th against the first: {saves[-1] / saves[0]:.2f} (target 1.5)")

    child = int(np.flatnonzero(wells[0].graph.parent >= 0)[1000])
    store.load("well-01")
    for what, change in {
        "a correction": lambda well: well.unlink(int(well.graph.parent[child]), child),
        "a tag": lambda well: replace(well, info=replace(well.info, tags={"plate": "9"})),
        "a new name": lambda well: replace(well, info=replace(well.info, name="renamed")),
    }.items():
        stored = timed(store.update, "well-01", change)
        shown = stored + timed(store.rows, "MATCH (t:Track) RETURN count(t)")
        print(f"{what}: stored in {stored:.2f} s (target 0.5), shown by Cypher in {shown:.2f} s (target 3)")


def million(server, store):
    experiment = of_size("million", 1_000_000)
    saved, replaced = timed(store.save, experiment), timed(store.save, experiment, replace=True)
    [[count]] = store.rows("MATCH (d:Detection {experiment: 'million'}) RETURN count(d)")[1]
    print(f"{count:,} detections: saved in {saved:.0f} s, replaced in {replaced:.0f} s")


if __name__ == "__main__":
    cases = {"bare": bare, "screen": twenty, "million": million}
    for case in sys.argv[1:] or cases:
        with running_neo4j(heap="2g") as neo4j:
            os.environ.update(neo4j.environment)
            print(f"Neo4j {neo4j.version}, {case}:")
            with open_store(neo4j.uri) as opened:
                cases[case](neo4j, opened)

"""Times every statistic on a screen of 20 experiments and a million detections, in a folder and on a real Neo4j.

python benchmarks/statistics_speed.py [folder] [neo4j]
"""

import time
from functools import partial

import screen
from harness.stores import on_each_store

from graphstore import open_store
from graphstore.statistics import STATISTICS, compute
from sctrack.rewrites.corrections import new_entry

ACROSS = {
    "tracks": "MATCH (t:Track) RETURN t.experiment, count(*)",
    "detections": "MATCH (d:Detection) RETURN d.experiment, avg(d.area)",
}


def seconds(work):
    started = time.perf_counter()
    work()
    return time.perf_counter() - started


def statistic(store, name, experiment):
    return compute(store, name, [experiment], **({} if STATISTICS[name].compares else {"track": 1}))


def reject(store, name, detection):
    store.update(name, lambda stored: stored.corrected(new_entry(stored.graph, "reject", [detection])))


def measure(location):
    with open_store(location) as store:
        screen.fill(store)
        entries = store.entries()
        print(f"{len(entries)} experiments, {sum(e.counts['detections'] for e in entries.values()):,} detections")
        print(f"{'seconds for one experiment':28} {'never asked':>12} {'again':>8} {'corrected':>10}")
        store.rows("RETURN 1", experiments=[])  # opens the store
        for number, (name, experiment) in enumerate(zip(STATISTICS, entries, strict=False)):
            ask = partial(statistic, store, name, experiment)
            first, again = seconds(ask), seconds(ask)
            reject(store, experiment, 1000 + number)
            print(f"{name:28} {first:12.2f} {again:8.2f} {seconds(ask):10.2f}", flush=True)

        print("seconds across the store")
        work = {f"query of {name}": partial(store.rows, cypher) for name, cypher in ACROSS.items()}
        work |= {f"{name} by condition": partial(compute, store, name, by="condition") for name in ("cycles", "growth")}
        for number, (name, ask) in enumerate(work.items()):
            first, again = seconds(ask), seconds(ask)
            reject(store, "well-01", 2000 + number)
            print(f"{name:28} {first:12.2f} {again:8.2f} {seconds(ask):10.2f}", flush=True)
        rejected = store.query("MATCH (d:Detection {experiment: 'well-01', rejected: true}) RETURN count(d)").item()
        assert rejected == 1 + len(work), "a correction is missing from the answers"


if __name__ == "__main__":
    on_each_store(measure)

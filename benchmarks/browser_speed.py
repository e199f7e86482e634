"""Times the browser in a real Chromium, on a screen of 20 experiments and a million detections, and replaying a log.

python benchmarks/browser_speed.py [folder] [neo4j]
"""

import statistics
import subprocess
import sys
import time
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

import numpy as np
import screen
from harness.stores import on_each_store

from graphstore import open_store
from sctrack.rewrites.corrections import new_entry

sys.path.insert(0, str(Path(__file__).parents[1]))
from tests.chromium import LAPTOP, chromium

TARGETS_MS = {"first page": 1000, "lineage": 300, "frame step": 100, "correction": 500, "its statistic": 3000}
REPEATS = 5

# Runs in the page, so that the time of driving Chromium is left out. It ends when the result has been painted.
TIMED = """async () => {
  const text = (selector) => document.querySelector(selector)?.textContent ?? "";
  const data = (selector) => document.querySelector(selector)?.dataset ?? {};
  const press = (key) => document.body.dispatchEvent(new KeyboardEvent("keydown", { key, bubbles: true }));
  const began = %s;
  while (!(%s)) {
    if (performance.now() - began > 60000) throw new Error("it never showed");
    await new Promise(requestAnimationFrame);
  }
  await new Promise(requestAnimationFrame);
  return performance.now() - began;
}"""


def timed(page, action, shown):
    return page.evaluate(TIMED % (f"performance.now(); {action}" if action else "0", shown))


@contextmanager
def browsing(location):
    command = [sys.executable, "-m", "sctrack_cli", "browse", "--no-open", "--port", "0", "--store", location]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as server:
        try:
            yield server.stdout.readline().strip()
        finally:
            server.terminate()


def visit(page, url, name, graph):
    """Each time with an experiment that no page has yet asked for, and an empty cache in Chromium."""
    page.goto(url)
    yield "first page", timed(page, None, "document.querySelectorAll('tbody tr').length === 20")
    drawn = "data('.column').revision && data('.movie canvas').frame === '0' && text('.facts')"
    yield "lineage", timed(page, f"location.hash = '#/lineages?e={name}&track=1'", drawn)
    page.get_by_label("Frame", exact=True).fill("150")
    for frame in range(151, 156):
        yield "frame step", timed(page, "press('ArrowRight')", f"data('.movie canvas').frame === '{frame}'")

    cell = graph.tracks[int(graph.tracks.length.argmax()) + 1][5]
    timed(page, f"location.hash = '#/lineages?e={name}&cell={cell}'", f"text('.facts dd').startsWith('{cell},')")
    unlinking = "const old = data('.column').revision; press('u')"
    redrawn = "data('.column').revision !== old && data('.movie canvas').revision !== old"
    yield "correction", timed(page, unlinking, redrawn)
    counted = f"[...document.querySelectorAll('td')].some((cell) => cell.textContent === '{len(graph.tracks) + 1}')"
    yield "its statistic", timed(page, f"location.hash = '#/statistics?e={name}&statistic=summary'", counted)


def measure(location):
    with open_store(location) as store:
        screen.fill(store)
        entries = store.entries()
    print(f"{len(entries)} experiments, {sum(e.counts['detections'] for e in entries.values()):,} detections")
    times = {what: [] for what in TARGETS_MS}
    with browsing(location) as url, chromium() as browser:
        for name in list(entries)[:REPEATS]:
            with browser.new_context(viewport=LAPTOP) as context:
                for what, taken in visit(context.new_page(), url, name, screen.lineages(entries[name].info.condition)):
                    times[what].append(taken)
    print(f"{'milliseconds':16} {'first':>7} {'median':>7} {'slowest':>8} {'target':>7}")
    for what, taken in times.items():
        print(f"{what:16} {taken[0]:7.0f} {statistics.median(taken):7.0f} {max(taken):8.0f} {TARGETS_MS[what]:7}")


def measure_replay():
    experiment = next(screen.experiments(1))
    graph, random = experiment.graph, np.random.default_rng(0)
    linked = random.choice(np.flatnonzero(graph.parent >= 0), 500, replace=False)
    kinds = ["unlink", "accept", "link", "reject", "class"] * 100
    many = random.choice(len(graph), 20_000, replace=False).tolist()
    logs = {
        "500 entries": [new_entry(graph, k, [graph.parent[i], i], "M") for k, i in zip(kinds, linked, strict=True)],
        "20,000 given a class": [new_entry(graph, "class", many, "M")],
        "20,000 rejected": [new_entry(graph, "reject", many)],
    }
    print(f"Replaying a log over {len(graph):,} detections")
    for what, log in logs.items():
        started = time.process_time()
        replace(experiment, corrections=tuple(log)).graph.check()
        print(f"{what:24} {1000 * (time.process_time() - started):7.0f} ms of CPU")


if __name__ == "__main__":
    measure_replay()
    on_each_store(measure)

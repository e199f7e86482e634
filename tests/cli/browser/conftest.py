import os
from dataclasses import replace
from functools import cache

import numpy as np
import pytest

import sctrack
from sctrack.experiment import Experiment
from sctrack.info import Info
from sctrack.simulate import Culture, Faults, simulate
from tests import chromium


@cache
def filmed(seed):
    simulation = simulate(
        Culture(cells=6, frames=40, width=240, height=180, cycle_frames=24), Faults(missed=0.03), seed
    )
    movie = sctrack.ingest(np.stack(simulation.masks[:]), "filmed", image=np.stack(simulation.images[:])).movie
    classes = np.where(movie.detections.frame % 20 < 10, "G1", "S").astype(object)
    movie = replace(movie, detections=replace(movie.detections, raw_class=classes))
    return Experiment(Info("filmed"), movie).tracked("paper")


@pytest.fixture
def wells(store):
    """A store of two tracked experiments with images: `control` and `treated`."""
    for seed, name in enumerate(["control", "treated"]):
        store.save(replace(filmed(seed), info=Info(name, f"{name} medium", {"plate": f"P{seed}"}, 10)))
    return store


@pytest.fixture
def url(location):
    with chromium.serving(location) as address:
        yield address


@pytest.fixture(scope="module")
def browser():
    if not chromium.installed():
        (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)("there is no chromium on the PATH")
    with chromium.chromium() as launched:
        yield launched


@pytest.fixture
def tabs(browser, url):
    """Opens a view in a new tab. Any console error, or request to another site, fails the test."""
    from playwright.sync_api import expect

    expect.set_options(timeout=30_000)
    context, problems = browser.new_context(viewport=chromium.LAPTOP), []

    def open_tab(view="", refusals=False):
        """Chromium logs each refusal by the server as an error, so a test says when it expects some."""

        def logged(message):
            if message.type == "error" and not (refusals and "status of 400" in message.text):
                problems.append(message.text)

        page = context.new_page()
        page.on("console", logged)
        page.on("pageerror", lambda error: problems.append(error.stack))
        page.on("request", lambda sent: sent.url.removeprefix("blob:").startswith(url) or problems.append(sent.url))
        page.goto(f"{url}#/{view}")
        return page

    yield open_tab
    context.close()
    assert not problems

"""The page in a real Chromium, on both stores."""

import csv
import re
from dataclasses import replace

import numpy as np
import pytest
from playwright.sync_api import expect

from graphstore.statistics import STATISTICS, compute
from sctrack.info import Info
from sctrack.tree_layout import TreeLayout
from tests.squares import Lanes

one_store = pytest.mark.parametrize("location", ["folder"], indirect=True)
MARKUP = "<img src=x onerror=document.title=1><a href='x'>&amp;/#?"


def movie_shows(page, frame):
    expect(page.locator(".movie canvas")).to_have_attribute("data-frame", str(frame))


def selected(page, detection):
    expect(page.locator(".facts dd").first).to_have_text(re.compile(rf"^{detection},"))


def on_canvas(page, graph, detection):
    """Where a cell is drawn while the whole frame is in view."""
    box, size = page.locator(".movie canvas").bounding_box(), np.array([graph.movie.width, graph.movie.height])
    canvas = np.array([box["width"], box["height"]])
    x, y = canvas / 2 + (graph.detections.position[detection] - (size - 1) / 2) * min(canvas / size)
    return {"x": x, "y": y}


def click_cell(page, graph, detection):
    movie_shows(page, graph.detections.frame[detection])
    page.locator(".movie canvas").click(position=on_canvas(page, graph, detection))


def corrections_shown(page, count):
    expect(page.locator(".log summary")).to_have_text(re.compile(f"^{count} correction"))
    expect(page.locator("body")).not_to_have_attribute("aria-busy", "true")


def two_cells(graph, frame=5):
    """Two cells, and what each is in the next frame."""
    seen = graph.origin == "input"
    later = np.flatnonzero((graph.detections.frame == frame + 1) & seen & (graph.parent >= 0) & seen[graph.parent])
    later = later[graph.child_count[graph.parent[later]] == 1][:2]
    return *graph.parent[later].tolist(), *later.tolist()


def test_open_select_step_and_restore(wells, tabs):
    graph, page = wells.load("control").graph, tabs()
    expect(page.locator("tbody tr")).to_have_count(2)
    page.get_by_label("Search").fill("p0 medium")
    expect(page.locator("tbody tr")).to_have_count(1)
    page.get_by_role("link", name="control").click()

    cell = graph.tracks[2][0]
    click_cell(page, graph, cell)
    selected(page, cell)
    expect(page.locator(".column")).to_have_attribute("data-track", "2")
    expect(page.locator(".traces figcaption")).to_have_text([re.compile("area"), re.compile("mean_1")])
    page.keyboard.press("ArrowRight")
    movie_shows(page, 1)
    selected(page, graph.tracks[2][1])

    page.get_by_label("Sort").select_option("start")
    page.locator(".column canvas").click(position={"x": 46, "y": 39 + 14 * TreeLayout.of(graph.tracks).row[0]})
    selected(page, graph.tracks[1][0])
    movie_shows(page, 0)
    page.keyboard.press("Space")
    expect(page.locator(".clock")).to_have_text(re.compile(r"Frame ([3-9]|\d\d)"))
    page.keyboard.press("Space")
    page.get_by_label("Frame", exact=True).fill("7")
    page.get_by_label("Colour").select_option("by:mean_1")
    page.get_by_label("Divisions ≥").fill("2")
    page.get_by_title("Zoom in").click()
    expect(page).to_have_url(re.compile("colour=by.*frame=7.*zoom=1.6"))

    again = tabs(page.url.split("#/")[1])
    movie_shows(again, 7)
    expect(again.locator(".facts")).to_have_text(page.locator(".facts").text_content())
    divisions = np.bincount(graph.tracks.lineage, graph.tracks.daughters > 0)[1:]
    expect(again.locator(".column .title")).to_contain_text(f"{(divisions >= 2).sum()} of {len(divisions)} lineages")
    pictures = [tab.locator(".movie canvas").evaluate("canvas => canvas.toDataURL()") for tab in (page, again)]
    assert pictures[0] == pictures[1]


def test_compare_and_query(wells, tabs):
    page = tabs()
    page.get_by_label("Pick all").check()
    page.get_by_role("button", name="Show lineages").click()
    expect(page.locator(".column strong")).to_have_text(["control", "treated"])
    page.get_by_role("link", name="Statistics").click()
    expect(page.locator(".plot").first.locator(".legendtext")).to_have_text(
        [re.compile(rf"{name} medium \(1 exp\., n = \d") for name in ("control", "treated")]
    )
    expect(page.locator("pre")).to_have_text(STATISTICS["growth"].cypher)
    with page.expect_download() as download:
        page.get_by_role("button", name="Download CSV").click()
    rows = list(csv.DictReader(download.value.path().read_text().splitlines()))
    assert [float(row["cells"]) for row in rows] == compute(wells, "growth", by="condition")["cells"].to_list()

    page.get_by_role("link", name="Cypher", exact=True).click()
    expect(page.locator(".names button").nth(5)).to_be_visible()
    for example in page.locator(".names button").all():
        with page.expect_response("**/api/query?") as answer:
            example.click()
        assert answer.value.ok, answer.value.text()
    page.get_by_label("Cypher").fill("MATCH (t:Track {experiment: 'treated', track: 3}) RETURN t")
    page.keyboard.press("Control+Enter")
    page.get_by_role("link", name="track 3").click()
    selected(page, wells.load("treated").graph.tracks[3][0])
    expect(page.locator(".column strong")).to_have_text("treated")


def test_correct_undo_and_track_again(wells, tabs):
    graph = wells.load("control").graph
    a, b, next_a, next_b = two_cells(graph)
    page = tabs(f"lineages?e=control&cell={a}")
    selected(page, a)
    page.keyboard.press("l")
    click_cell(page, graph, next_b)
    corrections_shown(page, 1)
    assert wells.load("control").graph.parent[[next_a, next_b]].tolist() == [-1, a]
    page.keyboard.press("z")
    corrections_shown(page, 0)
    assert wells.load("control").graph.parent[[next_a, next_b]].tolist() == [a, b]

    page.keyboard.press("ArrowLeft")
    page.keyboard.press("d")
    click_cell(page, graph, next_a)
    click_cell(page, graph, next_b)
    corrections_shown(page, 1)
    wells.update("control", lambda experiment: experiment.tracked("default"))
    for part in (".movie canvas", ".column"):
        expect(page.locator(part)).to_have_attribute("data-revision", wells.entry("control").revision)
    assert wells.entry("control").method == "default"
    click_cell(page, graph, next_b)
    expect(page.locator(".facts")).to_contain_text("correction, 1.00")
    assert wells.load("control").graph.parent[[next_a, next_b]].tolist() == [a, a]


@one_store
def test_every_other_correction(wells, tabs):
    _, _, cell, other = two_cells(wells.load("control").graph)
    page = tabs(f"lineages?e=control&cell={cell}")
    selected(page, cell)
    page.keyboard.press("c")
    page.get_by_label("Class").fill("=M")
    page.keyboard.press("Enter")
    corrections_shown(page, 1)
    expect(page.locator(".legend")).to_contain_text("=M")
    for count, (key, fact) in enumerate(
        [("a", "correction"), ("k", "died"), ("x", "Not in a track"), ("x", "died")], 2
    ):
        page.keyboard.press(key)
        corrections_shown(page, count)
        expect(page.locator(".facts")).to_contain_text(fact)
    click_cell(page, wells.load("control").graph, other)
    page.keyboard.press("u")
    corrections_shown(page, 6)
    kinds = [entry["kind"] for entry in wells.load("control").corrections]
    assert kinds == ["class", "accept", "death", "reject", "keep", "unlink"]
    assert wells.load("control").graph.parent[other] == -1


def test_review_goes_worst_first_and_takes_one_key(store, tabs):
    lanes = Lanes(*["a b"] * 4)
    experiment = lanes.experiment("a0 a1 a2 a3", "b0 b1 b2 b3")
    experiment.result.confidence[lanes.ids("b2 a3 a1")] = [0.1, 0.2, 0.3]
    store.save(experiment)
    page = tabs("review")
    for count, (source, key) in enumerate([("b1", "a"), ("a2", "u"), ("a0", "2")], 1):
        expect(page.locator(".stage")).to_have_attribute("data-source", str(lanes[source]))
        page.keyboard.press(key)
        corrections_shown(page, count)
    assert lanes.tracks(store.load("lanes").graph) == {"a0 b1 b2 b3", "a1 a2", "a3", "b0"}
    expect(page.locator(".doubts li")).to_have_count(2)


def test_two_tabs_lose_nothing_and_undo_only_their_own(wells, tabs):
    _, _, first, second = two_cells(wells.load("control").graph)
    pages = [tabs(f"lineages?e=control&cell={cell}") for cell in (first, second)]
    for page, cell in zip(pages, (first, second), strict=True):
        selected(page, cell)
    for page in pages:
        page.keyboard.press("u")
    for page in pages:
        corrections_shown(page, 2)
    pages[0].keyboard.press("z")
    corrections_shown(pages[1], 1)
    pages[0].keyboard.press("z")
    expect(pages[0].locator(".toast")).to_contain_text("no correction to undo")
    assert (wells.load("control").graph.parent[[first, second]] >= 0).tolist() == [True, False]


@one_store
def test_every_statistic_is_plotted(wells, tabs):
    page = tabs("statistics")
    for statistic in STATISTICS.values():
        page.get_by_role("button", name=statistic.title, exact=True).click()
        expect(page.locator("h1")).to_have_text(statistic.title)
        expect(page.locator("pre")).to_have_text(statistic.cypher)
        expect(page.locator(".plot .main-svg, .empty").first).to_be_visible()


@one_store
def test_names_tags_and_classes_stay_text(wells, tabs):
    experiment = wells.load("control")
    experiment = experiment.set_class(range(len(experiment.movie.detections)), MARKUP)
    wells.save(replace(experiment, info=Info(MARKUP, MARKUP, {MARKUP: MARKUP})))
    page = tabs()

    def shown_as_text(selector):
        expect(page.locator(selector).first).to_contain_text(MARKUP)
        assert page.locator("main img, main a[href=x], .plot text a").count() == 0

    shown_as_text("tbody .chip")
    page.get_by_role("link", name=MARKUP).click()
    for selector in (".column strong", ".legend", ".log"):
        shown_as_text(selector)
    page.get_by_role("link", name="Statistics").click()
    shown_as_text(".legendtext")
    page.get_by_role("button", name="Class fractions over time").click()
    shown_as_text(".gtitle")
    page.get_by_role("link", name="Cypher", exact=True).click()
    page.get_by_label("Cypher").fill("MATCH (e:Experiment {name: $experiment}) RETURN e")
    page.keyboard.press("Control+Enter")
    shown_as_text(".results")


@one_store
def test_an_empty_store_fills_while_the_page_is_open(store, tabs):
    pages = [tabs(view) for view in ("experiments", "lineages", "review", "statistics")]
    for page in pages:
        expect(page.locator(".empty")).to_contain_text("sctrack run")
    store.save(Lanes("a", "a").experiment("a0 a1"))
    for page, part in zip(pages, ("tbody tr", ".column", ".strip", ".plot"), strict=True):
        expect(page.locator(part).first).to_be_visible()
    store.remove("lanes")
    for page in pages:
        expect(page.locator(".empty")).to_contain_text("sctrack run")


@one_store
def test_refusals_are_shown_in_one_line(wells, tabs):
    page = tabs("console?cypher=MATCH+(n)+DELETE+n", refusals=True)
    page.get_by_role("button", name="Run").click()
    expect(page.locator(".failure")).to_contain_text("read")
    a, b, *_ = two_cells(graph := wells.load("control").graph)
    page = tabs(f"lineages?e=control&cell={a}", refusals=True)
    selected(page, a)
    page.keyboard.press("l")
    page.keyboard.press("ArrowLeft")
    click_cell(page, graph, b)
    expect(page.locator(".toast.error")).to_contain_text("forward in time")
    assert not wells.load("control").corrections

"""Who may use the server, what the console may do, and what a stale page may change."""

import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from urllib.parse import urlsplit

import httpx
import pytest
from sctrack_cli.browser.api.review import doubts
from sctrack_cli.browser.server import Server

from sctrack.errors import DataError
from tests.chromium import serving
from tests.squares import Lanes

one_store = pytest.mark.parametrize("location", ["folder"], indirect=True)
LANES = Lanes("a b", "", "a b", "a b")
CHAINS = ("a2 a3", "b2 b3")


def client_of(url):
    return httpx.Client(base_url=f"http://127.0.0.1:{urlsplit(url).port}", trust_env=False, timeout=60)


@pytest.fixture
def client(store, url):
    store.save(LANES.experiment(*CHAINS))
    with client_of(url) as opened:
        yield opened


def decision(client, kind, *ids):
    """What a page that is showing the store now would send, whenever it gets round to it."""
    forest = client.get("/api/forest", params={"name": "lanes"}).json()
    at, origins = forest["detections"], forest["origins"]
    cells = [
        {"id": i, "origin": origins["names"][origins["codes"][i]]} | {key: at[key][i] for key in ("frame", "x", "y")}
        for i in ids
    ]
    return {"name": "lanes", "input": forest["input"], "kind": kind, "cells": cells, "cell_class": "M"}


@one_store
def test_other_hosts_and_origins_are_refused(client, store):
    port, rejecting = client.base_url.port, decision(client, "reject", 0)
    for headers in (
        {"host": f"other.example:{port}"},
        {"host": f"127.0.0.1.other.example:{port}"},
        {"origin": "http://other.example"},
        {"origin": f"http://127.0.0.1:{port + 1}"},
        {"origin": "null"},
        {"sec-fetch-site": "cross-site"},
    ):
        assert client.get("/api/experiments", headers=headers).status_code == 403
        assert client.post("/api/correct", json=rejecting, headers=headers).status_code == 403
    assert not store.load("lanes").corrections
    own = {"host": f"localhost:{port}", "origin": f"http://localhost:{port}", "sec-fetch-site": "same-origin"}
    assert client.post("/api/correct", json=rejecting, headers=own).status_code == 200
    assert "default-src 'self'" in client.get("/").headers["content-security-policy"]
    assert client.post("/api/query", content=b" " * 10_000_001).status_code == 413


@one_store
def test_bound_elsewhere_everything_needs_the_token(location):
    with serving(location, host="0.0.0.0") as url, client_of(url) as client:
        for path in ("/", "/api/experiments", "/plotly.min.js", "/?token=wrong", "/?token=é", "/?token="):
            assert client.get(path).status_code == 401
        welcome = client.get(f"/?{urlsplit(url).query}")
        assert (welcome.status_code, "HttpOnly" in welcome.headers["set-cookie"]) == (303, True)
        assert client.get("/api/experiments").status_code == 200
        assert client.get("/api/experiments", headers={"origin": "http://other.example"}).status_code == 403


@one_store
def test_the_command_listens_on_loopback_and_stops_cleanly(location):
    command = [sys.executable, "-m", "sctrack_cli", "browse", "--no-open", "--port", "0", "--store", location]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as process:
        try:
            url = process.stdout.readline().strip()
            assert url.startswith("http://127.0.0.1:")
            with client_of(url) as client:
                assert "<title>sctrack</title>" in client.get("/").text
            with pytest.raises(DataError, match="in use"):
                Server(None, "127.0.0.1", urlsplit(url).port, 1)
        finally:
            process.send_signal(signal.SIGINT)
        assert "Traceback" not in process.stderr.read()
    assert process.returncode == 0


def test_the_console_only_reads_the_graph(client, store, tmp_path):
    (tmp_path / "private.csv").write_text("private")
    for cypher in (
        "CREATE (:Note)",
        "MATCH (d:Detection) DETACH DELETE d",
        "MATCH (t:Track) SET t.fate = 'died'",
        f"LOAD CSV FROM '{(tmp_path / 'private.csv').as_uri()}' AS row RETURN row",
        f"LOAD CSV FROM '{client.base_url}/icon.svg' AS row RETURN row",
    ):
        answer = client.post("/api/query", json={"cypher": cypher})
        assert (answer.status_code, "only read" in answer.json()["error"]) == (400, True), answer.text
    counting = {"cypher": "MATCH (t:Track {experiment: $experiment}) WHERE t.fate <> 'died' RETURN count(t)"}
    assert client.post("/api/query", json=counting | {"experiment": "lanes"}).json()["rows"] == [[4]]


def test_a_slow_query_is_stopped_and_holds_nothing_up(store, location):
    store.save(LANES.experiment(*CHAINS))
    slow = f"MATCH {', '.join(f'(d{i}:Detection)' for i in range(14))} "
    slow += f"WHERE {' + '.join(f'd{i}.x' for i in range(14))} < 0 RETURN count(*)"
    with serving(location, timeout=2) as url, client_of(url) as client, ThreadPoolExecutor() as pool:
        running, answered = pool.submit(client.post, "/api/query", json={"cypher": slow}), 0
        while not running.done():
            answered += client.get("/api/outlines", params={"name": "lanes", "frame": 0}).status_code == 200
        assert answered > 3
        assert "time limit" in running.result().json()["error"]


def test_corrections_sent_at_once_are_all_kept(client, store):
    decisions = [decision(client, "class", i) for i in range(5)]
    with ThreadPoolExecutor(6) as pool:
        other_process = pool.submit(store.update, "lanes", lambda experiment: experiment.set_class([5], "M"))
        assert {
            answer.status_code for answer in pool.map(lambda d: client.post("/api/correct", json=d), decisions)
        } == {200}
        other_process.result()
    assert store.load("lanes").graph.classes.tolist() == ["M"] * 6


def test_a_stale_page_corrects_the_cell_that_it_showed_or_nothing(client, store):
    filled = len(LANES.names)
    store.update("lanes", lambda experiment: experiment.link(*LANES.ids("b0 b2")))
    stale = decision(client, "class", filled)
    store.update("lanes", lambda experiment: experiment.link(*LANES.ids("a0 a2")))  # whose filling now has that id
    assert client.post("/api/correct", json=stale).status_code == 200
    graph = store.load("lanes").graph
    assert graph.classes[graph.parent[LANES.ids("a2 b2")]].tolist() == ["", "M"]
    assert graph.parent[LANES["a2"]] == filled

    store.update("lanes", lambda experiment: experiment.unlink(*LANES.ids("b0 b2")))
    assert "has gone" in client.post("/api/correct", json=stale).json()["error"]

    stale = decision(client, "reject", 0)
    store.update("lanes", lambda experiment: experiment.without_corrections())
    store.save(Lanes("c", "c").experiment("c0 c1"), replace=True)
    assert "ingested again" in client.post("/api/correct", json=stale).json()["error"]
    assert not store.load("lanes").corrections


@one_store
def test_bad_requests_get_one_line(client, store):
    store.save(replace(LANES.experiment(name="raw"), result=None))
    for path, message in {
        "forest?name=none": "no experiment named",
        "forest?name=raw": "not been tracked",
        "track?name=lanes&detection=-1": "no detection",
        "picture?name=lanes&frame=0&channel=0": "no picture",
    }.items():
        assert message in client.get(f"/api/{path}").json()["error"]
    assert "no such correction" in client.post("/api/undo", json={"name": "lanes", "entry": "0"}).json()["error"]
    answer = client.post("/api/statistic", json={"statistic": "classes", "experiments": ["lanes"]}).json()
    assert answer["notices"] == ["lanes: left out of classes, as it has no classes"]


def test_a_gap_and_a_division_are_each_reviewed_once():
    graph = LANES.experiment(*CHAINS).divide(*LANES.ids("a0 a2 b2")).graph
    graph.confidence[graph.parent[LANES["b2"]]] = 0.2
    listed = [(item["source"], item["targets"], item["confidence"]) for item in doubts(graph, "all")["items"]]
    assert listed == [(0, [2, 3], 0.2), (2, [4], 0.5), (3, [5], 0.5)]
    assert [doubts(graph, kind)["total"] for kind in ("link", "division")] == [2, 1]

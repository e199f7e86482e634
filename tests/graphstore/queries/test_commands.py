import csv
import json
import subprocess
import sys

import pytest
from PIL import Image

from graphstore.statistics import STATISTICS, compute, panels
from graphstore.statistics.drawing import draw


def sctrack(store, *arguments, **more):
    command = [sys.executable, "-m", "sctrack_cli", *map(str, arguments), "--store", store.location]
    return subprocess.run(command, capture_output=True, text=True, **more)


def assert_refused(done, status, message):
    assert (done.returncode, done.stdout) == (status, "")
    assert message in done.stderr and "Traceback" not in done.stderr
    assert status == 2 or len(done.stderr.splitlines()) == 1


def test_parameters_are_json_or_else_text(screened):
    cypher = "MATCH (e:Experiment {name: $name}) RETURN e.name AS name, $n + 1 AS n, $dose AS dose, $some AS some"
    given = ["name=drug-1", "n=2", 'dose="2.5"', "some=[0.1, 0.2]"]
    done = sctrack(screened, "query", "-", "--format", "json", *(f"--param={p}" for p in given), input=cypher)
    assert json.loads(done.stdout) == [{"name": "drug-1", "n": 3, "dose": "2.5", "some": [0.1, 0.2]}]


def test_csv_keeps_text_from_being_a_formula(folder_screen):
    done = sctrack(folder_screen, "query", "RETURN '=1+1' AS a, null AS b, -1 AS c", "--format", "csv")
    assert done.stdout == "a,b,c\n'=1+1,,-1\n"


def test_a_mistake_gets_the_engines_message_and_its_place(screened):
    assert_refused(sctrack(screened, "query", "MATCH (t:Track)\nWHERE (t.track RETURN t"), 1, "line 2")


def test_a_slow_query_is_stopped(screened):
    slow = "MATCH (a:Detection), (b:Detection), (c:Detection) WHERE a.x + b.x + c.x < 0 RETURN count(*)"
    assert_refused(sctrack(screened, "query", slow, "--timeout", "0.5"), 1, "time limit of 0.5 s")


@pytest.mark.parametrize(
    ("arguments", "status", "message"),
    [
        (["query", "MATCH (n) DETACH DELETE n"], 1, "only read"),
        (["query", "RETURN 1", "--timeout", "0"], 2, "more than 0"),
        (["stats", "grwoth"], 2, "there are: summary, growth"),
        (["stats", "growth", "--plot", "a.doc"], 2, ".png"),
        (["stats", "growth", "--experiment", "nobody"], 1, "no experiment named 'nobody'"),
    ],
)
def test_bad_requests(folder_screen, arguments, status, message):
    assert_refused(sctrack(folder_screen, *arguments), status, message)


def test_stats_prints_and_plots_but_overwrites_nothing(screened, tmp_path):
    arguments = ["stats", "cycles", "--by", "dose", "--experiment", "drug-1", "--experiment", "drug-2"]
    arguments += ["--format", "csv", "--plot", picture := tmp_path / "cycles.svg"]
    (row,) = csv.DictReader(sctrack(screened, *arguments).stdout.splitlines())
    assert (row["dose"], row["experiments"], row["time_unit"]) == ("2.5", "2", "min")
    assert f"n={row['n']}" in picture.read_text()
    assert_refused(sctrack(screened, *arguments), 1, "exists already")


def test_the_cypher_that_is_shown_can_be_run(folder_screen):
    cypher = sctrack(folder_screen, "stats", "fates", "--show-cypher").stdout
    done = sctrack(folder_screen, "query", cypher, "--param", "experiment=drug-1", "--format", "json")
    assert cypher.startswith("//")
    assert json.loads(done.stdout)[0] == compute(folder_screen, "fates", ["drug-1"])["fate", "n"].row(1, named=True)


@pytest.mark.parametrize("name", STATISTICS)
def test_every_statistic_is_drawn(folder_screen, tmp_path, name):
    parameters = {} if STATISTICS[name].compares else {"track": 1}
    chosen = (["drug-1"],) if parameters else (None, "condition")
    drawn = panels(name, compute(folder_screen, name, *chosen, **parameters), **parameters)
    for panel in drawn:
        names = [series.name for series in panel.series]
        assert len(set(names)) == len(names) > 0
        for series in panel.series:
            places = [x for x, y in zip(series.x, series.y, strict=True) if y is not None]
            assert len(set(places)) == len(places) or panel.kind == "tree"
    draw(name, drawn, tmp_path / "plot.png")
    assert len(Image.open(tmp_path / "plot.png").getcolors(10**6)) > 100

import os
import subprocess
import sys
from pathlib import Path

import pytest
from distributed import Client

from graphstore import open_store
from tests.cli.batch.screens import PATIENCE_SECONDS, Trap, contents, finish, run_batch, start_batch, write_screen
from tests.neo4j_server import free_port

ON_LOOPBACK = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]


class Cluster:
    """Dask's own commands, in a folder that is not the batch's. Nothing restarts a worker that dies."""

    def __init__(self, folder):
        self.folder, self.processes, port = folder, {}, free_port()
        self.address = f"tcp://127.0.0.1:{port}"
        folder.mkdir()
        self._start("scheduler", ["scheduler", "--port", str(port)], os.environ)

    def add_worker(self, name, environment=os.environ):
        options = ["--name", name, "--nthreads", "1", "--no-nanny", "--local-directory", self.folder]
        self._start(name, ["worker", self.address, *options], environment)

    def _start(self, name, arguments, environment):
        with (self.folder / f"{name}.log").open("w") as log:
            self.processes[name] = subprocess.Popen(
                [sys.executable, "-m", "dask", *arguments, *ON_LOOPBACK],
                cwd=self.folder,
                env={**environment, "DASK_LOGGING__DISTRIBUTED": "debug"},
                stdout=log,
                stderr=log,
            )

    def client(self):
        client = Client(self.address, timeout=PATIENCE_SECONDS, set_as_default=False)
        client.wait_for_workers(len(self.processes) - 1, PATIENCE_SECONDS)
        return client

    def kill_trapped_worker(self, client):
        [held] = [worker for worker, stacks in client.call_stack().items() if "read_table" in str(stacks)]
        victim = self.processes[client.scheduler_info()["workers"][held]["name"]]
        victim.kill()
        victim.wait()

    def logs(self):
        return "".join(path.read_text() for path in self.folder.glob("*.log"))


@pytest.fixture
def cluster(tmp_path):
    cluster = Cluster(tmp_path / "cluster")
    yield cluster
    for process in cluster.processes.values():
        process.kill()
        process.wait()


def test_a_killed_worker_leaves_every_experiment_stored_once(location, cluster, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    sheet = write_screen(Path(), 6)
    trap = Trap(sheet, 3)
    for name in "ab":
        cluster.add_worker(name)
    with cluster.client() as client:
        batch = start_batch(sheet, location.removeprefix(f"{tmp_path}/"), "--scheduler", cluster.address)
        with trap.holding_a_worker():
            trap.remove()
            cluster.kill_trapped_worker(client)
        status, said = finish(batch)
    assert status == 0, said

    assert run_batch(sheet, "alone")[0] == 0
    stored, expected = contents(location), contents("alone")
    assert len(stored) == 6 and stored == expected
    nodes = "MATCH (n:Experiment) RETURN n.name AS name, count(*) AS n ORDER BY name"
    detections = "MATCH (d:Detection) RETURN d.experiment AS name, count(*) AS n ORDER BY name"
    with open_store(location) as store:
        assert store.rows(nodes)[1] == [[name, 1] for name in expected]
        assert store.rows(detections)[1] == [[name, len(store.load(name).graph)] for name in expected]
    if "://" in location:
        assert "track_movie" in cluster.logs() and os.environ["NEO4J_PASSWORD"] not in cluster.logs() + said


@pytest.fixture
def no_retries(monkeypatch):
    monkeypatch.setenv("DASK_DISTRIBUTED__SCHEDULER__ALLOWED_FAILURES", "0")


def test_a_movie_that_dask_gives_up_on_gets_a_turn_alone(no_retries, cluster, tmp_path):
    sheet = write_screen(tmp_path, 3)
    trap = Trap(sheet, 0)
    for name in "ab":
        cluster.add_worker(name)
    with cluster.client() as client:
        batch = start_batch(sheet, tmp_path / "store", "--scheduler", cluster.address)
        for _ in "ab":
            with trap.holding_a_worker():
                cluster.kill_trapped_worker(client)
        cluster.add_worker("c")
        status, said = finish(batch)
    assert status == 1 and said.splitlines()[-1].startswith("error: w0: every worker that took it died")
    assert list(contents(tmp_path / "store")) == ["w1", "w2"]


def test_the_password_does_not_travel_to_workers(neo4j_server, cluster, tmp_path):
    cluster.add_worker("a", {name: value for name, value in os.environ.items() if name != "NEO4J_PASSWORD"})
    with cluster.client():
        status, said = run_batch(write_screen(tmp_path, 1), neo4j_server.uri, "--scheduler", cluster.address)
    assert status == 1 and "the server needs a password" in said.splitlines()[-1]


def test_a_password_in_the_address_is_refused_unseen(tmp_path):
    address = f"tcp://me:hidden@127.0.0.1:{free_port()}"
    status, said = run_batch(write_screen(tmp_path, 1), tmp_path / "store", "--scheduler", address)
    assert (status, said) == (1, "error: the scheduler's address cannot hold a user or password\n")

import os
from contextlib import ExitStack

import pytest
from hypothesis import settings

from graphstore import open_store
from tests.neo4j_server import Unavailable, running_neo4j

settings.register_profile("quick", derandomize=True, deadline=None, max_examples=50, database=None)
settings.load_profile("quick")


@pytest.fixture(scope="session")
def neo4j_process():
    """One real server for the whole run, started by the first test that needs it."""
    with ExitStack() as stack:
        try:
            server = stack.enter_context(running_neo4j())
        except Unavailable as reason:
            (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)(str(reason))
        yield server


@pytest.fixture
def neo4j_server(neo4j_process, monkeypatch):
    """That server, empty, with its credentials in the environment."""
    for name, value in neo4j_process.environment.items():
        monkeypatch.setenv(name, value)
    neo4j_process.empty()
    return neo4j_process


@pytest.fixture(params=["folder", "neo4j"])
def location(request, tmp_path):
    """Where an empty store is, once for each kind of store."""
    if request.param == "folder":
        return str(tmp_path / "lineages.sctrack")
    return request.getfixturevalue("neo4j_server").uri


@pytest.fixture
def store(location):
    with open_store(location) as opened:
        yield opened

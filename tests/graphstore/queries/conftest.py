import pytest

from graphstore import open_store
from tests.graphstore.queries.cultures import screen


def filled(location):
    with open_store(location) as store:
        for experiment in screen().values():
            store.save(experiment)
        yield store


@pytest.fixture(scope="session")
def folder_screen(tmp_path_factory):
    yield from filled(tmp_path_factory.mktemp("screen"))


@pytest.fixture(scope="module")
def neo4j_screen(neo4j_process):
    with pytest.MonkeyPatch.context() as patch:
        for name, value in neo4j_process.environment.items():
            patch.setenv(name, value)
        neo4j_process.empty()
        yield from filled(neo4j_process.uri)


@pytest.fixture(params=["folder", "neo4j"])
def screened(request):
    """Each kind of store, holding the screen. Tests only read it."""
    return request.getfixturevalue(f"{request.param}_screen")

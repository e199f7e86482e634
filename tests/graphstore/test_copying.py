import pytest

from graphstore import open_store
from graphstore.copying import copy
from sctrack import DataError
from tests.graphstore.samples import colony, command, contents, corrected, expected_graph, graph_in, stored


@pytest.fixture
def folder(tmp_path):
    with open_store(tmp_path / "other") as opened:
        yield opened


def test_a_copy_there_and_back_loses_nothing(folder, store, tmp_path):
    originals = [corrected(colony("a")), colony("b", seed=1)]
    for experiment in originals:
        folder.save(experiment)
    back = str(tmp_path / "back")
    assert command("copy", "--store", folder.location, "--to", store.location).returncode == 0
    assert command("copy", "a", "--store", store.location, "--to", back).stderr == f"a: copied to {back}\n"
    assert graph_in(store) == expected_graph(*originals)
    assert stored(back) == contents(originals[0])
    assert list(open_store(back).entries()) == ["a"]


def test_nothing_is_copied_if_one_would_be_refused(folder, store):
    folder.save(colony("a"))
    folder.save(colony("b"))
    store.save(colony("b", seed=1))
    for names, message in [([], "'b' exists already"), (["a", "c"], "no experiment named 'c'")]:
        with pytest.raises(DataError, match=message):
            list(copy(folder, store, names))
    assert list(store.entries()) == ["b"]
    assert list(copy(folder, store, replace=True)) == ["a", "b"]
    assert stored(store.location, "b") == contents(colony("b"))


def test_a_copy_can_be_renewed_unless_it_has_corrections_of_its_own(folder, store):
    folder.save(corrected(colony()))
    list(copy(folder, store))
    newer = folder.update("a", corrected)
    list(copy(folder, store, replace=True))
    assert stored(store.location) == contents(newer)
    store.update("a", corrected)
    with pytest.raises(DataError, match="corrections there that the copy would lose"):
        list(copy(folder, store, replace=True))
    assert store.entry("a").counts["corrections"] == 3


def test_a_mistyped_source_is_not_taken_for_an_empty_store(folder, tmp_path):
    with pytest.raises(DataError, match="no experiments to copy"):
        list(copy(folder, open_store(tmp_path / "new")))

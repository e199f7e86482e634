import os

import pytest

from sctrack import DataError, export
from sctrack.writers import Export
from sctrack.writers.formats import FORMATS
from tests.writers.samples import empty, family, points

REFUSED = {(points, "ctc"): "no outlines", (points, "masks"): "no outlines", (empty, "tree"): "no tracks"}


def out_for(format, folder):
    return folder / ("é 'a' [1]" + next(iter(FORMATS[format].suffixes), ""))


def contents(folder):
    return {path.relative_to(folder): path.is_file() and path.read_bytes() for path in folder.rglob("*")}


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("format", FORMATS)
@pytest.mark.parametrize("sample", [points, empty])
def test_points_and_empty_movies_are_written_or_refused(tmp_path, sample, format):
    out = out_for(format, tmp_path / "new")
    if reason := REFUSED.get((sample, format)):
        with pytest.raises(DataError, match=reason):
            export(sample(), format, out)
        assert not contents(tmp_path)
    else:
        export(sample(), format, out)
        assert list(tmp_path.iterdir()) == [out.parent] and list(out.parent.iterdir()) == [out]


@pytest.mark.parametrize("format", FORMATS)
def test_only_force_overwrites(tmp_path, format):
    out = out_for(format, tmp_path)
    export(family(), format, out)
    before = contents(tmp_path)
    other = points() if format == "tree" else empty()
    with pytest.raises(DataError, match="--force"):
        export(other, format, out)
    assert contents(tmp_path) == before
    export(other, format, out, force=True)
    assert contents(tmp_path) != before and list(tmp_path.iterdir()) == [out]


def test_force_leaves_no_frame_of_a_longer_export(tmp_path):
    export(family(), "ctc", tmp_path)
    (tmp_path / ".DS_Store").touch()
    export(empty(), "ctc", tmp_path, force=True)
    assert sorted(path.name for path in tmp_path.glob("mask*")) == ["mask000.tif", "mask001.tif", "mask002.tif"]


@pytest.mark.parametrize(
    ("format", "foreign"), [("ctc", "notes.txt"), ("ctc", "mask099.tif/notes.txt"), ("geff", "nodes/notes.txt")]
)
def test_force_spares_a_folder_that_holds_other_work(tmp_path, format, foreign):
    export(family(), format, tmp_path)
    (tmp_path / foreign).parent.mkdir(exist_ok=True)
    (tmp_path / foreign).write_text("mine")
    before = contents(tmp_path)
    with pytest.raises(DataError, match="not an earlier export"):
        export(family(), format, tmp_path, force=True)
    assert contents(tmp_path) == before


def test_force_spares_a_folder_of_masks_that_is_no_result(tmp_path):
    (tmp_path / "mask000.tif").write_text("a segmentation")
    with pytest.raises(DataError, match="not an earlier export"):
        export(family(), "ctc", tmp_path, force=True)


def test_a_file_and_a_folder_never_replace_each_other(tmp_path):
    (tmp_path / "file").touch()
    os.mkfifo(tmp_path / "pipe")
    for format, out in [("csv", tmp_path), ("csv", tmp_path / "pipe"), ("ctc", tmp_path / "file")]:
        with pytest.raises(DataError, match="this format is"):
            export(family(), format, out, force=True)
    with pytest.raises(DataError, match="not a folder"):
        export(family(), "csv", tmp_path / "file" / "a.csv")


@pytest.mark.parametrize("format", ["csv", "ctc"])
def test_an_interrupted_export_leaves_the_old_one(tmp_path, format):
    export(family(), format, tmp_path / "out")
    before = contents(tmp_path)
    with pytest.raises(KeyboardInterrupt), Export(format, tmp_path / "out", force=True).staged(empty()):
        raise KeyboardInterrupt
    assert contents(tmp_path) == before


def test_a_file_that_appears_meanwhile_is_not_overwritten(tmp_path):
    with pytest.raises(DataError, match="exists already"), Export("csv", tmp_path / "a.csv").staged(family()):
        (tmp_path / "a.csv").write_text("mine")
    assert (tmp_path / "a.csv").read_text() == "mine"


def test_a_picture_needs_a_known_suffix(tmp_path):
    with pytest.raises(DataError, match=r"\.mp4, \.webm"):
        Export("movie", tmp_path / "a.avi")

import csv
import glob
import tempfile
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from sctrack_cli.batch.sheet import read_sheet

from sctrack import DataError


@pytest.fixture
def read(tmp_path):
    def read(text):
        (tmp_path / "sheet.csv").write_bytes(text.encode())
        return read_sheet(tmp_path / "sheet.csv")

    return read


def test_columns_are_options_and_the_others_are_tags(read, tmp_path):
    first, second = read(
        "segmentation,name,image,classes,ring,minutes_per_frame,microns_per_pixel,condition,Cell line,dose\n"
        "a/masks,007,a/raw.tif,a/classes.csv,3,7.5,0.325,drug,HeLa,0.50\n"
        "/data/pos2.ome.tif,,,,,,,,,\n"
    )
    assert (first.segmentation, first.image) == (str(tmp_path / "a/masks"), str(tmp_path / "a/raw.tif"))
    assert (first.classes, first.ring, first.experiment_name) == (tmp_path / "a/classes.csv", 3, "007")
    assert (first.minutes_per_frame, first.microns_per_pixel, first.condition) == (7.5, 0.325, "drug")
    assert first.tags == {"Cell line": "HeLa", "dose": "0.50"}
    assert (second.segmentation, second.experiment_name) == ("/data/pos2.ome.tif", "pos2")
    assert (second.image, second.condition, second.minutes_per_frame, second.tags) == (None, None, None, {})


def test_a_sheet_as_a_german_spreadsheet_saves_it(read, tmp_path):
    [movie] = read(
        "\ufeffPlate 3;;;\r\n\r\nCondition;Segmentation;Minutes per frame;Microns per pixel\r\n"
        "0.5 uM;plate\\v1.2\\A01.tif;7,5;0,65\r\n;;;\r\n"
    )
    assert movie.segmentation == str(tmp_path / "plate/v1.2/A01.tif")
    assert (movie.condition, movie.minutes_per_frame, movie.microns_per_pixel, movie.tags) == ("0.5 uM", 7.5, 0.65, {})


def test_row_numbers_from_r_are_no_tag(read):
    [movie] = read('"","segmentation","minutes_per_frame"\n"1","a.tif",NA\n')
    assert (movie.tags, movie.minutes_per_frame) == ({}, None)


def test_a_pattern_is_found_in_a_folder_with_brackets(tmp_path):
    (folder := tmp_path / "plate [2]").mkdir()
    (folder / "pos1_t0.tif").touch()
    (folder / "sheet.csv").write_text("segmentation\npos1_t*.tif\n")
    [movie] = read_sheet(folder / "sheet.csv")
    assert glob.glob(movie.segmentation) == [str(folder / "pos1_t0.tif")]  # noqa: PTH207
    assert movie.experiment_name == "pos1"


def test_a_repeated_segmentation_is_pointed_out(read, caplog):
    assert len(read("segmentation,name\na.tif,a\nb.tif,b\na.tif,c\n")) == 3
    assert "lines 2 and 4 have the same segmentation" in caplog.text


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("masks,name\na.tif,a\n", "has no segmentation"),
        ("segmentation,name\n", "lists no movies"),
        ("segmentation,name\na.tif,a\n,b\n", "line 3: there is no segmentation"),
        ("segmentation,well\na.tif,A1\n,A2\n", "line 3: there is no segmentation"),
        ("segmentation\nA1/masks\nA2/masks\n", "lines 2 and 3 are both named 'masks'"),
        ("segmentation,minutes_per_frame\na.tif,5\nb.tif,5 min\n", "line 3: minutes_per_frame must be a number"),
        ("segmentation,microns_per_pixel\na.tif,0\n", "line 2: microns_per_pixel must be a number above 0"),
        ("segmentation,image,ring\na.tif,b.tif,1.5\n", "line 2: ring must be a whole number"),
        ("segmentation,ring\na.tif,2\n", "line 2: .* there is no image"),
        ("segmentation,conditon\na.tif,drug\n", "'conditon' meant as condition"),
        ("segmentation,calibration\na.tif,5\n", "minutes_per_frame or microns_per_pixel"),
        ("segmentation,well,well\na.tif,A,B\n", "more than one column for well"),
        ("segmentation,,well\na.tif,A,B\n", "line 2: column 2 has no heading"),
        ("segmentation,frames\na.tif,10\n", "a tag cannot be named 'frames'"),
    ],
)
def test_a_faulty_sheet_is_refused(read, text, message):
    with pytest.raises(DataError, match=message):
        read(text)


words = st.text('abµ01 ,;."|=', min_size=1, max_size=8).filter(lambda text: text == text.strip())


@given(st.dictionaries(words, st.tuples(words, words), min_size=1, max_size=4), st.sampled_from(",;\t"))
def test_what_is_written_is_read(rows, separator):
    with tempfile.TemporaryDirectory() as folder:
        with (sheet := Path(folder, "sheet.csv")).open("w", encoding="utf-8", newline="") as file:
            writer = csv.writer(file, delimiter=separator)
            writer.writerow(["segmentation", "name", "condition", "well"])
            writer.writerows([f"{i}.tif", name, *rest] for i, (name, rest) in enumerate(rows.items()))
        assert {m.experiment_name: (m.condition, m.tags["well"]) for m in read_sheet(sheet)} == rows

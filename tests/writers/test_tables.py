import csv

import numpy as np
import polars as pl
import pytest

from sctrack import export
from sctrack.spreadsheet import as_text
from sctrack.writers.napari import tracks_layer
from tests.writers.samples import CLASSES, MEASURED, NAME, family


def rows_of(path):
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def test_csv_has_a_row_for_each_tracked_detection(tmp_path):
    export(family(), "csv", tmp_path / "a.csv")
    rows = rows_of(tmp_path / "a.csv")
    contract = "experiment,frame,label,track,parent,lineage,generation,x,y,area,class,raw_class,filled"
    assert list(rows[0]) == [*contract.split(","), f"'{MEASURED}", "origin", "confidence"]
    assert list(rows[0].values()) == [
        *[f"'{NAME}", "0", "1", "1", "", "1", "0", "7.5", "6.5", "36"],
        *["'=1+1", "'=1+1", "false", "0.0", "input", ""],
    ]
    assert rows[1]["class"] == CLASSES[1]
    assert len(rows) == 20 and "7" not in {row["label"] for row in rows}
    assert {(row["parent"], row["generation"]) for row in rows if row["label"] in ("2", "3", "4")} == {("1", "1")}
    [filled] = [row for row in rows if row["filled"] == "true"]
    assert (filled["label"], filled["frame"], filled["track"], filled["confidence"]) == ("", "2", "2", "0.5")


@pytest.mark.parametrize("text", ["=A1", "+1", "-A1", "-1+1", "@SUM(A1)", "\t=A1", " =A1", "\uff1dA1"])
def test_formulas_are_marked_as_text(text):
    assert as_text(text) == f"'{text}"


@pytest.mark.parametrize("text", ["G1/G2", "a=b", "-1", "-0.5", ""])
def test_other_text_is_left_alone(text):
    assert as_text(text) == text


def test_tracks_has_a_row_for_each_track(tmp_path):
    export(family(minutes_per_frame=5), "tracks", tmp_path / "a.csv")
    rows = rows_of(tmp_path / "a.csv")
    assert [row["parent"] for row in rows] == ["", "", "", "1", "1", "1"]
    assert [(row["detections"], row["filled"]) for row in rows[:2]] == [("3", "0"), ("5", "1")]
    wanted = {"experiment": f"'{NAME}", "minutes": "15.0", "fate": "divided", "path_length": "2.0", "mean_area": "36.0"}
    assert wanted.items() <= rows[0].items()


def test_parquet_keeps_text_and_types(tmp_path):
    export(family(), "parquet", tmp_path / "a[1].parquet")
    table = pl.read_parquet((tmp_path / "a[1].parquet").read_bytes())
    assert table["experiment"].unique().to_list() == [NAME]
    assert set(table["class"]) == {*CLASSES, None}
    assert (len(table), table["filled"].sum(), table[MEASURED].null_count()) == (20, 1, 1)


def test_napari_layer_and_file_agree(tmp_path):
    layer = tracks_layer(family().graph)
    assert layer["data"][:3].tolist() == [[1, 0, 6.5, 7.5], [1, 1, 6.5, 8.5], [1, 2, 6.5, 9.5]]
    assert layer["graph"] == {4: [1], 5: [1], 6: [1]}
    assert MEASURED in layer["features"]
    assert all(np.isfinite(values).all() and len(values) == 20 for values in layer["features"].values())
    assert [layer["metadata"]["classes"][code] for code in layer["features"]["class"][:3]] == CLASSES

    export(family(), "napari", tmp_path / "layer")
    with np.load(tmp_path / "layer") as saved:
        assert np.array_equal(saved["data"], layer["data"])
        assert saved["graph"].tolist() == [[4, 1], [5, 1], [6, 1]]
        assert np.array_equal(saved["lineage"], layer["features"]["lineage"])

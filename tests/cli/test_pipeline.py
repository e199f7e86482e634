import subprocess
import sys

import numpy as np
import polars as pl
import pytest
import tifffile
from sctrack_cli.main import app
from typer.testing import CliRunner

import sctrack
from graphstore import open_store
from sctrack import DataError
from sctrack.naming import default_name
from sctrack.writers.formats import FORMATS
from tests.readers.samples import save_frames
from tests.writers.samples import tracked


@pytest.fixture(autouse=True)
def masks(tmp_path, monkeypatch):
    """Two still cells for 12 frames, in the working folder."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("SCTRACK_STORE", raising=False)
    masks = np.zeros((12, 40, 70), np.uint16)
    masks[:, 10:20, 10:20], masks[:, 10:20, 40:50] = 1, 2
    tifffile.imwrite("pos1.ome.tif", masks, metadata={"axes": "TYX"})
    return masks


def command(line):
    return CliRunner().invoke(app, line.split(), catch_exceptions=False)


def stored():
    with open_store() as store:
        return store.entries()


def test_the_three_steps_give_what_run_gives(tmp_path):
    options = "--minutes-per-frame 5 --condition drug --tag well=B2"
    for line in (f"ingest pos1.ome.tif {options}", "track pos1 --method paper", "export pos1 --out steps.csv"):
        assert command(line).exit_code == 0
    by_steps = stored()["pos1"]
    result = command(f"run pos1.ome.tif {options} --method paper --replace --out run.csv")
    assert (result.exit_code, result.stdout) == (0, "") and "2 tracks" in result.stderr
    assert (tmp_path / "run.csv").read_text() == (tmp_path / "steps.csv").read_text()
    assert stored()["pos1"].info == by_steps.info and by_steps.info.tags == {"well": "B2"}


def test_the_suffix_suggests_the_format():
    command("run pos1.ome.tif --out a.parquet")
    assert len(pl.read_parquet("a.parquet")) == 24


@pytest.mark.parametrize(
    "options",
    ["--format xlsx", "--method best", "--tag well", "--minutes-per-frame 0", "--ring 3", "--out a.csv --lineage 1"],
)
def test_bad_usage_exits_2_and_leaves_nothing(tmp_path, options):
    assert command(f"run pos1.ome.tif {options}").exit_code == 2
    assert [path.name for path in tmp_path.iterdir()] == ["pos1.ome.tif"]


def test_an_existing_out_is_refused_before_the_input_is_read():
    with pytest.raises(DataError, match="exists already"):
        command("run absent.tif --out pos1.ome.tif")


def test_an_export_that_refuses_leaves_the_store_unchanged(tmp_path):
    command("run pos1.ome.tif")
    before = stored()
    with pytest.raises(DataError, match="no lineage 9"):
        command("run pos1.ome.tif --replace --out a.svg --lineage 9")
    assert stored() == before and not (tmp_path / "a.svg").exists()


@pytest.mark.parametrize(
    ("line", "reason"),
    [
        ("export pos1 --out lineages.sctrack/catalogue.json", "the store"),
        ("export pos1 --format ctc --out lineages.sctrack", "the store"),
        ("run pos1.ome.tif --format ctc --out new --store new/store", "the store"),
        ("run pos1.ome.tif --replace --out pos1.ome.tif", "the input"),
    ],
)
def test_force_spares_the_store_and_the_input(line, reason):
    command("run pos1.ome.tif")
    with pytest.raises(DataError, match=reason):
        command(f"{line} --force")


@pytest.mark.parametrize("given", ["frames", "frames/t*.tif"])
def test_force_spares_an_input_frame_but_not_an_export_beside_it(tmp_path, masks, given):
    save_frames(tmp_path / "frames", masks)
    with pytest.raises(DataError, match="would replace the input"):
        command(f"run {given} --out frames/t3.tif --force")
    assert np.array_equal(tifffile.imread("frames/t3.tif"), masks[3])
    for _ in range(2):
        assert command(f"run {given} --out frames/tracked.tif --force --replace").exit_code == 0


def test_a_dead_class_that_no_cell_has_is_reported(tmp_path, caplog):
    (tmp_path / "classes.csv").write_text("frame,label,class\n" + "".join(f"{t},1,dead\n" for t in range(12)))
    command("run pos1.ome.tif --classes classes.csv --dead-class dead")
    assert "dead" not in caplog.text
    command("track pos1 --dead-class Dead")
    assert "no detection has the class 'Dead'" in caplog.text and "the classes are: dead" in caplog.text
    command("track pos1")
    assert "the dead class was 'Dead'" in caplog.text


def test_run_keeps_links_made_elsewhere_unless_given_a_method(masks):
    sctrack.export(tracked(masks[:2], [(0, 2), (0, 3)]), "ctc", "elsewhere")
    command("run elsewhere")
    assert (stored()["elsewhere"].method, stored()["elsewhere"].counts["divisions"]) == ("imported", 1)
    command("run elsewhere --replace --method paper")
    assert (stored()["elsewhere"].method, stored()["elsewhere"].counts["divisions"]) == ("paper", 0)


@pytest.mark.parametrize("out", ["a.csv", "a.parquet"])
def test_a_write_that_fails_gives_one_line_and_no_file(tmp_path, out):
    command("run pos1.ome.tif")
    line = f"ulimit -f 1; '{sys.executable}' -B -m sctrack_cli export pos1 --out {out}"
    done = subprocess.run(line, shell=True, capture_output=True, text=True)
    assert done.returncode == 1 and done.stderr.startswith(f"error: {out}: File too large")
    assert done.stderr.count("\n") == 1
    assert sorted(path.name for path in tmp_path.iterdir()) == ["lineages.sctrack", "pos1.ome.tif"]


def test_help_lists_the_formats_without_importing_numpy():
    process = [sys.executable, "-X", "importtime", "-m", "sctrack_cli", "export", "--help"]
    done = subprocess.run(process, capture_output=True, text=True, check=True)
    assert all(f"  {format} " in done.stdout for format in FORMATS)
    assert "typer" in done.stderr and "numpy" not in done.stderr


@pytest.mark.parametrize(
    "given",
    [
        *["a/pos1.OME.TIFF", "a/pos1_cp_masks.tif", "a/pos1_seg.npy", "a/pos1.ome.zarr/", "a/pos1/", "a/pos1/b/.."],
        *["a/pos1_t*.png", "a/pos1_t0??.png", "a/pos1/mask*.tif", "a/pos1/*_cp_masks.png", "a/pos1/t[0-9]*/a.tif"],
    ],
)
def test_default_names(tmp_path, given):
    for folder in ("a/pos1/b", "a/pos1.ome.zarr"):
        (tmp_path / folder).mkdir(parents=True)
    assert default_name(given) == "pos1"


def test_dots_and_brackets_in_real_names_are_kept(tmp_path):
    (tmp_path / "0.5 mM [a]").mkdir()
    assert default_name("0.5 mM [a]") == default_name("0.5 mM [a]/*.tif") == "0.5 mM [a]"

import csv
import json
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
import tifffile

import sctrack
from sctrack.writers.cell_ids import cell_ids
from tests.writers.samples import family, tracked

VIA = Path(__file__).parents[3] / "shared" / "data" / "via"
COLUMNS = "frame_index,track_id,cell_id,parent_id,center_x,center_y,cell_type,mask_of_x_points,mask_of_y_points"


def original(folder, *arguments):
    return subprocess.run([sys.executable, "-m", "sctrack_cli", *arguments], cwd=folder, capture_output=True, text=True)


def rows_of(path):
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def test_rows_go_by_lineage_cell_and_frame(tmp_path):
    sctrack.export(family(), "sc_track", tmp_path)
    rows = rows_of(tmp_path / "track.csv")
    assert ",".join(rows[0]) == COLUMNS
    assert list(rows[0].values())[:7] == ["0", "1", "1_0", "1_0", "7.5", "6.5", "'=1+1"]
    assert sorted(json.loads(rows[0]["mask_of_x_points"])) == [4.5, 4.5, 10.5, 10.5]
    cells = list(dict.fromkeys(f"{row['cell_id']}<{row['parent_id']}" for row in rows))
    assert cells == ["1_0<1_0", "1_1<1_0", "1_2<1_0", "1_3<1_0", "2_0<2_0", "3_0<3_0"]
    assert [row["frame_index"] for row in rows if row["cell_id"] == "2_0"] == list("01234")


def test_branches_are_numbered_breadth_first_not_by_birth():
    masks = np.array([[[1, 0, 0, 0]], [[1, 2, 0, 0]], [[1, 2, 3, 0]], [[1, 2, 0, 0]]])
    links = [(0, 1), (0, 2), (1, 3), (2, 4), (2, 5), (3, 6), (3, 7)]
    assert cell_ids(tracked(masks, links).graph.tracks) == ["1_0", "1_1", "1_2", "1_5", "1_6", "1_3", "1_4"]


def test_masks_with_images_a_range_and_a_second_run(tmp_path):
    masks = np.zeros((14, 60, 90), np.uint16)
    masks[:, 30:50, 50:70] = 1
    tifffile.imwrite(tmp_path / "masks.tif", masks)
    tifffile.imwrite(tmp_path / "image.tif", 500 * masks)
    arguments = "-i image.tif -a masks.tif -bf image.tif -o sub/a.json -r 12".split()
    assert original(tmp_path, *arguments).returncode == 0
    out = tmp_path / "sub" / "tracking_output"
    assert len(rows_of(out / "track.csv")) == len(json.loads((out / "result_with_track.json").read_text())) == 12
    frames = sorted((out / "track_visualization.tif").iterdir())
    picture = tifffile.imread(frames[-1])
    assert (len(frames), frames[-1].name, picture.shape) == (12, "track_visualization-0011.tif", (60, 90, 3))
    assert np.ptp(picture[32, 49]) > 50  # the outline is in colour
    assert not (tmp_path / "lineages.sctrack").exists()

    again = original(tmp_path, "--annotation=masks.tif", "--ot", "sub")
    assert again.returncode == 1 and again.stderr.count("\n") == 1 and "--force" in again.stderr
    assert original(tmp_path, "-a", "masks.tif", "-ot", "sub", "--force").returncode == 0
    assert len(rows_of(out / "track.csv")) == 14
    assert original(tmp_path, "-i", "image.tif").returncode == 2


@pytest.mark.skipif(not VIA.exists(), reason="needs the SC-Track example data")
def test_real_cells_are_where_the_original_puts_them(tmp_path):
    assert original(tmp_path, "-a", VIA / "cell-cycle-b.json", "-ot", ".").returncode == 0

    def centres(path):
        return {
            (row["frame_index"], round(float(row["center_x"])), round(float(row["center_y"]))) for row in rows_of(path)
        }

    ours, theirs = centres(tmp_path / "tracking_output/track.csv"), centres(VIA / "cell-cycle-b.original-track.csv")
    assert len(ours & theirs) > 0.95 * len(theirs)

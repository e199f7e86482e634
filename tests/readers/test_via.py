import json
import math

import numpy as np
import pytest
import shapely
from hypothesis import given
from hypothesis import strategies as st

from sctrack import DataError
from sctrack.readers import read
from sctrack.readers.polygons import drawn_detections, polygons_of
from tests.readers.samples import images, pixels, rect, text, via


def polygon(xs, ys, name="polygon"):
    return {"name": name, "all_points_x": xs, "all_points_y": ys}


@pytest.mark.parametrize(
    "shape, area, box",
    [
        (rect(26, 18, 8, 4), 32, [26, 18, 34, 22]),
        (polygon([25.5, 34.5, 34.5, 25.5], [18.5, 18.5, 21.5, 21.5]), 27, [26, 19, 35, 22]),
        (polygon([26, 34, 34, 26], [18, 18, 22, 22], "polyline"), 32, [26, 18, 34, 22]),
        (polygon([25.5, 34.5, 34.5, 25.5], [15.5, 24.5, 15.5, 24.5]), 40.5, [26, 16, 35, 25]),
        ({"name": "circle", "cx": 30, "cy": 20, "r": 5.5}, math.pi * 5.5**2, [25, 15, 36, 26]),
        ({"name": "ellipse", "cx": 30, "cy": 20, "rx": 8.5, "ry": 2.5, "theta": math.pi / 2}, 66.76, [28, 12, 33, 29]),
        (rect(29.9, 19.9, 0.2, 0.2), 0.04, [30, 20, 31, 21]),
    ],
)
def test_every_area_shape(tmp_path, shape, area, box):
    found = read(via(tmp_path / "a.json", [[(shape, {})]])).detections
    assert found.position[0] == pytest.approx([30, 20])
    assert found.area[0] == pytest.approx(area, rel=0.002)
    assert found.outlines.boxes[0].tolist() == box
    assert found.outlines[0].is_valid


@given(st.integers(0, 2**32), st.integers(3, 12))
def test_a_polygons_pixels_are_those_whose_centres_it_holds(seed, corners):
    polygons = polygons_of("a", list(np.random.default_rng(seed).uniform(-5, 25, (3, corners, 2))))
    outlines = drawn_detections("a", np.zeros(3, int), np.ones(3, int), polygons).outlines
    y, x = np.indices((30, 30))
    for index, drawn in enumerate(polygons):
        painted = outlines.take(np.array([index])).paint(np.array([True]), np.zeros((30, 30), bool))
        inside = shapely.contains_xy(drawn, x, y)
        assert np.array_equal(painted, inside) if inside.any() else painted.sum() == 1


def test_labels_classes_and_what_a_writer_needs(tmp_path, caplog):
    point = {"name": "point", "cx": 1, "cy": 1}
    regions = [(rect(9, 20), {"phase": "S"}), (point, {}), (rect(9, 2), {"cell_type": {"M": True}, "phase": "S"})]
    movie = read(via(tmp_path / "a.json", [regions, []]))
    assert movie.frames == 2
    assert movie.detections.label.tolist() == [3, 1]
    assert movie.detections.raw_class.tolist() == ["M", "S"]
    assert movie.source["via"]["filenames"] == ["t0.png", "t1.png"]
    assert movie.source["via"]["region_attributes"] == [[more for _, more in regions], []]
    assert "were left out: 1" in caplog.text


def as_version_1(entries):
    return {key: entry | {"regions": dict(enumerate(entry["regions"]))} for key, entry in entries.items()}


@pytest.mark.parametrize(
    "change, encoding",
    [
        (lambda entries: {"_via_settings": {}, "_via_img_metadata": entries}, "utf-8"),
        (lambda entries: dict(sorted(entries.items())), "utf-8"),
        (as_version_1, "utf-8"),
        (dict, "utf-8-sig"),
        (dict, "utf-16"),
    ],
)
def test_other_ways_to_save_the_same(tmp_path, change, encoding):
    path = via(tmp_path / "a.json", [[(rect(t, 2), {})] for t in range(12)])
    other = text(tmp_path / "b.json", json.dumps(change(json.loads(path.read_text()))), encoding)
    assert pixels(read(other)) == pixels(read(path))
    assert read(other, frames=3).detections.position[:, 0].tolist() == [2, 3, 4]


def test_outlines_may_overlap_and_run_off_the_images(tmp_path):
    regions = [(rect(-2, -2, 6, 6), {}), (rect(0, 0), {}), (rect(56, 36, 8, 8), {})]
    movie = read(via(tmp_path / "a.json", [regions]), image=np.full((1, 40, 60), 2))
    assert (movie.width, movie.height) == (60, 40)
    assert movie.detections.area.tolist() == [36, 16, 64]
    assert movie.detections.measurements["total_1"].tolist() == [32, 32, 32]


def test_the_first_frames_of_a_longer_image(tmp_path):
    movie = read(via(tmp_path / "a.json", [[(rect(1, 1), {})]] * 5), image=images(), frames=3)
    assert movie.frames == len(movie.previews) == len(movie.source["via"]["keys"]) == 3


@pytest.mark.parametrize(
    "shape, cause",
    [
        (polygon([1, 5, 5], [1, 1]), "region 1 of t0.png"),
        ({"name": "circle", "cx": 1}, "'cy' is missing"),
        ({"name": "star"}, "no shape named 'star'"),
        (polygon([1, 5, None], [1, 1, 5]), "not a number"),
        (polygon([1], [1]), "no cells"),
    ],
)
def test_a_bad_region_is_named(tmp_path, shape, cause):
    with pytest.raises(DataError, match=cause):
        read(via(tmp_path / "a.json", [[(shape, {})]]))

import json

import numpy as np
from hypothesis import given, settings

import sctrack
from sctrack.readers import read
from tests.writers.samples import CLASSES, family, forests, points


def test_regions_carry_their_tracks(tmp_path):
    sctrack.export(family(), "via", tmp_path / "a.json")
    images = list(json.loads((tmp_path / "a.json").read_text()).values())
    assert [len(image["regions"]) for image in images] == [2, 2, 3, 4, 3, 3, 3, 0]
    assert [region["region_attributes"]["cell_id"] for region in images[3]["regions"]] == ["1_1", "1_2", "1_3", "2_0"]
    first = images[1]["regions"][0]
    assert first["region_attributes"]["cell_type"] == CLASSES[1]
    corners = zip(first["shape_attributes"]["all_points_x"], first["shape_attributes"]["all_points_y"], strict=True)
    assert sorted(corners) == [(5.5, 3.5), (5.5, 9.5), (11.5, 3.5), (11.5, 9.5)]


def test_bare_points_are_points(tmp_path):
    sctrack.export(points(), "via", tmp_path / "a.json")
    image = next(iter(json.loads((tmp_path / "a.json").read_text()).values()))
    assert image["regions"][0]["shape_attributes"] == {"name": "point", "cx": 7.5, "cy": 6.5}


def test_the_names_and_attributes_of_via_input_are_kept(tmp_path):
    def image(number):
        shape = {"name": "polygon", "all_points_x": [1.25, 20, 20], "all_points_y": [2, 2, 30.5]}
        region = {"shape_attributes": shape, "region_attributes": {"phase": "S", "note": f"é{number}"}}
        return {"filename": f"im{number}.png", "size": 77, "regions": [region], "file_attributes": {"well": "B2"}}

    (tmp_path / "in.json").write_text(json.dumps({f"im{number}.png77": image(number) for number in (1, 2)}))
    sctrack.export(sctrack.track(tmp_path / "in.json"), "via", tmp_path / "out.json")
    written = json.loads((tmp_path / "out.json").read_text())["im2.png77"]
    [region], [given_region] = written["regions"], image(2)["regions"]
    assert written == image(2) | {"regions": [region]}
    assert region["shape_attributes"] == given_region["shape_attributes"]
    assert (given_region["region_attributes"] | {"cell_type": "S"}).items() <= region["region_attributes"].items()


@settings(max_examples=40)
@given(forests())
def test_a_polygon_holds_its_cells_pixels_whatever_its_holes_and_pieces(tmp_path_factory, experiment):
    path = tmp_path_factory.mktemp("via") / "a.json"
    sctrack.export(experiment, "via", path)
    back = read(path).detections
    in_order = back.outlines.take(np.lexsort((back.label, back.frame)))
    assert np.array_equal(in_order.pixels(), experiment.movie.detections.outlines.pixels())

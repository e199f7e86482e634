"""Tables of centroids and of classes."""

from pathlib import Path

import numpy as np
import pytest

import sctrack
from sctrack import DataError
from sctrack.readers import read
from tests.readers.samples import clean, images, text

POINTS = "frame,x,y,area,class\n0,1200.5,20.25,30,G1\n0,7,3.5,,S é\n1,1201.125,21,31,G1\n"
SEMICOLONS = POINTS.replace(",", ";").replace(".", ",")
C2C12 = Path(__file__).parents[3] / "shared/data/other/c2c12-points.csv"


@pytest.mark.parametrize(
    "content",
    [
        POINTS,
        SEMICOLONS,
        "sep=;\n" + SEMICOLONS.replace("1200", "1.200"),
        POINTS.replace("1200.5", '"1,200.5"'),
        POINTS.replace(",", "\t"),
        SEMICOLONS.replace("1200", "1 200").replace(" ", "\N{NO-BREAK SPACE}"),
        POINTS.replace(",", " , "),
        POINTS.replace("\n", "\r\n"),
        POINTS.replace("\n", "\r"),
        POINTS.replace("\n", ",,\n,,,,,,\n\n"),
        "\ufeff" + POINTS,
        'Nuclei, "day 2\n\n' + POINTS,
        POINTS.replace("frame,x,y,area,class", " Frame,X (px),Center Y,AREA,Cell type"),
        POINTS.replace("\n0,", "\n0.0,").replace(",,", ",NA,"),
        ",class,area,y,x,frame,z\n0,G1,31,21,1201.125,1,0\n1,G1,30,20.25,1200.5,0,0\n2,S é,,3.5,7,0,0",
    ],
)
def test_a_table_as_people_save_it(tmp_path, content):
    movie = read(text(tmp_path / "points.CSV", content))
    found = movie.detections
    assert (movie.frames, movie.width, movie.height) == (2, 1202, 22)
    assert found.frame.tolist() == [0, 0, 1]
    assert found.position.tolist() == [[7, 3.5], [1200.5, 20.25], [1201.125, 21]]
    assert found.raw_class.tolist() == ["S é", "G1", "G1"]
    np.testing.assert_equal(found.area, [np.nan, 30, 31])
    assert not len(found.outlines.runs)


@pytest.mark.parametrize(
    "content, cause",
    [
        ("frame,x\n0,1\n", "has no y"),
        ("", "needs the columns"),
        ("frame,x,y\n", "no cells"),
        ("frame,x,y,X\n0,1,2,3\n", "more than one column for x"),
        ("Title\nframe,x,y\n0,1,2\n\n1,one,2\n", "line 5: x must be a number, not 'one'"),
        ("frame,x,y\n0,1,\n", "line 2: y must be a number"),
        ("frame,x,y\n0,inf,1\n", "line 2: x must be a number"),
        ("frame,x,y\n0.5,1,1\n", "frame must be a whole number"),
        ("frame,x,y\n-1,1,1\n", "frame must be a whole number"),
        ("frame,x,y\n0,1,5,2,5\n", "more values than headings"),
        ('frame,x,y\n0,"1,234",5\n', "decimals or thousands"),
        ("frame;x;y\n0;1.234;5\n", "decimals or thousands"),
        ("frame;x;y\n0;1.5;2,5\n", "must be a number"),
        ("frame,x,y,z\n0,1,1,1\n0,2,2,2\n", "3D movie"),
        ("frame,x,y,area\n0,1,1,-4\n", "area must be above 0"),
    ],
)
def test_a_doubtful_table_names_the_cause(tmp_path, content, cause):
    with pytest.raises(DataError, match=f"points.csv.*{cause}"):
        read(text(tmp_path / "points.csv", content))


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16"])
def test_another_encoding_is_named(tmp_path, encoding):
    with pytest.raises(DataError, match="UTF-8"):
        read(text(tmp_path / "points.csv", POINTS, encoding))


def test_points_take_their_size_from_the_images(tmp_path):
    movie = read(text(tmp_path / "a.csv", "frame,x,y\n0,5,5\n1,6,5\n"), image=images(frames=2))
    assert (movie.width, movie.height, len(movie.previews)) == (60, 40, 2)
    with pytest.raises(DataError, match="the cells reach 500"):
        read(text(tmp_path / "a.csv", "frame,x,y\n0,5,5\n1,500,5\n"), image=images(frames=2))


@pytest.mark.skipif(not C2C12.exists(), reason="needs the C2C12 centroids")
def test_real_centroids_that_count_from_one(caplog):
    movie = read(C2C12)
    found = movie.detections
    assert (len(found), movie.frames) == (85_576, 780)
    assert [828.188, 318.121] in found.position[found.frame == 0].tolist()
    assert "starts at frame 1" in caplog.text


def class_table(path, first=0, names=("G1", "S", "M")):
    found = read(clean()).detections
    rows = [f"{t + first};{label};{names[label - 1]}\n" for t, label in zip(found.frame, found.label, strict=True)]
    return text(path, "Frame;Label;Class\n" + "".join(reversed(rows)))


@pytest.mark.parametrize("first", [0, 1])
@pytest.mark.parametrize("frames", [None, 3])
def test_classes_go_to_their_labels(tmp_path, first, frames):
    found = read(clean(), classes=class_table(tmp_path / "c.csv", first), frames=frames).detections
    assert found.raw_class.tolist() == [("G1", "S", "M")[label - 1] for label in found.label]


def test_classes_stay_the_text_they_were(tmp_path):
    table = class_table(tmp_path / "c.csv", names=("007", '"it\'s `é`; ""<b>"""', "'=1+1"))
    graph = sctrack.track(clean(), classes=table)
    assert set(graph.classes) == {"007", 'it\'s `é`; "<b>"', "=1+1"}


def test_rows_that_match_nothing_are_counted(tmp_path, caplog):
    found = read(clean(), classes=text(tmp_path / "c.csv", "frame,label,class\n0,2,S\n0,2,S\n0,9,M\n")).detections
    assert found.raw_class[:3].tolist() == ["", "S", ""]
    assert "1 of 2 rows match no detection" in caplog.text


def test_one_label_cannot_have_two_classes(tmp_path):
    with pytest.raises(DataError, match="line 3: label 2 of frame 0 already has another class"):
        read(clean(), classes=text(tmp_path / "c.csv", "frame,label,class\n0,2,S\n0,2,M\n"))

import shutil
from dataclasses import replace
from xml.etree import ElementTree

import av
import cv2
import numpy as np
import pytest
from hypothesis import given
from PIL import Image, ImageColor
from playwright.sync_api import sync_playwright

from sctrack import DataError
from sctrack.colours import class_colours, lineage_rgb
from sctrack.tree_layout import TreeLayout
from sctrack.writers import write
from tests.writers.samples import CLASSES, HEIGHT, NAME, WIDTH, family, forests

PLAY = """async () => {
    const video = document.querySelector("video");
    const ended = new Promise((done, fail) => { video.onended = done; video.onerror = fail; });
    await video.play();
    await ended;
    return [video.videoWidth, video.duration, video.getVideoPlaybackQuality().totalVideoFrames];
}"""


def frames_of(path):
    with av.open(str(path)) as video:
        return [frame.to_ndarray(format="rgb24") for frame in video.decode(video=0)]


def pixel(picture, x, y):
    scale = picture.shape[1] / WIDTH
    return picture[round((y + 0.5) * scale), round((x + 0.5) * scale)].astype(float)


@pytest.mark.skipif(not shutil.which("chromium"), reason="needs Chromium")
def test_movies_play_to_the_end_in_a_browser(tmp_path):
    with (
        sync_playwright() as playwright,
        playwright.chromium.launch(executable_path=shutil.which("chromium")) as browser,
    ):
        page = browser.new_page()
        for name in ("a.mp4", "a.webm"):
            write(family(), "movie", tmp_path / name, fps=20)
            (tmp_path / f"{name}.html").write_text(f'<video muted src="{name}"></video>')
            page.goto((tmp_path / f"{name}.html").as_uri())
            assert page.evaluate(PLAY) == [1024, pytest.approx(0.4), 8]


def test_a_movie_colours_cells_by_lineage(tmp_path):
    write(family(), "movie", tmp_path / "a.mp4")
    picture = frames_of(tmp_path / "a.mp4")[3]
    for x, y, lineage in [(8, 1, 1), (11, 11, 1), (45, 25, 2)]:
        assert pixel(picture, x, y) == pytest.approx(0.3 * np.array(lineage_rgb(lineage)), abs=8)
    assert pixel(picture, 25, 30).max() < 8


def test_a_movie_shows_the_chosen_channel_of_each_frame(tmp_path):
    greys = [10 * frame + 100 * channel for frame in range(8) for channel in range(2)]
    previews = [cv2.imencode(".jpg", np.full((HEIGHT // 2, WIDTH // 2), grey, np.uint8))[1].tobytes() for grey in greys]
    experiment = family()
    experiment = replace(experiment, movie=replace(experiment.movie, channels=("DAPI", "GFP"), previews=previews))
    write(experiment, "movie", tmp_path / "a.mp4", channel="GFP")
    shown = [pixel(picture, 25, 30).mean() for picture in frames_of(tmp_path / "a.mp4")]
    assert shown == pytest.approx(greys[1::2], abs=4)
    with pytest.raises(DataError, match="choose from DAPI, GFP"):
        write(experiment, "movie", tmp_path / "b.mp4", channel="RFP")


def texts_of(svg):
    return [element.text for element in ElementTree.parse(svg).iter("{http://www.w3.org/2000/svg}text")]


def test_a_tree_keeps_text_as_text(tmp_path):
    write(family(minutes_per_frame=5), "tree", tmp_path / "a.svg")
    assert {NAME, CLASSES[0], repr(CLASSES[1]), CLASSES[2], "died", "Time (h)", *"123456"} <= set(
        texts_of(tmp_path / "a.svg")
    )


def test_a_tree_of_chosen_lineages(tmp_path):
    write(family(minutes_per_frame=1), "tree", tmp_path / "a.svg", lineages=[2])
    assert set(texts_of(tmp_path / "a.svg")) & set("123456") == {"2"}
    with pytest.raises(DataError, match="no lineage 4"):
        write(family(), "tree", tmp_path / "b.svg", lineages=[4])


def test_a_tree_is_coloured_by_class(tmp_path):
    write(family(), "tree", tmp_path / "a.PNG")
    with Image.open(tmp_path / "a.PNG") as image:
        above_the_legend = np.asarray(image.convert("RGB"))[: image.height // 2]
    for colour in class_colours(CLASSES).values():
        assert (above_the_legend == ImageColor.getrgb(colour)).all(axis=2).sum() > 500
    write(family(), "tree", tmp_path / "a.pdf")
    assert (tmp_path / "a.pdf").read_bytes().startswith(b"%PDF")


def test_every_class_has_a_colour_of_its_own():
    colours = class_colours(["", "M", "G1", *"abcdefghijklmnop"])
    assert list(colours)[:3] == ["G1", "M", "a"] and len(set(colours.values())) == 18


@given(forests())
def test_each_leaf_has_a_row_and_a_mother_is_between_her_daughters(experiment):
    tracks = experiment.graph.tracks
    layout = TreeLayout.of(tracks)
    for lineage, rows in enumerate(layout.rows, 1):
        assert sorted(layout.row[(tracks.lineage == lineage) & (tracks.daughters == 0)]) == list(range(rows))
    for mother in np.flatnonzero(tracks.daughters):
        below = layout.row[tracks.parent == mother + 1]
        assert layout.row[mother] == (below.min() + below.max()) / 2

"""Intensities and previews."""

import imagecodecs
import numpy as np
import pytest

from sctrack import DataError
from sctrack.measure.previews import preview_size
from sctrack.readers import read
from tests.readers.samples import clean, images, save, save_frames


def save_channels(folder, frames):
    for channel in range(frames.shape[1]):
        save_frames(folder, frames[:, channel], f"t{{}}_ch{channel + 9}.png")
    return folder


def last_axis(frames):
    return np.moveaxis(frames, 1, -1)


@pytest.mark.parametrize(
    "given_as",
    [
        lambda path, frames: frames,
        lambda path, frames: last_axis(frames),
        lambda path, frames: list(frames),
        save_channels,
        lambda path, frames: save(path / "i.tif", frames, imagej=True, metadata={"axes": "TCYX"}),
        lambda path, frames: save(path / "i.tif", frames, imagej=True, metadata={"axes": "ZCYX"}),
        lambda path, frames: save(path / "i.ome.tif", frames.swapaxes(0, 1), metadata={"axes": "CTYX"}),
        lambda path, frames: save(path / "i.tif", last_axis(frames), photometric="rgb"),
        lambda path, frames: save(path / "i.tif", frames, photometric="rgb", planarconfig="separate"),
        lambda path, frames: save_frames(path, last_axis(frames), "t{}.npy"),
        lambda path, frames: save_frames(path, frames, "t{}.npy") / "t*",
    ],
)
def test_each_channel_is_measured_over_exactly_the_cells_pixels(tmp_path, given_as):
    masks, frames = clean(), images(3)
    movie = read(masks, image=given_as(tmp_path, frames))
    found = movie.detections
    assert (movie.channels, len(movie.previews)) == (("1", "2", "3"), 36)
    for channel in range(3):
        values = [frames[t, channel][masks[t] == label] for t, label in zip(found.frame, found.label, strict=True)]
        for name, statistic in {"mean": np.mean, "variance": np.var, "total": np.sum}.items():
            assert found.measurements[f"{name}_{channel + 1}"] == pytest.approx(list(map(statistic, values)))


def test_the_background_is_local_and_leaves_out_neighbours():
    mask = np.zeros((1, 120, 400), int)
    mask[0, 55:65, 55:65], mask[0, 55:65, 300:310], mask[0, 40:80, 67:90] = 1, 2, 3
    image = np.where(np.arange(400) < 200, 100, 700) + np.array([0, 50, 50, 4000])[mask]
    found = read(mask, image=image).detections
    assert found.label.tolist() == [3, 1, 2]
    assert found.measurements["background_1"].tolist() == [100, 100, 700]
    assert found.measurements["net_mean_1"].tolist() == [4000, 50, 50]
    assert found.measurements["net_total_1"][1] == 5000


def test_a_ring_holds_the_nearest_cytoplasm_and_no_nucleus():
    y, x = np.indices((80, 100))
    left, right = np.hypot(x - 40, y - 40), np.hypot(x - 59, y - 40)
    mask = (left < 8) * 1 + (right < 8) * 2
    image = np.where(mask, 900, np.where(np.minimum(left, right) < 13, np.where(x < 50, 300, 500), 100))
    measured = read(mask, image=image, ring=4).detections.measurements
    assert measured["ring_mean_1"].tolist() == [300, 500]
    assert measured["ring_net_mean_1"].tolist() == [200, 400]
    distance = np.hypot(x[..., None] - x[mask > 0], y[..., None] - y[mask > 0]).min(axis=2)
    assert measured["ring_area"].sum() == np.sum((distance > 0) & (distance <= 4))


def test_a_ring_needs_images():
    with pytest.raises(DataError, match="--image"):
        read(clean(), ring=3)


def test_empty_masks_and_missing_images(tmp_path):
    masks = clean()
    masks[3] = 0
    (save_frames(tmp_path, images()[:, 0]) / "t5.tif").unlink()
    movie = read(masks, image=tmp_path, ring=2)
    assert np.array_equal(np.isnan(movie.detections.measurements["mean_1"]), movie.detections.frame == 5)
    assert len(movie.previews) == 12


def test_previews_share_one_contrast():
    fading = (clean() > 0) * np.linspace(1000, 500, 12)[:, None, None] + 30_000
    pictures = [imagecodecs.jpeg8_decode(jpeg) for jpeg in read(clean(), image=fading).previews]
    assert pictures[0].shape == (40, 60)
    assert [pictures[t][clean()[t] > 0].mean() for t in (0, 11)] == pytest.approx([255, 128], abs=6)
    assert pictures[0][35:].max() < 10


def test_previews_are_bounded():
    assert preview_size(8192, 4096, 10) == (2048, 1024)
    assert preview_size(2048, 2048, 4000) == (500, 500)

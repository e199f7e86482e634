"""Masks as people save them give the clean movie."""

import subprocess
import sys

import dask.array
import numpy as np
import pytest
import shapely
import tifffile
import zarr
from PIL import Image

import sctrack
from sctrack.readers import read, stack
from tests.readers.samples import HEIGHT, WIDTH, clean, images, pixels, save, save_frames, text

CLEAN = pixels(read(clean()))


def test_x_is_the_column_and_y_the_row():
    movie = read(clean())
    assert (movie.frames, movie.width, movie.height) == (12, WIDTH, HEIGHT)
    assert movie.detections.position[:2].tolist() == [[8.5, 5.5], [33.5, 24.5]]
    assert movie.detections.area[:2].tolist() == [48, 80]


@pytest.mark.parametrize("first", [0, 1])
@pytest.mark.parametrize(
    "name", ["t{}.tif", "t{:03}.TIF", "{}.tiff", "well2_t{}_c1.png", "f{}.npy", 'it\'s `é` "[a]" {}.tif']
)
def test_frames_are_in_numeric_order(tmp_path, name, first):
    assert pixels(read(save_frames(tmp_path / "my [é] `movie`", clean(), name, first))) == CLEAN


def test_an_overview_beside_the_series_is_passed_over(tmp_path):
    save(tmp_path / "mask overview.png", clean()[0])
    assert pixels(read(save_frames(tmp_path, clean()))) == CLEAN


def test_frames_named_by_the_clock(tmp_path):
    for t, mask in enumerate(clean()):
        save(tmp_path / f"B2_1_2024y03m{1 + t // 6:02}d_{t % 6 // 2:02}h{t % 2 * 30:02}m.tif", mask)
    assert pixels(read(tmp_path)) == CLEAN


def test_frames_numbered_in_even_steps(tmp_path, caplog):
    for t, mask in enumerate(clean()):
        save(tmp_path / f"{t * 5}min.tif", mask)
    assert pixels(read(tmp_path)) == CLEAN
    assert "steps of 5" in caplog.text


def test_a_glob_chooses_one_series(tmp_path):
    save_frames(tmp_path, clean(), "s1_t{}.tif")
    save_frames(tmp_path, clean()[::-1], "s2_t{}.tif")
    save_frames(tmp_path, clean(), "t{}/mask.tif")
    assert pixels(read(tmp_path / "s1_*.tif")) == pixels(read(tmp_path / "t*" / "mask.tif")) == CLEAN
    with pytest.raises(sctrack.DataError, match="more than one number changes"):
        read(tmp_path)


@pytest.mark.parametrize("name", ["t{}_cp_masks.png", "t{}_cp_masks.tif"])
def test_only_the_masks_of_a_folder_are_read(tmp_path, name):
    save_frames(tmp_path, clean(), name)
    for other in ("t{}.tif", "t{}_flows.tif", "t{}_cp_output.png"):
        save_frames(tmp_path, images()[:, 0], other)
    for junk in (".DS_Store", "._t1.tif", "._" + name.format(1), "Thumbs.db", "notes.txt"):
        text(tmp_path / junk, "junk")
    assert pixels(read(tmp_path)) == CLEAN
    assert read(tmp_path, image=tmp_path).detections.measurements["mean_1"] == pytest.approx(600, abs=5)


@pytest.mark.parametrize("stored", [np.ascontiguousarray, np.asfortranarray, lambda mask: mask.astype(">i4")])
def test_cellpose_seg_files(tmp_path, stored):
    for t, mask in enumerate(clean()):
        saved = {
            "masks": stored(mask),
            "flows": [np.zeros((2, 3)), []],
            "diameter": np.float32(9),
            "filename": tmp_path,
        }
        np.save(tmp_path / f"t{t}_seg.npy", saved)
    save_frames(tmp_path, images()[:, 0])
    assert pixels(read(tmp_path)) == CLEAN


def test_cellpose_corrections_win_over_its_first_masks(tmp_path):
    stale = clean()
    stale[4, 35:, :5] = 9
    np.save(save_frames(tmp_path, stale, "t{}_cp_masks.png") / "t4_seg.npy", {"masks": clean()[4]})
    assert pixels(read(tmp_path)) == CLEAN


@pytest.mark.parametrize("empty", [0, 7, 11])
def test_an_image_for_which_cellpose_saved_no_mask_is_an_empty_frame(tmp_path, caplog, empty):
    save_frames(tmp_path, images()[:, 0])
    (save_frames(tmp_path, clean(), "t{}_cp_masks.png") / f"t{empty}_cp_masks.png").unlink()
    expected = clean()
    expected[empty] = 0
    assert pixels(read(tmp_path)) == pixels(read(tmp_path, image=tmp_path)) == pixels(read(expected))
    assert f"empty frame: t{empty}.tif" in caplog.text


def test_a_channel_that_cellpose_did_not_segment_adds_no_frames(tmp_path):
    for channel in (1, 2):
        save_frames(tmp_path, images()[:, 0], f"t{{}}_c{channel}.tif")
    assert pixels(read(save_frames(tmp_path, clean(), "t{}_c1_cp_masks.png"))) == CLEAN


def test_a_pickle_runs_no_code(tmp_path):
    class Marker:
        def __reduce__(self):
            return open, (str(tmp_path / "ran"), "w")

    np.save(tmp_path / "t0_seg.npy", {"masks": clean()[0], "more": Marker()})
    with pytest.raises(sctrack.DataError, match=r"would run '_?io.open'"):
        read(tmp_path)
    assert not (tmp_path / "ran").exists()


def test_a_missing_number_is_an_empty_frame(tmp_path, caplog):
    save_frames(tmp_path, clean(), first=1)
    (tmp_path / "t6.tif").unlink()
    expected = clean()
    expected[5] = 0
    assert pixels(read(tmp_path)) == pixels(read(expected))
    assert "empty frame: number 6" in caplog.text


@pytest.mark.parametrize("empty", [0, 7, 12])
def test_an_empty_frame_is_tracked_across(tmp_path, empty):
    graph = sctrack.track(save(tmp_path / "m.tif", np.insert(clean(), empty, 0, axis=0)))
    assert graph.movie.frames == 13
    assert graph.tables.tracks()["last_frame"].to_list().count(11 if empty == 12 else 12) == 3
    assert len(graph.tracks) == 4


@pytest.mark.parametrize(
    "dtype, labels",
    [
        ("f4", [3, 2, 1]),
        ("i4", [70_000, 5, 2**31 - 1]),
        ("i8", [2**62, 9, 2**40]),
        ("u1", [255, 1, 7]),
        (">u2", [1, 2, 3]),
    ],
)
def test_labels_of_any_type_and_size(tmp_path, dtype, labels):
    movie = read(save(tmp_path / "m.tif", np.array([0, *labels], dtype)[clean()]))
    assert pixels(movie) == CLEAN
    assert movie.detections.label[-3:].tolist() == labels


@pytest.mark.parametrize(
    "axes, options",
    [
        (np.s_[:, None], {}),
        (np.s_[None, :, None], {}),
        (np.s_[..., None], {}),
        (np.s_[:], {"imagej": True, "metadata": {"axes": "ZYX"}}),
        (np.s_[:], {"imagej": True}),
        (np.s_[:], {"imagej": True, "truncate": True, "byteorder": ">"}),
        (np.s_[:], {"truncate": True}),
        (np.s_[:], {"ome": True, "metadata": {"axes": "ZYX"}}),
        (np.s_[:], {"metadata": None}),
        (np.s_[:], {"bigtiff": True}),
        (np.s_[:], {"compression": "lzw"}),
        (np.s_[:], {"compression": "zstd", "tile": (16, 16)}),
    ],
)
def test_stacks_as_programs_save_them(tmp_path, axes, options):
    assert pixels(read(save(tmp_path / "m.tif", clean()[axes], **options))) == CLEAN


@pytest.mark.parametrize("frames", [3, 4])
@pytest.mark.parametrize("options", [{"photometric": "minisblack"}, {"photometric": "rgb", "planarconfig": "separate"}])
def test_three_or_four_frames_are_not_colours(tmp_path, frames, options):
    movie = read(save(tmp_path / "m.tif", clean(frames), **options))
    assert movie.frames == frames
    assert pixels(movie) == pixels(read(clean(frames)))


@pytest.mark.parametrize("options", [{}, {"metadata": None}])
def test_a_stack_saved_a_frame_at_a_time(tmp_path, options):
    for t, mask in enumerate(clean()):
        tifffile.imwrite(tmp_path / "m.tif", mask.astype("u2" if t % 3 else "u4"), append=True, **options)
    assert pixels(read(tmp_path / "m.tif")) == CLEAN


def test_a_palette_png_gives_its_indices(tmp_path):
    for t, mask in enumerate(clean()):
        picture = Image.fromarray(mask.astype(np.uint8))
        picture.putpalette([9, 9, 9, 255, 0, 0, 255, 0, 0, 0, 0, 255])
        picture.save(tmp_path / f"t{t}.png")
    assert pixels(read(tmp_path)) == CLEAN


@pytest.mark.parametrize("value", [True, np.uint8(1), np.uint8(255), np.float32(1)])
def test_the_components_of_a_binary_mask_are_the_cells(value):
    movie = read((clean() > 0) * value)
    assert pixels(movie) == CLEAN
    assert movie.detections.label[:5].tolist() == [1, 2, 1, 2, 1]


def test_any_other_lone_value_is_binary_only_in_many_pieces():
    masks = (clean() > 0) * 128
    assert len(read(masks).detections) == 12
    assert pixels(read(np.tile(masks, 2))) == pixels(read(np.tile(masks, 2) > 0))


@pytest.mark.parametrize("rows", [["##.##", "##.##"], ["###", "#.#", "###"], ["#", "#", "#"], ["#.", ".#"], ["#"]])
def test_an_odd_label_is_one_detection_with_exactly_its_pixels(rows):
    masks = clean(2)
    shape = np.array([[c == "#" for c in row] for row in rows])
    masks[0, : len(rows), 50 : 50 + len(rows[0])] = shape * 9
    found = read(masks).detections
    (outline,) = found.outlines.polygons()[found.label == 9]
    y, x = np.indices(masks[0].shape)
    assert outline.is_valid
    assert np.array_equal(shapely.contains_xy(outline, x, y), masks[0] == 9)


@pytest.mark.parametrize("lazy", [list, dask.array.from_array, zarr.array, lambda masks: masks[..., None]])
def test_lazy_arrays_and_sequences(lazy):
    assert pixels(read(lazy(clean()))) == CLEAN


def test_an_npy_stack_and_a_folder_with_one_stack(tmp_path):
    assert pixels(read(save(tmp_path / "m.npy", clean()))) == pixels(read(tmp_path)) == CLEAN


def test_only_the_frames_asked_for_are_decoded(tmp_path):
    text(save_frames(tmp_path, clean()) / "t9.tif", "damaged")
    assert pixels(read(tmp_path, frames=5)) == pixels(read(clean(5)))


def test_the_thread_count_has_no_effect(monkeypatch):
    monkeypatch.setattr(stack, "MOST_THREADS", 1)
    assert pixels(read(clean())) == CLEAN


def test_a_folder_of_tiffs_imports_nothing_heavy(tmp_path):
    code = "import sys; from sctrack.readers import read; read(sys.argv[1]); print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code, save_frames(tmp_path, clean())], text=True).split()
    assert "tifffile" in loaded
    assert not {"cv2", "scipy", "PIL", "zarr", "polars", "networkx"} & set(loaded)

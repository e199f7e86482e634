"""Bad input, through the command line and within 2 GB: exit 1, one line with the file and the cause, no change."""

import struct
import subprocess
import sys
import zlib

import numpy as np
import pytest
import tifffile
import zarr

from sctrack import DataError, limits
from sctrack.readers import read
from tests.readers.samples import clean, images, rect, save, save_frames, text, via

CAPPED = """
import sys
if sys.platform == "linux":
    import resource
    resource.setrlimit(resource.RLIMIT_DATA, (2 * 10**9, 2 * 10**9))
from sctrack_cli.main import main
main()
"""


def ingest(store, *arguments):
    command = [sys.executable, "-c", CAPPED, "ingest", *map(str, arguments), "--store", str(store)]
    return subprocess.run(command, capture_output=True, text=True, timeout=120)


def contents(store):
    return {path: path.read_bytes() for path in store.rglob("*") if path.is_file()}


@pytest.fixture(scope="module")
def stored(tmp_path_factory):
    folder = tmp_path_factory.mktemp("stored")
    assert ingest(folder / "store", save(folder / "taken.tif", clean())).returncode == 0
    return folder / "store"


def with_label(value):
    return np.where(clean() == 3, value, clean().astype(np.float32))


def cut(path, share=0.6):
    path.write_bytes(path.read_bytes()[: int(path.stat().st_size * share)])
    return path


def huge_tiff(path, side=100_000):
    with tifffile.TiffFile(save(path, clean()[0], metadata=None, compression="zlib"), mode="r+") as tiff:
        for tag in ("ImageWidth", "ImageLength"):
            tiff.pages[0].tags[tag].overwrite(side, dtype="I")
    return path


def huge_png(path):
    data = save(path, clean()[0]).read_bytes()
    header = b"IHDR" + struct.pack(">II", 30_000, 30_000) + data[24:29]
    path.write_bytes(data[:12] + header + struct.pack(">I", zlib.crc32(header)) + data[33:])
    return path


def huge_zarr(path):
    zarr.create_array(path, shape=(10**9, 512, 512), chunks=(1, 512, 512), dtype="u2")
    return path


def huge_file(path):
    with path.open("wb") as file:
        file.truncate(3 * 10**9)
    return path


def after_masks(option, path):
    return [save(path.parent / "good.tif", clean()), option, path]


RGB = np.array([[0, 0, 0], [255, 0, 0], [0, 200, 0], [0, 90, 250]], np.uint8)[clean()]
REFUSALS = {
    "raw.tif": (lambda p: save(p, images()[:, 0]), "raw image"),
    "rgb.tif": (lambda p: save(p, RGB), "RGB"),
    "rgb": (lambda p: save_frames(p, RGB, "t{}.png"), "RGB"),
    "fractional.tif": (lambda p: save(p, with_label(2.5)), "2.5 is fractional"),
    "negative.tif": (lambda p: save(p, with_label(-1).astype(np.int32)), "-1 is negative"),
    "nan.tif": (lambda p: save(p, with_label(np.nan)), "NaN"),
    "sizes": (lambda p: save_frames(p, [clean()[0], clean()[1, :30]]), "different sizes"),
    "small.tif": (lambda p: after_masks("--image", save(p, images()[..., :50])), "50 x 40, but the masks are 60 x 40"),
    "short.tif": (lambda p: after_masks("--image", save(p, images()[:9])), "9 frames, but the segmentation has 12"),
    "cut.tif": (lambda p: cut(save(p, clean())), "cut short"),
    "other.json": (lambda p: text(p, '{"images": [], "annotations": []}'), "not from VIA"),
    "3d.tif": (lambda p: save(p, np.stack([clean()] * 5, 1), imagej=True, metadata={"axes": "TZYX"}), "3D movie"),
    "classes.csv": (lambda p: after_masks("--classes", text(p, "frame,label,class\n0,77,S\n")), "no row matches"),
    "taken": (lambda p: save_frames(p, clean()), "--replace"),
    "huge.tif": (huge_tiff, "100,000 pixels a side is past the limit"),
    "huge.png": (huge_png, "pixels in a frame is past the limit"),
    "long.zarr": (huge_zarr, "frames is past the limit"),
    "dates": (lambda p: save_frames(save_frames(p, clean(2)), clean(1), first=10**12), "missing frames in a row"),
    "far.csv": (lambda p: text(p, "frame,x,y\n0,1,1\n99999999999,1,1\n"), "frames is past the limit"),
    "wide.json": (lambda p: via(p, [[(rect(0, 0, 1e9, 1e9), {})]]), "pixels a side is past the limit"),
    "large.csv": (huge_file, "bytes is past the limit"),
    "large.json": (huge_file, "bytes is past the limit"),
    "large.xml": (huge_file, "bytes is past the limit"),
}


@pytest.mark.parametrize("name", REFUSALS)
def test_refused_by_the_command(tmp_path, stored, name):
    make, cause = REFUSALS[name]
    arguments, before = make(tmp_path / name), contents(stored)
    result = ingest(stored, *(arguments if isinstance(arguments, list) else [arguments]))
    (line,) = result.stderr.splitlines()
    assert (result.returncode, result.stdout) == (1, "")
    assert name in line and cause in line
    assert contents(stored) == before


def test_the_largest_promised_frame_is_read_within_the_cap(tmp_path):
    mask = np.zeros((16_384, 16_384), np.uint8)
    mask[-9:, -9:] = 7
    result = ingest(tmp_path / "store", save(tmp_path / "m.tif", mask, compression="zstd"))
    assert result.returncode == 0, result.stderr


def test_the_longest_promised_movie_is_read(tmp_path):
    rows = "".join(f"{t},5,5\n" for t in range(100_000))
    assert read(text(tmp_path / "a.csv", "frame,x,y\n" + rows)).frames == 100_000


@pytest.mark.parametrize("share", [0.001, 0.2, 0.5, 0.9, 0.98])
@pytest.mark.parametrize(
    "options", [{"compression": "zlib"}, {"imagej": True}, {"imagej": True, "truncate": True}, {"ome": True}]
)
def test_a_tiff_cut_anywhere_is_refused(tmp_path, options, share):
    with pytest.raises(DataError, match="cut short"):
        read(cut(save(tmp_path / "m.tif", clean(), **options), share))


def appended(path, *frames):
    for frame in frames:
        save(path, frame, append=True)
    return path


SPOTS = np.kron(np.random.default_rng(0).integers(1, 3, (2, 8, 8)), np.pad(np.ones((3, 3), int), 3))
OTHERS = {
    "sizes.tif": (lambda p: appended(p, clean()[0], clean()[1, :30]), "different sizes"),
    "volumes": (lambda p: save_frames(p, [clean()] * 2), "3D movie"),
    "volumes.npy": (lambda p: save(p, np.stack([clean()] * 2)), "3D movie"),
    "kinds.tif": (lambda p: save(p, SPOTS), "many separate objects"),
    "background.tif": (lambda p: save(p, clean() + 1), "background is not 0"),
    "two series": (lambda p: save_frames(save_frames(p, clean(), "a{}.tif"), clean(), "b{}.tif"), "not of one series"),
    "twice": (lambda p: save_frames(save_frames(p, clean()), clean(), "t{}.png"), "same frame number"),
    "cut.png": (lambda p: cut(save(p, images()[0, 0])), "cut short"),
    "cut.npy": (lambda p: cut(save(p, clean())), "cut short"),
    "empty.tif": (lambda p: text(p, ""), "cannot be read as TIFF"),
    "empty": (lambda p: p.mkdir() or p, "no masks"),
    "absent.tif": (lambda p: p, "no such file"),
    "movie.czi": (lambda p: text(p, "x"), "does not read this kind"),
}


@pytest.mark.parametrize("name", OTHERS)
def test_refused_by_the_reader(tmp_path, name):
    make, cause = OTHERS[name]
    with pytest.raises(DataError, match=f"{name}.*{cause}"):
        read(make(tmp_path / name))


@pytest.mark.parametrize("limit", ["MOST_DETECTIONS", "MOST_DETECTIONS_IN_A_FRAME", "MOST_RUNS"])
def test_too_many_objects(monkeypatch, limit):
    monkeypatch.setattr(limits, limit, 2)
    with pytest.raises(DataError, match="past the limit of 2"):
        read(clean())

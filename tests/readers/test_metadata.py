"""Calibration and channels, from OME-TIFF, ImageJ and OME-Zarr."""

import sys

import numpy as np
import pytest
import zarr

from sctrack import DataError
from sctrack.readers import read
from tests.readers.samples import clean, images, pixels, save

OME = {"PhysicalSizeX": 650, "PhysicalSizeXUnit": "nm", "TimeIncrement": 300, "Channel": {"Name": ["H2B", "ERK é"]}}


def test_ome_tiff(tmp_path):
    movie = read(clean(), image=save(tmp_path / "i.ome.tif", images(2), metadata={"axes": "TCYX", **OME}))
    assert (movie.microns_per_pixel, movie.minutes_per_frame, movie.channels) == (0.65, 5, ("H2B", "ERK é"))


@pytest.mark.parametrize(
    "stated, expected",
    [
        ({"unit": "micron", "finterval": 90}, (0.5, 1.5)),
        ({"unit": "\\u00B5m", "finterval": 2, "tunit": "min"}, (0.5, 2)),
        ({"unit": "pixel"}, (None, None)),
        ({"unit": "inch", "finterval": 0}, (None, None)),
    ],
)
def test_imagej(tmp_path, stated, expected):
    movie = read(save(tmp_path / "m.tif", clean(), imagej=True, resolution=(2, 2), metadata={"axes": "TYX", **stated}))
    assert (movie.microns_per_pixel, movie.minutes_per_frame) == expected


def ome_zarr(path, version, label_names=("nuclei",)):
    axes = [{"name": "t", "type": "time", "unit": "second"}, {"name": "c", "type": "channel"}]
    axes += [{"name": name, "type": "space", "unit": "micrometer"} for name in "zyx"]

    def describe(group, **attributes):
        group.attrs.update({"ome": {"version": version, **attributes}} if version == "0.5" else attributes)

    def pyramid(group, data, **more):
        levels = []
        for level, step in enumerate((1, 2)):
            group.create_array(f"s{level}", data=data[..., ::step, ::step])
            scale = {"type": "scale", "scale": [1, 1, 1, 0.4 * step, 0.4 * step]}
            levels.append({"path": f"s{level}", "coordinateTransformations": [scale]})
        whole = [{"type": "scale", "scale": [120, 1, 1, 1, 1]}]
        describe(group, multiscales=[{"axes": axes, "datasets": levels, "coordinateTransformations": whole}], **more)

    root = zarr.open_group(path, mode="w", zarr_format=3 if version == "0.5" else 2)
    pyramid(root, images(2)[:, :, None], omero={"channels": [{"label": "H2B"}, {"label": "ERK"}]})
    describe(labels := root.create_group("labels"), labels=list(label_names))
    for name in label_names:
        pyramid(labels.create_group(name), clean()[:, None, None])
    return path


@pytest.mark.parametrize("version", ["0.4", "0.5"])
@pytest.mark.parametrize("inner", ["", "labels/nuclei"])
def test_ome_zarr(tmp_path, version, inner):
    path = ome_zarr(tmp_path / "a.zarr", version)
    movie = read(path / inner, image=path)
    assert pixels(movie) == pixels(read(clean()))
    assert (movie.microns_per_pixel, movie.minutes_per_frame, movie.channels) == (0.4, 2, ("H2B", "ERK"))
    assert movie.detections.measurements["mean_2"] == pytest.approx(1100, abs=5)


def test_one_of_several_label_images_must_be_chosen(tmp_path):
    with pytest.raises(DataError, match=r"several label images \(cells, nuclei\)"):
        read(ome_zarr(tmp_path / "a.zarr", "0.5", ["nuclei", "cells"]))


def test_a_bare_zarr_array_and_a_missing_extra(tmp_path, monkeypatch):
    zarr.create_array(tmp_path, data=np.moveaxis(clean(), 1, 2), dimension_names=["t", "x", "y"])
    assert pixels(read(tmp_path)) == pixels(read(clean()))
    monkeypatch.setitem(sys.modules, "zarr", None)
    with pytest.raises(DataError, match=r"pip install '\.\[zarr\]'"):
        read(tmp_path)

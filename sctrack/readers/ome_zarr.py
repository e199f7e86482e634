"""OME-Zarr 0.4 and 0.5, and bare Zarr arrays. The finest level of a multiscale image is read."""

import math
from dataclasses import replace
from pathlib import Path
from typing import Any

from sctrack.arrays import Array
from sctrack.errors import DataError
from sctrack.readers import units
from sctrack.readers.failures import needing, reading
from sctrack.readers.stack import Index, Stack, guess_axes

LETTERS = {"time": "T", "channel": "C"}


def labels_in(path: Path) -> Path:
    """The one label image that an OME-Zarr image holds, or the path itself if it holds none."""
    folder = path if path.name == "labels" else path / "labels"
    names = sorted(child.name for child in folder.iterdir() if child.is_dir()) if folder.is_dir() else []
    if len(names) > 1:
        raise DataError(
            f"{path}: there are several label images ({', '.join(names)}); give one, as {folder / names[0]}"
        )
    return folder / names[0] if names else path


def open_zarr(path: Path) -> Stack:
    with needing("zarr", path):
        import zarr

    with reading(path, "OME-Zarr"):
        node = zarr.open(path, mode="r")
        if isinstance(node, zarr.Array):
            named = [name or "Q" for name in getattr(node.metadata, "dimension_names", None) or ()]
            letters = "".join(name[0].upper() for name in named)
            return _stack(path, node, letters if {"X", "Y"} <= set(letters) else guess_axes(node.shape))
        ome: Any = node.attrs.get("ome", node.attrs)
        if "multiscales" not in ome:
            raise DataError(f"{path}: this Zarr group is not one image; give the folder of one field or label image")
        image = ome["multiscales"][0]
        finest, axes = image["datasets"][0], image["axes"]
        letters = "".join(LETTERS.get(axis.get("type"), axis["name"][0].upper()) for axis in axes)
        stack = _stack(path, node[finest["path"]], letters)
        steps = finest.get("coordinateTransformations", []) + image.get("coordinateTransformations", [])
        scales = [step["scale"] for step in steps if "scale" in step]
        spacing = {
            letter: (math.prod(scale[place] for scale in scales), axes[place].get("unit"))
            for place, letter in enumerate(letters)
        }
        names = tuple(str(channel.get("label", "")) for channel in ome.get("omero", {}).get("channels", ()))
        return replace(
            stack.with_channel_names(names),
            minutes_per_frame=units.minutes(*spacing["T"]) if "T" in spacing else None,
            microns_per_pixel=units.microns(*spacing["X"]),
        )


def _stack(path: Path, array: Any, axes: str) -> Stack:
    def take(index: Index) -> Array:
        with reading(path, "Zarr"):
            return array[index]

    return Stack.of(str(path), array.shape, axes, take)

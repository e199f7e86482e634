"""Finds the one series of masks, or of images, among the files of a folder or a glob pattern."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from pathlib import Path

from sctrack.errors import DataError
from sctrack.readers.numbering import frame_numbers, pattern

LOSSLESS = (".tif", ".tiff", ".btf", ".tf8", ".png", ".npy")
LOSSY = (".jpg", ".jpeg")
CELLPOSE_EXTRAS = r"_(flows|dp|cp_output|outlines|cp_outlines|cellprob)(_.*)?$"

# Names that mark masks, the surest first. Cellpose may save the same masks in several forms.
MASK_NAMES = (r"_cp_masks\.tif", r"_cp_masks\.png", r"_seg\.npy", r"mask|label|seg|man_track")


def mask_files(name: object, paths: Iterable[Path]) -> list[Path | None]:
    """A file for each frame, or None where a number is missing."""
    files = _visible(paths, LOSSLESS)
    for marker in MASK_NAMES:
        if marked := [path for path in files if re.search(marker, path.name.lower())]:
            return _by_frame(name, marked)
    if not files:
        raise DataError(f"{name}: there are no masks here (TIFF, PNG or .npy files)")
    return _by_frame(name, files)


def image_files(name: object, paths: Iterable[Path]) -> list[Path | None]:
    files = _visible(paths, LOSSLESS + LOSSY)
    if not files:
        raise DataError(f"{name}: there are no images here (TIFF, PNG, JPEG or .npy files)")
    for marker in MASK_NAMES:
        files = [path for path in files if not re.search(marker, path.name.lower())] or files
    return _by_frame(name, files)


def _visible(paths: Iterable[Path], suffixes: Sequence[str]) -> list[Path]:
    files = (path for path in paths if path.suffix.lower() in suffixes and not path.name.startswith("."))
    return sorted(path for path in files if not re.search(CELLPOSE_EXTRAS, path.stem.lower()))


def _by_frame(name: object, files: list[Path]) -> list[Path | None]:
    series = defaultdict(list)
    for path in files:
        series[pattern(path.stem.lower())].append(path)
    numbered = [members for key, members in series.items() if "*" in key] or list(series.values())
    if len(numbered) > 1:
        first, second = (members[0].name for members in numbered[:2])
        raise DataError(
            f"{name}: {first} and {second} are not of one series; choose one with a pattern in quotes, "
            f"such as '{numbered[0][0].with_name(pattern(first))}'"
        )
    files = numbered[0]
    one_folder = len({path.parent for path in files}) == 1
    names = [path.stem if one_folder else f"{path.parent.name}/{path.stem}" for path in files]
    if len(set(map(pattern, map(str.lower, names)))) > 1:
        raise DataError(f"{name}: the files are in folders that are not of one series")
    by_frame = dict(zip(frame_numbers(name, names), files, strict=True))
    return [by_frame.get(frame) for frame in range(max(by_frame) + 1)]

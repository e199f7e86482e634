"""Finds the one series of masks, or of images, among the files of a folder or a glob pattern."""

import glob
import logging
import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from pathlib import Path

from sctrack.errors import DataError
from sctrack.readers.numbering import NUMBER, frame_numbers, pattern

LOSSLESS = (".tif", ".tiff", ".btf", ".tf8", ".png", ".npy")
LOSSY = (".jpg", ".jpeg")
CELLPOSE_EXTRAS = r"_(flows|dp|cp_output|outlines|cp_outlines|cellprob)(_cp_masks)?$"
CELLPOSE_MASKS = (r"_cp_masks\.png", r"_cp_masks\.tif", r"_seg\.npy")
OTHER_MASKS = r"mask|label|seg|man_track"
CHANNEL = re.compile(r"(?<![a-z])(?:channel|ch|c|w)_?([0-9]+)")


type Series = list[Path | None]  # a file for each frame, or None where a number is missing


def files_in(path: Path) -> list[Path]:
    return list(path.iterdir()) if path.is_dir() else [Path(match) for match in glob.glob(str(path))]  # noqa: PTH207


def mask_files(name: object, paths: Iterable[Path]) -> list[Series]:
    """Of the forms in which Cellpose saves a frame, _seg.npy wins, as it holds the corrections made by hand."""
    files = _candidates(paths, LOSSLESS)
    if not files:
        raise DataError(f"{name}: there are no masks here (TIFF, PNG or .npy files)")
    cellpose = {(path.parent, _stem(path)): path for marker in CELLPOSE_MASKS for path in _named(marker, files)}
    if cellpose:
        return [_among_images(name, cellpose, files)]
    return [_by_frame(name, _named(OTHER_MASKS, files) or files)]


def image_files(name: object, paths: Iterable[Path]) -> list[Series]:
    """A series for each channel that has files of its own, as in t1_c1.tif and t1_c2.tif."""
    files = _candidates(paths, LOSSLESS + LOSSY)
    if not files:
        raise DataError(f"{name}: there are no images here (TIFF, PNG, JPEG or .npy files)")
    for marker in (*CELLPOSE_MASKS, OTHER_MASKS):
        files = sorted(set(files) - set(_named(marker, files))) or files
    channels = defaultdict(list)
    for path in files:
        channels[tuple(map(int, CHANNEL.findall(path.stem.lower())[-1:]))].append(path)
    if len({pattern(path.stem.lower()) for path in files}) > 1 or len(channels) == len(files):
        return [_by_frame(name, files)]
    if len(channels) > 1:
        examples = ", ".join(channels[number][0].name for number in sorted(channels)[:3])
        logging.getLogger(__name__).warning(f"{name}: read as {len(channels)} channels of one movie: {examples}")
    return [_by_frame(name, channels[number]) for number in sorted(channels)]


def _among_images(name: object, masks: dict[tuple[Path, str], Path], files: list[Path]) -> Series:
    """Cellpose saves no PNG for a frame without cells, so only the images beside the masks show where the movie ends.

    Images of which half or fewer have masks are something else, such as several channels.
    """
    patterns = {pattern(stem) for _, stem in masks}
    images = {(path.parent, path.stem): path for path in files if pattern(path.stem) in patterns}
    if not masks.keys() < images.keys() or len(images) >= 2 * len(masks):
        return _by_frame(name, list(masks.values()))
    bare = [path.name for key, path in images.items() if key not in masks]
    listed = ", ".join(bare[:5]) + ", ..." * (len(bare) > 5)
    logging.getLogger(__name__).warning(f"{name}: without a mask, and kept as an empty frame: {listed}")
    return [image and masks.get((image.parent, image.stem)) for image in _by_frame(name, list(images.values()))]


def _stem(path: Path) -> str:
    return re.sub(r"_cp_masks$|_seg$", "", path.stem)


def _named(marker: str, files: list[Path]) -> list[Path]:
    return [path for path in files if re.search(marker, path.name.lower())]


def _candidates(paths: Iterable[Path], suffixes: Sequence[str]) -> list[Path]:
    """Beside a numbered series, a picture with no number is an overview or a thumbnail."""
    visible = (path for path in paths if path.suffix.lower() in suffixes and not path.name.startswith("."))
    files = sorted(path for path in visible if not re.search(CELLPOSE_EXTRAS, path.stem.lower()))
    numbered = [path for path in files if NUMBER.search(path.stem)]
    return numbered if len(numbered) > 1 else files


def _by_frame(name: object, files: list[Path]) -> Series:
    series = defaultdict(list)
    for path in files:
        series[pattern(_stem(path).lower())].append(path)
    groups = list(series.values())
    if len(groups) > 1:
        first, second = (members[0].name for members in groups[:2])
        raise DataError(
            f"{name}: {first} and {second} are not of one series; choose one with a pattern in quotes, "
            f"such as '{groups[0][0].with_name(pattern(first))}'"
        )
    one_folder = len({path.parent for path in files}) == 1
    names = [_stem(path) if one_folder else f"{path.parent.name}/{_stem(path)}" for path in files]
    if len(set(map(pattern, map(str.lower, names)))) > 1:
        raise DataError(f"{name}: the files are in folders that are not of one series")
    by_frame = dict(zip(frame_numbers(name, names), files, strict=True))
    return [by_frame.get(frame) for frame in range(max(by_frame) + 1)]

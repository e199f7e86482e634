"""A sheet has a row for each movie. Its columns are the options of `ingest`, and any others are tags."""

import glob
import logging
from dataclasses import replace
from difflib import get_close_matches
from math import isnan
from pathlib import Path
from typing import Any

import polars as pl

from sctrack import limits
from sctrack.errors import DataError
from sctrack.info import Info
from sctrack.naming import WILDCARD, default_name
from sctrack.readers.table import Table, read_table
from sctrack_cli.steps import Reading

TEXTS = ("segmentation", "name", "image", "classes", "condition")
NUMBERS = ("minutes_per_frame", "microns_per_pixel", "ring")
LIKE_A_MISSPELLING = 0.85


def read_sheet(path: Path) -> list[Reading]:
    """Raises at the first fault of the sheet itself. A movie that is missing or damaged is not one."""
    table = read_table(path, TEXTS[:1], TEXTS[1:] + NUMBERS)
    tags = _tags(table)
    movies: dict[int, Reading] = {}
    for line, cells in _cells(table).items():
        try:
            movies[line] = _movie(path.absolute().parent, cells, tags.pop(line, {}))
        except DataError as error:
            raise DataError(f"{path}, line {line}: {error}") from None
    if tags:
        raise DataError(f"{path}, line {min(tags)}: there is no segmentation")
    if not movies:
        raise DataError(f"{path}: the sheet lists no movies")
    _check_repeats(path, movies)
    return list(movies.values())


def _cells(table: Table) -> dict[int, dict[str, Any]]:
    """By line, the cells that are not empty."""
    numeric = replace(table, cells=table.cells.drop(TEXTS, strict=False))  # `0.5 uM` says nothing of decimal marks
    columns = {name: table.text(name).tolist() for name in TEXTS}
    for name in filter(table.__contains__, NUMBERS):
        columns[name] = ["" if isnan(number) else number for number in numeric.optional_numbers(name).tolist()]
    return {
        line: {name: column[row] for name, column in columns.items() if column[row] != ""}
        for row, line in enumerate(table.cells["line"])
    }


def _tags(table: Table) -> dict[int, dict[str, str]]:
    tags: dict[int, dict[str, str]] = {}
    for column, heading in table.others.items():
        filled = replace(table, cells=table.whole.filter(pl.col(column) != ""))
        if not len(filled.cells) or (not heading and column == "0"):  # R and pandas number their rows there
            continue
        if not heading:
            raise DataError(f"{table.path}, line {filled.cells['line'][0]}: column {int(column) + 1} has no heading")
        _check_tag_heading(table, heading)
        for line, value in zip(filled.cells["line"], filled.text(column), strict=True):
            tags.setdefault(line, {})[heading] = value
    return tags


def _check_tag_heading(table: Table, heading: str) -> None:
    """A column that was meant as one of ours must not pass as a tag."""
    if list(table.others.values()).count(heading) > 1:
        raise DataError(f"{table.path}: there is more than one column for {heading}")
    absent = [name for name in TEXTS + NUMBERS if name not in table]
    meant = get_close_matches(heading.lower(), absent, 1, LIKE_A_MISSPELLING)
    if heading.lower() == "calibration":
        meant = [name for name in NUMBERS[:2] if name in absent]
    if meant:
        raise DataError(
            f"{table.path}: is the column {heading!r} meant as {' or '.join(meant)}? "
            "Name it so, or for a tag choose a name less like it"
        )


def _movie(folder: Path, cells: dict[str, Any], tags: dict[str, str]) -> Reading:
    if "segmentation" not in cells:
        raise DataError("there is no segmentation")
    if (ring := cells.get("ring", 0)) not in range(limits.WIDEST_RING + 1):
        raise DataError(f"ring must be a whole number from 0 to {limits.WIDEST_RING}, not {ring:g}")
    if ring and "image" not in cells:
        raise DataError("a ring is measured in the images, and there is no image")
    places = {key: _path(cells[key]) for key in ("segmentation", "image", "classes") if key in cells}
    name = cells.get("name") or default_name(folder / places["segmentation"])
    info = Info(name, cells.get("condition"), tags, cells.get("minutes_per_frame"), cells.get("microns_per_pixel"))
    movie = Reading(
        _pattern(folder, places["segmentation"]),
        name,
        image=_pattern(folder, places["image"]) if "image" in places else None,
        classes=folder / places["classes"] if "classes" in places else None,
        ring=int(ring),
        minutes_per_frame=info.minutes_per_frame,
        microns_per_pixel=info.microns_per_pixel,
        condition=info.condition,
    )
    movie.tags = tags
    return movie


def _path(cell: str) -> Path:
    """A sheet typed on Windows also serves on a cluster."""
    if not cell.isprintable():
        raise DataError(f"a path cannot hold control characters: {cell!r}")
    path = Path(cell.replace("\\", "/"))
    return path.expanduser() if path.parts[:1] == ("~",) else path


def _pattern(folder: Path, path: Path) -> str:
    """Brackets in the name of the sheet's own folder are no part of a glob pattern."""
    is_pattern = WILDCARD.search(str(path)) and not (folder / path).exists()
    return str((Path(glob.escape(str(folder))) if is_pattern else folder) / path)


def _check_repeats(path: Path, movies: dict[int, Reading]) -> None:
    names: dict[str, int] = {}
    segmentations: dict[str, int] = {}
    for line, movie in movies.items():
        if (first := names.setdefault(movie.experiment_name, line)) != line:
            raise DataError(
                f"{path}: lines {first} and {line} are both named {movie.experiment_name!r}: "
                "give each its own in the column `name`"
            )
    repeats = [(segmentations.setdefault(movie.segmentation, line), line) for line, movie in movies.items()]
    if pair := next(((first, line) for first, line in repeats if first != line), None):
        logging.getLogger("sctrack.batch").warning("%s: lines %d and %d have the same segmentation", path, *pair)

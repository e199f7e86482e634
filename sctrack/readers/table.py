"""Delimited text, as programs and spreadsheets save it. Every table that sctrack reads comes through here."""

import csv
import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import polars as pl

from sctrack import limits
from sctrack.arrays import Array, texts
from sctrack.errors import DataError
from sctrack.readers.failures import reading
from sctrack.spreadsheet import as_text

SEPARATORS = ",;\t|"
LINES_TO_HEADER = 50
OTHER_NAMES = {
    "frame": "t frame_index timepoint",
    "x": "center_x centre_x centroid_x centroid_1 position_x",
    "y": "center_y centre_y centroid_y centroid_0 position_y",
    "z": "center_z centre_z centroid_z centroid_2 position_z",
    "class": "cell_type phase",
    "microns_per_pixel": "microns_per",  # `Microns per pixel`, once the unit is dropped
}
TEXT_COLUMNS = ("class",)
NO_NUMBER = ["", "na", "n/a", "#n/a", "nan", "null", "none"]
MAY_BE_THOUSANDS = r"^[-+]?[1-9]\d{0,2}([.,]\d{3})+$"


@dataclass(frozen=True)
class Table:
    path: Path
    separator: str
    cells: pl.DataFrame  # as text, with each row's `line` in the file
    others: dict[str, str]  # the headings, as written, of the columns not asked for, by their names in `whole`
    whole: pl.DataFrame  # every column, named by its place, and every row

    def __contains__(self, name: str) -> bool:
        return name in self.cells

    def text(self, name: str) -> Array:
        if name not in self:
            return texts(len(self.cells))
        distinct = self.cells[name].unique()
        plain = texts(len(distinct))
        plain[:] = [value[1:] if as_text(value[1:]) == value != "" else value for value in distinct]
        return plain[self.cells[name].cast(pl.Enum(distinct)).to_physical().to_numpy()]

    def numbers(self, name: str) -> Array:
        self._refuse(name, self.cells[name].str.to_lowercase().is_in(NO_NUMBER), "a number")
        return self.optional_numbers(name)

    def optional_numbers(self, name: str) -> Array:
        """NaN where a cell is empty."""
        cells, mark = self.cells[name], self._decimal_mark
        thousands = r"[,'\x{2019}\s]" if mark == "." else r"[.'\x{2019}\s]"
        grouped = cells.str.contains(rf"^[-+]?\d{{1,3}}({thousands}\d{{3}})+([{mark}]\d*)?$")
        plain = cells.str.replace_all(thousands, "").zip_with(grouped, cells)
        values = plain.str.replace(mark, ".", literal=True).cast(pl.Float64, strict=False)
        wrong = ~values.is_finite().fill_null(False) | plain.str.contains(thousands)
        self._refuse(name, wrong & ~cells.str.to_lowercase().is_in(NO_NUMBER), "a number")
        return values.to_numpy(writable=True)

    def whole_numbers(self, name: str) -> Array:
        values = pl.Series(self.numbers(name))
        self._refuse(name, (values % 1 != 0) | (values < 0) | (values > 2**53), "a whole number from 0")
        return values.cast(pl.Int64).to_numpy(writable=True)

    @cached_property
    def _decimal_mark(self) -> str:
        """One number that can be read in only one way settles it for the table; failing that, the separator does."""
        numeric = pl.concat(list(self.cells.drop("line", *TEXT_COLUMNS, strict=False)))
        marked = numeric.filter(numeric.str.contains(r"\d[.,]\d"))
        clear = marked.filter(~marked.str.contains(MAY_BE_THOUSANDS))
        if len(clear):
            return max(".,", key=clear[0].rfind)
        usual, other = ",." if self.separator == ";" else ".,"
        if len(doubtful := marked.filter(marked.str.contains(other, literal=True))):
            raise DataError(
                f"{self.path}: the {other!r} in {doubtful[0]!r} could mark decimals or thousands; "
                f"save the table with {usual!r} for decimals and nothing between thousands"
            )
        return usual

    def _refuse(self, name: str, wrong: pl.Series, wanted: str) -> None:
        if wrong.any():
            row = self.cells.filter(wrong).row(0, named=True)
            raise DataError(f"{self.path}, line {row['line']}: {name} must be {wanted}, not {row[name][:40]!r}")


def read_table(path: Path, required: Sequence[str], optional: Sequence[str] = ()) -> Table:
    limits.check_file(path, limits.LARGEST_TABLE)
    try:
        *top, rest = path.read_text("utf-8-sig").replace("\N{NO-BREAK SPACE}", " ").split("\n", LINES_TO_HEADER)
    except UnicodeDecodeError:
        raise DataError(f"{path}: this is not UTF-8 text; save it as 'CSV UTF-8'") from None
    lines = [*top, rest]
    with reading(path, "a table"):
        header, separator, headings, written = _header(path, lines[:LINES_TO_HEADER], required)
        # A row of numbers in place of the header, with a spare column, gives polars the width and shows long rows.
        body = "\n".join([separator.join(map(str, range(len(headings) + 1))), *lines[header + 1 :]])
        cells = pl.read_csv(body.encode(), separator=separator, infer_schema=False, truncate_ragged_lines=True)
    cells = cells.select(pl.all().fill_null("").str.strip_chars()).with_row_index("line", header + 2)
    if len(long := cells.filter(pl.col(str(len(headings))) != "")):
        raise DataError(f"{path}, line {long['line'][0]}: there are more values than headings")
    found = {name: places for name in (*required, *optional) if (places := _places(headings, name))}
    if twice := [name for name, places in found.items() if len(places) > 1]:
        raise DataError(f"{path}: there is more than one column for {twice[0]}")
    asked = cells.select("line", **{name: str(places[0]) for name, places in found.items()})
    others = {str(place): heading.strip() for place, heading in enumerate(written) if [place] not in found.values()}
    return Table(path, separator, asked.filter(pl.any_horizontal(pl.exclude("line") != "")), others, cells)


def _header(path: Path, lines: list[str], required: Sequence[str]) -> tuple[int, str, list[str], list[str]]:
    """The first line that names the required columns: its number, separator, and headings plain and as written."""
    missing = list(required)
    for number, line in enumerate(lines):
        for separator in SEPARATORS:
            written = next(csv.reader([line[:100_000]], delimiter=separator, skipinitialspace=True), [])
            headings = ["_".join(re.findall(r"[^\W_]+", re.sub(r"\b(px|pixels?)\b", "", h.lower()))) for h in written]
            missing = min(missing, [name for name in required if not _places(headings, name)], key=len)
            if not missing:
                return number, separator, headings, written
    raise DataError(f"{path}: the table needs the columns {', '.join(required)}, and has no {', '.join(missing)}")


def _places(headings: list[str], name: str) -> list[int]:
    exact = [place for place, heading in enumerate(headings) if heading == name]
    return exact or [place for place, heading in enumerate(headings) if heading in OTHER_NAMES.get(name, "").split()]

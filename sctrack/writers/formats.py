"""The list of output formats. It imports nothing heavy, as `--help` reads it."""

from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path

from sctrack.errors import DataError
from sctrack.writers.destination import Folder


@dataclass(frozen=True)
class Format:
    summary: str
    folder: Folder | None = None  # None for a single file
    suffixes: tuple[str, ...] = ()  # where the file's name chooses its encoding
    extra: str | None = None  # the optional library that it needs, and the extra that brings it

    def check(self, name: str, out: Path) -> None:
        if self.suffixes and out.suffix.lower() not in self.suffixes:
            raise DataError(f"{out}: the name of a {name} must end in one of {', '.join(self.suffixes)}")
        if self.extra and not find_spec(self.extra):
            raise DataError(f"the {name} format needs an extra: pip install 'sctrack[{self.extra}]'")


FORMATS = {
    "csv": Format("a row per detection"),
    "ctc": Format("a Cell Tracking Challenge folder", Folder("res_track.txt", r"mask\d+\.tif")),
}

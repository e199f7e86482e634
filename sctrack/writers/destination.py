"""Where an export goes. It appears whole or not at all, and takes the place only of what it may."""

import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from tempfile import TemporaryDirectory

from sctrack.errors import DataError

DRAFT = ".sctrack-draft-"
CLUTTER = (DRAFT, ".DS_Store", "._", "Thumbs.db", "desktop.ini")  # how the names of files that are nobody's work start


@dataclass(frozen=True)
class Folder:
    """How to know a folder that one format wrote."""

    index: str  # the file that it always has, and that readers open first
    others: str  # a regular expression for the paths of all its other files


@dataclass(frozen=True)
class Destination:
    out: Path
    folder: Folder | None = None  # None for a single file
    force: bool = False

    @cached_property
    def path(self) -> Path:
        return Path(os.path.realpath(self.out.expanduser()))

    def check(self) -> None:
        if self.path.exists():
            if self.folder:
                self._check_folder(self.folder)
            elif not self.path.is_file():
                raise DataError(f"{self.out}: this format is one file, and that is not a file: give a file's name")
            elif not self.force:
                raise DataError(f"{self.out} exists already: choose another name, or pass --force")
        home = self._nearest_existing()
        if not home.is_dir() or not os.access(home, os.W_OK):
            raise DataError(f"{self.out}: {home} is not a folder that can be written to")

    @contextmanager
    def draft(self) -> Iterator[Path]:
        """A path to write to, on the same disk. What is there at the end is renamed into place."""
        with TemporaryDirectory(prefix=DRAFT, dir=self._nearest_existing()) as scratch:
            draft = Path(scratch, "new", self.path.name)
            (draft if self.folder else draft.parent).mkdir(parents=True)
            yield draft
            self.check()  # something may have appeared in the meantime
            if self.folder and self.path.exists():
                self._refill(draft, Path(scratch, "old"), self.folder.index)
            else:
                self.path.parent.mkdir(parents=True, exist_ok=True)
                draft.replace(self.path)

    def _nearest_existing(self) -> Path:
        places = [self.path, *self.path.parents] if self.folder else self.path.parents
        return next(place for place in places if place.exists())

    def _contents(self) -> list[Path]:
        return [entry for entry in self.path.iterdir() if not entry.name.startswith(CLUTTER)]

    def _check_folder(self, folder: Folder) -> None:
        if not self.path.is_dir():
            raise DataError(f"{self.out}: this format is a folder, and that is a file: give a folder's name")
        if not (contents := self._contents()):
            return
        names = (
            entry.relative_to(self.path).as_posix()
            for top in contents
            for entry in [top, *top.rglob("*")]
            if not entry.name.startswith(CLUTTER)
        )
        foreign = (name for name in names if name != folder.index and not re.fullmatch(folder.others, name))
        if not (self.path / folder.index).is_file() or any(foreign):
            raise DataError(f"{self.out} holds files that are not an earlier export: choose a new or empty folder")
        if not self.force:
            raise DataError(f"{self.out} holds an earlier export: choose another folder, or pass --force")

    def _refill(self, draft: Path, old: Path, index: str) -> None:
        """The folder itself stays, as it may be a mount or a shell's own. It has no index while it is incomplete."""
        old.mkdir()
        for entry in sorted(self._contents(), key=lambda entry: entry.name != index):
            entry.rename(old / entry.name)
        for entry in sorted(draft.iterdir(), key=lambda entry: entry.name == index):
            entry.rename(self.path / entry.name)

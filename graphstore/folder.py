"""A store that needs no set-up: immutable Parquet files, made current by renaming one catalogue.

catalogue.json           the format version and each experiment's entry
parts/ID/FILE.parquet    the record
index/                   what Cypher is answered from, made when a query needs it: see embedded/
"""

from __future__ import annotations

import json
import os
import shutil
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from graphstore.entry import FORMAT_VERSION, Entry, check_version
from graphstore.store import PartGone, Rows, Store
from sctrack.errors import DataError

if TYPE_CHECKING:
    from graphstore.embedded.pool import Pool
    from graphstore.parts import Files
    from sctrack.experiment import Experiment

CATALOGUE, NEXT_CATALOGUE, LOCK = "catalogue.json", "catalogue.next", "writer.lock"


class FolderStore(Store):
    def __init__(self, location: str) -> None:
        super().__init__(location)
        self.root = Path(location).expanduser().absolute()

    def entries(self) -> dict[str, Entry]:
        try:
            catalogue = json.loads((self.root / CATALOGUE).read_bytes())
            check_version(catalogue["format"], self.location)
            return {fields["info"]["name"]: Entry.from_json(fields) for fields in catalogue["experiments"]}
        except FileNotFoundError:
            names = {path.name for path in self.root.glob("[!.]*")}
            if CATALOGUE in names:  # the first writer has just made it
                return self.entries()
            if names - {NEXT_CATALOGUE, LOCK}:
                raise DataError(
                    f"{self.location}: not a store: the folder has other files, and no {CATALOGUE}"
                ) from None
            return {}
        except NotADirectoryError:
            raise DataError(f"{self.location}: not a store: it is a file, not a folder") from None
        except (ValueError, KeyError, TypeError) as error:
            raise DataError(f"{self.location}: {CATALOGUE} is damaged: {error!r}") from error

    def close(self) -> None:
        super().close()
        if pool := vars(self).pop("_pool", None):
            pool.close()

    @cached_property
    def _pool(self) -> Pool:
        from graphstore.embedded.pool import Pool

        return Pool(self.root)

    def _query(
        self, cypher: str, parameters: dict[str, Any], timeout: float, experiments: Sequence[str] | None
    ) -> Rows:
        return self._pool.rows(cypher, parameters, timeout, experiments)

    def _read(self, part: str, file: str) -> bytes:
        try:
            return (self.root / "parts" / part / f"{file}.parquet").read_bytes()
        except FileNotFoundError:
            raise PartGone(f"{self.location}: parts/{part}/{file}.parquet is missing") from None

    def _commit(
        self, old: Entry | None, new: Entry | None, files: dict[str, Files], experiment: Experiment | None
    ) -> bool:
        from filelock import FileLock

        self.root.mkdir(parents=True, exist_ok=True)
        with FileLock(self.root / LOCK):
            entries = self.entries()
            if not (self.root / CATALOGUE).exists():
                self._publish({})  # so that parts are never found without a catalogue
            if (old and entries.pop(old.info.name, None) != old) or (new and new.info.name in entries):
                return False
            try:
                for part, contents in files.items():
                    self._write_part(part, contents)
                self._publish(entries | ({new.info.name: new} if new else {}))
            finally:
                self._sweep()
        return True

    def _write_part(self, part: str, files: Files) -> None:
        folder = self.root / "parts" / part
        folder.mkdir(parents=True)
        for name, content in files.items():
            _write_durably(folder / f"{name}.parquet", content)
        _sync_folder(folder)
        _sync_folder(folder.parent)

    def _publish(self, entries: dict[str, Entry]) -> None:
        catalogue = {"format": FORMAT_VERSION, "experiments": [entries[name].to_json() for name in sorted(entries)]}
        _write_durably(self.root / NEXT_CATALOGUE, json.dumps(catalogue).encode())
        (self.root / NEXT_CATALOGUE).replace(self.root / CATALOGUE)
        _sync_folder(self.root)

    def _sweep(self) -> None:
        """Delete the parts that were replaced, or that a killed writer left. Only the lock's holder writes parts."""
        current = {part for entry in self.entries().values() for part in entry.parts.values()}
        for folder in self.root.glob("parts/" + "[0-9a-f]" * 32):
            if folder.name not in current:
                shutil.rmtree(folder, ignore_errors=True)


def _write_durably(path: Path, content: bytes) -> None:
    with path.open("wb") as file:
        file.write(content)
        file.flush()
        os.fsync(file.fileno())


def _sync_folder(folder: Path) -> None:
    if os.name == "posix":  # Windows cannot open a folder
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)

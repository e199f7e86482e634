"""One module per output format, each with `write(experiment, path)`. A module is imported only when it is used."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING

from sctrack.errors import DataError
from sctrack.writers.destination import Destination
from sctrack.writers.formats import FORMATS

if TYPE_CHECKING:
    from sctrack.experiment import Experiment


class Export:
    """An export that is yet to be written. Making one refuses all that can be refused without the experiment."""

    def __init__(self, format: str, out: str | Path, *, force: bool = False) -> None:
        if format not in FORMATS:
            raise DataError(f"there is no format {format!r}: choose from {', '.join(FORMATS)}")
        FORMATS[format].check(format, Path(out))
        self.format = format
        self.destination = Destination(Path(out), FORMATS[format].folder, force)
        self.destination.check()

    @contextmanager
    def staged(self, experiment: Experiment) -> Iterator[None]:
        """Write out of sight, and put the result in place if the body of the `with` succeeds."""
        with self.destination.draft() as path:
            import_module(f"{__name__}.{self.format}").write(experiment, path)
            yield

    def write(self, experiment: Experiment) -> None:
        with self.staged(experiment):
            pass


def write(experiment: Experiment, format: str, out: str | Path, *, force: bool = False) -> None:
    Export(format, out, force=force).write(experiment)

"""One module per output format, each with `write(experiment, path)`. A module is imported only when it is used."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Any

from sctrack.errors import DataError
from sctrack.writers.destination import Destination
from sctrack.writers.formats import FORMATS

if TYPE_CHECKING:
    from sctrack.experiment import Experiment
    from sctrack.graph import TrackGraph


class Export:
    """An export that is yet to be written. Making one refuses all that can be refused without the experiment."""

    def __init__(self, format: str, out: str | Path, *, force: bool = False, **options: Any) -> None:
        if format not in FORMATS:
            raise DataError(f"there is no format {format!r}: choose from {', '.join(FORMATS)}")
        FORMATS[format].check(format, Path(out))
        self.format, self.options = format, options
        self.destination = Destination(Path(out), FORMATS[format].folder, force)
        self.destination.check()

    @contextmanager
    def staged(self, experiment: Experiment) -> Iterator[None]:
        """Write out of sight, and put the result in place if the body of the `with` succeeds."""
        with self.destination.draft() as path:
            try:
                import_module(f"{__name__}.{self.format}").write(experiment, path, **self.options)
            except OSError as error:
                raise DataError(f"{self.destination.out}: {error.strerror or error}") from error
            yield

    def write(self, experiment: Experiment) -> None:
        with self.staged(experiment):
            pass


def write(
    experiment: Experiment | TrackGraph, format: str, out: str | Path, *, force: bool = False, **options: Any
) -> None:
    Export(format, out, force=force, **options).write(as_experiment(experiment))


def as_experiment(tracked: Experiment | TrackGraph) -> Experiment:
    """So that what `sctrack.track` returns can be exported as it is."""
    from sctrack.experiment import Experiment
    from sctrack.info import Info

    if isinstance(tracked, Experiment):
        return tracked
    movie = tracked.movie
    info = Info("experiment", minutes_per_frame=movie.minutes_per_frame, microns_per_pixel=movie.microns_per_pixel)
    return Experiment(info, movie, result=tracked)

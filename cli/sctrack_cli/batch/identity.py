"""Tells whether a stored experiment is a sheet's movie: at a glance if its files are untouched, else by content."""

import glob
import hashlib
from dataclasses import replace
from pathlib import Path

from graphstore.parts import encode
from sctrack.experiment import Experiment
from sctrack.readers.formats import CTC_LISTS
from sctrack_cli.steps import Reading

STAMP = "files"  # its key in `Movie.source`


def stamp_of(reading: Reading) -> str:
    """Changes when a file is written, moved, added or removed."""
    files = [
        _files(Path(source)) if source else [] for source in (reading.segmentation, reading.image, reading.classes)
    ]
    return hashlib.sha256(ascii((files, reading.ring)).encode()).hexdigest()


def _files(source: Path) -> list[tuple[str, int, int, int]]:
    if source.name in CTC_LISTS:  # its masks lie beside it
        source = source.parent
    matches = [source] if source.exists() else [Path(match) for match in glob.glob(str(source))]  # noqa: PTH207
    files = sorted(path for match in matches for path in [match, *match.rglob("*")] if path.is_file())
    return [(str(path), (facts := path.stat()).st_size, facts.st_mtime_ns, facts.st_ctime_ns) for path in files]


def stamped(experiment: Experiment, stamp: str) -> Experiment:
    """Untracked, as a result belongs to the very movie that it was made from."""
    movie = experiment.movie
    return Experiment(experiment.info, replace(movie, source=movie.source | {STAMP: {"stamp": stamp}}))


def has_stamp(experiment: Experiment, stamp: str) -> bool:
    return experiment.movie.source.get(STAMP) == {"stamp": stamp}


def is_same_input(one: Experiment, other: Experiment) -> bool:
    return encode(stamped(one, ""), "input") == encode(stamped(other, ""), "input")

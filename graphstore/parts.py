"""An experiment's parts as Parquet files, which are the record in both stores."""

import io
import json
import zlib
from collections.abc import Callable, Iterator, Sequence
from dataclasses import fields
from functools import partial
from typing import Any

import numpy as np
import polars as pl
import shapely

from graphstore.entry import Entry, json_text
from sctrack.arrays import Array, offsets
from sctrack.detections import Detections
from sctrack.errors import DataError
from sctrack.experiment import Experiment
from sctrack.graph import TrackGraph
from sctrack.movie import Movie
from sctrack.outlines import Outlines

type Files = dict[str, bytes]
type Read = Callable[[str, str], bytes]  # from a part's id and a file's name

MEASURED = "measured:"  # keeps the names of measurements apart from our own columns
PREVIEWS_PER_FILE = 8
CHECKSUM = "sctrack-crc32:"  # and eight digits, in each file's footer: Parquet alone reads a changed byte as data


def encode(experiment: Experiment, part: str) -> Files:
    """The files of one part; none if the experiment lacks it."""
    match part:
        case "input":
            return _encode_input(experiment.movie)
        case "previews":
            return dict(_encode_previews(experiment.movie.previews))
        case "result" if experiment.result is not None:
            return _encode_result(experiment.result)
        case "corrections" if experiment.corrections:
            return {"log": _parquet({"correction": [json_text(entry) for entry in experiment.corrections]})}
    return {}


def decode(entry: Entry, read: Read, known: dict[str, Any]) -> Experiment:
    """`known` holds parts already in memory, by id; they are not read again."""
    parts, read = entry.parts, partial(_read_intact, entry.info.name, read)
    movie = known.get(parts["input"]) or _decode_input(parts, read)
    result, corrections = None, ()
    if "result" in parts:
        result = known[parts["result"]] if parts["result"] in known else _decode_result(parts["result"], read, movie)
    if "corrections" in parts:
        corrections = tuple(map(json.loads, _table(read(parts["corrections"], "log"))["correction"]))
    return Experiment(entry.info, movie, corrections, result)


def _encode_input(movie: Movie) -> Files:
    facts = {f.name: getattr(movie, f.name) for f in fields(movie)}
    for column in ("detections", "imported_parent", "previews"):
        del facts[column]
    imported = {} if movie.imported_parent is None else {"imported_parent": movie.imported_parent}
    return _encode_detections(movie.detections, imported) | {"facts": _parquet({"json": [json_text(facts)]})}


def _decode_input(parts: dict[str, str], read: Read) -> Movie:
    facts = json.loads(_table(read(parts["input"], "facts")).item())
    detections, table = _decode_detections(parts["input"], read)
    imported = _array(table["imported_parent"]) if "imported_parent" in table else None
    channels = tuple(facts.pop("channels"))
    previews = StoredPreviews(parts["previews"], read, facts["frames"] * len(channels)) if "previews" in parts else ()
    return Movie(detections, imported_parent=imported, channels=channels, previews=previews, **facts)


def _encode_result(graph: TrackGraph) -> Files:
    derived = np.arange(len(graph.movie.detections), len(graph))
    sources = pl.Series([graph.sources[i] for i in derived.tolist()], dtype=pl.List(pl.Int64))
    links = {name: getattr(graph, name) for name in ("parent", "rule", "confidence", "rejected", "classes")}
    facts = {"settings": graph.settings, "fates": list(graph.fates.items())}
    files = _encode_detections(graph.detections.take(derived), {"origin": graph.origin[derived], "sources": sources})
    return files | {"links": _parquet(links), "facts": _parquet({"json": [json_text(facts)]})}


def _decode_result(part: str, read: Read, movie: Movie) -> TrackGraph:
    facts = json.loads(_table(read(part, "facts")).item())
    graph = TrackGraph(movie, facts["settings"])
    graph.fates = dict(facts["fates"])
    derived, table = _decode_detections(part, read)
    graph.derive(derived, _array(table["origin"]), table["sources"].to_list())
    for column in _table(read(part, "links")):
        setattr(graph, column.name, _array(column))
    return graph


def _encode_detections(detections: Detections, more: dict[str, Any]) -> Files:
    outlines = detections.outlines
    columns: dict[str, Any] = {name: getattr(detections, name) for name in ("frame", "label", "area", "raw_class")}
    columns |= dict(zip("xy", detections.position.T, strict=True)) | {"runs": outlines.counts} | more
    columns |= {MEASURED + name: column for name, column in detections.measurements.items()}
    if outlines.drawn is not None:
        columns["drawn"] = pl.Series(shapely.to_wkb(outlines.drawn).tolist(), dtype=pl.Binary)
    runs = dict(zip(("y", "first", "stop"), outlines.runs.T, strict=True))
    return {"detections": _parquet(columns), "runs": _parquet(runs)}


def _decode_detections(part: str, read: Read) -> tuple[Detections, pl.DataFrame]:
    table = _table(read(part, "detections"))
    drawn = shapely.from_wkb(np.array(table["drawn"].to_list(), object)) if "drawn" in table else None
    runs = _table(read(part, "runs")).to_numpy(order="c")
    detections = Detections(
        **{name: _array(table[name]) for name in ("frame", "label", "area", "raw_class")},
        position=table.select("x", "y").to_numpy(order="c"),
        outlines=Outlines(offsets(table["runs"].to_numpy()), runs, drawn),
        measurements={c.name.removeprefix(MEASURED): _array(c) for c in table if c.name.startswith(MEASURED)},
    )
    return detections, table


def _encode_previews(previews: Sequence[bytes]) -> Iterator[tuple[str, bytes]]:
    for first in range(0, len(previews), PREVIEWS_PER_FILE):
        pictures = [previews[i] for i in range(first, min(first + PREVIEWS_PER_FILE, len(previews)))]
        yield str(first // PREVIEWS_PER_FILE), _parquet({"jpeg": pl.Series(pictures, dtype=pl.Binary)})


class StoredPreviews(Sequence[bytes]):
    """Previews that stay in the store until they are looked at."""

    def __init__(self, part: str, read: Read, count: int) -> None:
        self._part, self._read, self._count = part, read, count
        self._last: tuple[int, list[bytes]] = (-1, [])

    def __len__(self) -> int:
        return self._count

    def __getitem__(self, index: Any) -> Any:
        file, row = divmod(range(self._count)[index], PREVIEWS_PER_FILE)
        last = self._last
        if last[0] != file:
            last = self._last = (file, _table(self._read(self._part, str(file)))["jpeg"].to_list())
        return last[1][row]


def _parquet(columns: dict[str, Any]) -> bytes:
    def series(column: Any) -> Any:
        is_text = isinstance(column, np.ndarray) and column.dtype == object
        return pl.Series(column.tolist(), dtype=pl.String) if is_text else column

    buffer = io.BytesIO()
    table = pl.DataFrame({name: series(c) for name, c in columns.items()})
    table.write_parquet(buffer, compression_level=1, metadata={"checksum": CHECKSUM + "0" * 8})
    place, digits = _checksum(buffer.getvalue())
    buffer.getbuffer()[place] = digits
    return buffer.getvalue()


def _checksum(file: bytes) -> tuple[slice, bytes]:
    """Where the checksum stands, and what the rest of the file says that it should be."""
    start, view = file.rfind(CHECKSUM.encode()) + len(CHECKSUM), memoryview(file)
    return slice(start, start + 8), b"%08x" % zlib.crc32(view[start + 8 :], zlib.crc32(view[:start]))


def _read_intact(name: str, read: Read, part: str, file: str) -> bytes:
    content = read(part, file)
    place, digits = _checksum(content)
    if content[place] != digits:
        raise DataError(f"{name!r} is damaged in the store: parts/{part}/{file}.parquet fails its checksum")
    return content


def _table(file: bytes) -> pl.DataFrame:
    return pl.read_parquet(file)


def _array(column: pl.Series) -> Array:
    if column.dtype != pl.String:
        return column.to_numpy(writable=True)
    names = column.unique()  # one Python string for each distinct text, not one for each row
    return np.array(names.to_list(), object)[column.cast(pl.Enum(names)).to_physical().to_numpy()]

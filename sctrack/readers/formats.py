"""Tells the formats that list their cells or tracks from those that are only masks. Each is imported when met."""

from pathlib import Path

from sctrack.movie import Movie

CTC_LISTS = ("res_track.txt", "man_track.txt", "TRA/man_track.txt")
TABLES = (".csv", ".tsv", ".txt")


def read_tracked_masks(path: Path) -> Movie | None:
    lists = [path] if path.name in CTC_LISTS else [path / name for name in CTC_LISTS]
    if listing := next(filter(Path.is_file, lists), None):
        from sctrack.readers.ctc import read_ctc

        return read_ctc(listing)
    return None


def read_listed(path: Path) -> Movie | None:
    """These formats need not state the size of the image."""
    suffix = path.suffix.lower() if path.is_file() else ""
    if suffix == ".json":
        from sctrack.readers.via import read_via

        return read_via(path)
    if suffix in TABLES:
        from sctrack.readers.centroids import read_centroids

        return read_centroids(path)
    if suffix == ".xml":
        from sctrack.readers.trackmate import read_trackmate

        return read_trackmate(path)
    if graph := next(filter(_is_geff, [path, *sorted(path.glob("*.geff"))]), None):
        from sctrack.readers.geff import read_geff

        return read_geff(graph)
    return None


def _is_geff(path: Path) -> bool:
    return (path / "nodes" / "ids").is_dir() and (path / "edges").is_dir()

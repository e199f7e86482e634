"""Turns what goes wrong inside a format's library into a message that names the file."""

from collections.abc import Iterator
from contextlib import contextmanager

from sctrack.errors import DataError, missing_extra


@contextmanager
def reading(name: object, kind: str) -> Iterator[None]:
    """Decoders raise errors of every type on a damaged file, so every type is caught."""
    try:
        yield
    except (DataError, MemoryError, FileNotFoundError, PermissionError):
        raise
    except Exception as error:
        cause = f"{error} is missing" if isinstance(error, KeyError) else " ".join(str(error).split())[:200]
        raise DataError(f"{name}: cannot be read as {kind}; it may be damaged or cut short ({cause})") from error


@contextmanager
def needing(extra: str, name: object) -> Iterator[None]:
    try:
        yield
    except ImportError as error:
        raise missing_extra(f"{name}: reading this", extra) from error

"""Results go to standard output; progress and messages go to standard error."""

import csv
import json
import logging
import sys
from collections.abc import Iterable, Sequence
from typing import Any

from sctrack import progress
from sctrack.spreadsheet import as_text


def say(message: str) -> None:
    print(message, file=sys.stderr)


def one_line(error: BaseException) -> str:
    if isinstance(error, OSError) and error.strerror:
        return f"{error.filename}: {error.strerror}" if error.filename else error.strerror
    if isinstance(error, MemoryError):
        return "there is not enough memory for this input"
    return " ".join(str(error).splitlines())


def listen() -> None:
    """Show the library's messages, and on a terminal its progress."""
    for package in ("sctrack", "graphstore"):
        logging.getLogger(package).addHandler(logging.StreamHandler())
    logging.getLogger().addHandler(logging.NullHandler())  # other libraries' complaints are not for users
    if sys.stderr.isatty():
        progress.display.set(_bar)


def _bar(items: Iterable[Any], what: str, total: int | None) -> Iterable[Any]:
    from tqdm import tqdm

    return tqdm(items, desc=what, total=total, leave=False, delay=0.3)


def summarise(name: str, counts: dict[str, int]) -> None:
    words = {"detections": "cells detected", "filled": "gaps filled", "repaired": "outlines repaired"}
    shown = {key: count for key, count in counts.items() if count or key not in ("repaired", "corrections")}
    say(f"{name}: " + ", ".join(f"{count:,} {words.get(key, key)}" for key, count in shown.items()))


def print_rows(columns: Sequence[str], rows: Iterable[Sequence[Any]], format: str) -> None:
    if format == "json":
        print(json.dumps([dict(zip(columns, row, strict=True)) for row in rows], ensure_ascii=False, default=str))
    elif format == "csv":
        lines = ([as_text(v) if isinstance(v, str) else _plain(v) for v in row] for row in [columns, *rows])
        csv.writer(sys.stdout, lineterminator="\n").writerows(lines)
    else:
        cells = [[_short(value) for value in row] for row in [columns, *rows]]
        widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
        for line in cells:
            print("  ".join(cell.ljust(width) for cell, width in zip(line, widths, strict=True)).rstrip())


def _plain(value: Any) -> str:
    if isinstance(value, bool | list | dict):
        return json.dumps(value, ensure_ascii=False, default=str)
    return "" if value is None else str(value)


def _short(value: Any) -> str:
    text = f"{value:.6g}" if isinstance(value, float) else _plain(value)
    return text if text.isprintable() else repr(text)

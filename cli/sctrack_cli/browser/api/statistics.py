"""The statistics of `sctrack stats`, as panels to plot and as CSV."""

import logging
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from logging.handlers import BufferingHandler
from pathlib import Path
from tempfile import TemporaryDirectory

from fastapi import APIRouter, Response
from pydantic import BaseModel

from graphstore.statistics import STATISTICS, compute, find, panels
from sctrack.writers.rows import write_csv
from sctrack_cli.browser.api.reply import reply
from sctrack_cli.browser.library import TheLibrary

ROWS_SHOWN = 200

router = APIRouter()


class Question(BaseModel):
    statistic: str
    experiments: list[str]
    by: str | None = None
    parameters: dict[str, str] = {}


@router.get("/statistics")
def catalogue() -> Response:
    return reply(
        [
            {key: getattr(s, key) for key in ("name", "title", "description", "cypher", "compares")}
            | {"parameters": [{"key": k, "help": p.description, "default": p.default} for k, p in s.parameters.items()]}
            for s in STATISTICS.values()
        ]
    )


@router.post("/statistic")
def statistic(library: TheLibrary, question: Question) -> Response:
    arguments = find(question.statistic).arguments(question.parameters)
    with _notices() as notices:
        table = compute(library.store, question.statistic, question.experiments, question.by, **arguments)
    with TemporaryDirectory() as folder:
        write_csv(table, path := Path(folder, "table.csv"))
        csv = path.read_text("utf-8")
    return reply(
        {
            "panels": panels(question.statistic, table, **arguments),
            "table": {"columns": table.columns, "rows": table.head(ROWS_SHOWN).rows(), "total": len(table)},
            "csv": csv,
            "notices": notices,
        }
    )


@contextmanager
def _notices() -> Iterator[list[str]]:
    """What this thread logs meanwhile, such as which experiments were left out."""
    logger, handler, thread = logging.getLogger("graphstore.statistics"), BufferingHandler(10**6), threading.get_ident()
    notices: list[str] = []
    logger.addHandler(handler)
    try:
        yield notices
    finally:
        logger.removeHandler(handler)
    notices += [record.getMessage() for record in handler.buffer if record.thread == thread]

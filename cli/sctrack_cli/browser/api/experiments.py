"""The list of experiments, which pages ask for again and again to notice changes."""

from dataclasses import asdict
from typing import Any

from fastapi import APIRouter, Response

from graphstore import Entry
from sctrack_cli.browser.api.reply import reply
from sctrack_cli.browser.library import TheLibrary

router = APIRouter()


@router.get("/experiments")
def experiments(library: TheLibrary) -> Response:
    entries = library.store.entries()
    return reply({"store": library.store.location, "experiments": [facts(entries[name]) for name in sorted(entries)]})


def facts(entry: Entry) -> dict[str, Any]:
    shown = {key: getattr(entry, key) for key in ("frames", "width", "height", "method", "counts", "revision")}
    return asdict(entry.info) | shown | {"input": entry.parts["input"]}

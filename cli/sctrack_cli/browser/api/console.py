"""The Cypher console. The store itself refuses to write, read files or reach the network, and stops slow queries."""

from fastapi import APIRouter, Response
from pydantic import BaseModel

from graphstore.schema import NODES, RELATIONSHIPS
from sctrack_cli.browser.api.reply import reply
from sctrack_cli.browser.library import TheLibrary

ROWS_SHOWN = 1000

router = APIRouter()


class Query(BaseModel):
    cypher: str
    experiment: str | None = None


@router.post("/query")
def query(library: TheLibrary, query: Query) -> Response:
    columns, rows = library.store.rows(query.cypher, {"experiment": query.experiment}, timeout=library.query_timeout)
    return reply({"columns": columns, "rows": rows[:ROWS_SHOWN], "total": len(rows)})


@router.get("/schema")
def schema() -> Response:
    return reply({"nodes": NODES, "relationships": RELATIONSHIPS})

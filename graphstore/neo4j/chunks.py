"""The files of parts, as nodes of bounded size. No command reads them until an entry names their part."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import batched
from typing import TYPE_CHECKING, Any

from neo4j import Transaction

from graphstore.neo4j import catalogue
from graphstore.neo4j.connection import Connection
from graphstore.neo4j.layout import CHUNK, INTERNAL, Overtaken
from graphstore.store import PartGone

if TYPE_CHECKING:
    from graphstore.parts import Files

CHUNK_BYTES = 1 << 19
CHUNKS_AT_ONCE = 32

_WRITE = f"UNWIND $chunks AS chunk MERGE (c:{CHUNK} {{id: chunk.id}}) ON CREATE SET c:{INTERNAL}, c += chunk"
_READ = f"UNWIND $ids AS id MATCH (c:{CHUNK} {{id: id}}) RETURN c.id, c.size, c.bytes"


def upload(connection: Connection, files: dict[str, Files]) -> None:
    for chunks in batched(_chunks(files), CHUNKS_AT_ONCE):
        connection.run(_WRITE, chunks=chunks)


def check_uploaded(transaction: Transaction, files: dict[str, Files]) -> None:
    """Under the catalogue's lock, which `sweep` takes too, what is there now will stay."""
    expected = sum(len(_starts(len(content))) for contents in files.values() for content in contents.values())
    count = f"MATCH (c:{CHUNK}) WHERE c.part IN $parts RETURN count(c)"
    if transaction.run(count, parts=list(files)).value() != [expected]:
        raise Overtaken  # another client took the upload for a leftover


def download(connection: Connection, part: str, file: str) -> bytes:
    def fetch(starts: tuple[int, ...]) -> list[list[Any]]:
        ids = [_id(part, file, start) for start in starts]
        found = {id: rest for id, *rest in connection.run(_READ, ids=ids) if None not in rest}
        if len(found) < len(ids):
            raise PartGone(f"{connection.uri}: the file {part}/{file} is missing, or some of it")
        return [found[id] for id in ids]

    [[size, first]] = fetch((0,))
    rest = batched(range(len(first), size, len(first)), CHUNKS_AT_ONCE) if first else ()
    return b"".join([first, *(piece for starts in rest for _, piece in fetch(starts))])


def sweep(connection: Connection) -> None:
    """Delete the parts that were replaced, or that a killed writer left."""

    def delete_some(transaction: Transaction) -> bool:
        named = {part for entry in catalogue.lock(transaction, connection).values() for part in entry.parts.values()}
        delete = f"MATCH (c:{CHUNK}) WHERE c.part IN $parts WITH c LIMIT $most DETACH DELETE c RETURN count(c)"
        return transaction.run(delete, parts=list(idle - named), most=CHUNKS_AT_ONCE).value() == [CHUNKS_AT_ONCE]

    stored = {part for (part,) in connection.run(f"MATCH (c:{CHUNK}) WHERE c.part IS NOT NULL RETURN DISTINCT c.part")}
    idle = stored - connection.claimed()
    while connection.transact(delete_some):
        pass


def _chunks(files: dict[str, Files]) -> Iterator[dict[str, Any]]:
    for part, contents in files.items():
        for file, content in contents.items():
            for start in _starts(len(content)):
                piece = content[start : start + CHUNK_BYTES]
                yield {"id": _id(part, file, start), "part": part, "size": len(content), "bytes": piece}


def _starts(size: int) -> range:
    return range(0, size, CHUNK_BYTES)


def _id(part: str, file: str, start: int) -> str:
    return f"{part}/{file}/{start}"

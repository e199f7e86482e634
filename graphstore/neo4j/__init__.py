"""A store on a Neo4j server.

The record is the same Parquet files as in a folder. The nodes that people query are a mirror of that record.

store.py       a change: upload the parts, switch the entry, bring the mirror up to date
connection.py  the driver, transactions, and failures as one line
layout.py      the internal labels, constraints and indexes
chunks.py      the parts' files, in pieces of bounded size
catalogue.py   the entries, and the one small transaction that switches one
nodes.py       the nodes and relationships that an experiment should have
mirror.py      the batches that make the server's nodes equal to those
writing.py     one such batch
progress.py    who runs those batches, so that any client can finish what another left
query.py       users' Cypher
"""

from graphstore.neo4j.store import Neo4jStore

__all__ = ["Neo4jStore"]

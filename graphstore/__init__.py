"""Keeps experiments in a folder or on a Neo4j server, and answers Cypher about them."""

from graphstore.store import Entry, Store, open_store

__all__ = ["Entry", "Store", "open_store"]

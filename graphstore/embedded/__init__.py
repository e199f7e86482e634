"""Cypher for a folder store.

pool.py      hands each query to a process that can be killed
worker.py    that process
scope.py     which experiments a query can see, so that no others need be indexed
reach.py     how much of each it can see
index.py     the disposable files that follow the store
dialect.py   rewrites a query where the engine differs from Neo4j
refusals.py  refuses it where that cannot be done
source.py    the little parsing that those need
engine.py    the only module that knows the engine's interface
"""

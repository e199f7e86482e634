"""Cypher for a folder store.

pool.py      hands each query to a process that can be killed
worker.py    that process
reach.py     whether a query needs the detections, which are nearly all of the graph
index.py     the disposable files that follow the store
dialect.py   rewrites a query where the engine differs from Neo4j
refusals.py  refuses it where that cannot be done
source.py    the little parsing that those two need
engine.py    the only module that knows the engine's interface
"""

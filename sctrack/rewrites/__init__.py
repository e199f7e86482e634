"""Rewrites refine the graph. In each module, `find(graph)` only queries, and `apply(graph, matches)` changes."""

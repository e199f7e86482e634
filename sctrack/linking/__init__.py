"""Linkers, which emit the first edges into a graph."""

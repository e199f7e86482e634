"""Lineage statistics: a Cypher query for each experiment, then units, then means over replicates.

catalogue.py    every statistic: its query, its columns and its plot
computing.py    `compute`, which gives a statistic as a data frame
panels.py       `panels`, which turns that frame into what any plotting library can draw
"""

from graphstore.statistics.catalogue import STATISTICS, find
from graphstore.statistics.computing import compute
from graphstore.statistics.panels import panels

__all__ = ["STATISTICS", "compute", "find", "panels"]

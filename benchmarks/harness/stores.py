"""Runs a benchmark on an empty store of each kind, or of those named on the command line."""

import os
import sys
import tempfile
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[2]))
from tests.neo4j_server import running_neo4j


def on_each_store(measure):
    kinds = sys.argv[1:] or ["folder", "neo4j"]
    if "folder" in kinds:
        with tempfile.TemporaryDirectory() as folder:
            print("A folder")
            measure(folder)
    if "neo4j" in kinds:
        with running_neo4j() as server:
            os.environ.update(server.environment)
            print(f"Neo4j {server.version}")
            measure(server.uri)

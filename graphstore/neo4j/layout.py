"""What sctrack keeps on a server beside the graph of schema.py."""

from graphstore.neo4j.connection import Connection

INTERNAL = "_Sctrack"  # every internal node has this label and one of the next four, and no relationship
STORE = "_SctrackStore"  # the format version; its lock puts switches in order
ENTRY = "_SctrackEntry"  # an experiment's entry
CHUNK = "_SctrackChunk"  # a piece of a file
PROGRESS = "_SctrackProgress"  # how far an experiment's nodes have followed its entry

# On each of our Experiment, Track, Phase and Detection nodes: [owner, key, digest]. Nodes without it are not ours.
MARK = "_sctrack_mark"
OURS = f"n.{MARK}[0] = $owner"

UNIQUE = {STORE: "n.id", ENTRY: "n.name", CHUNK: "n.id", PROGRESS: "n.owner"}
# No constraint is put on the schema's labels, as it would also bind nodes that others made.
INDEXES = [
    (CHUNK, "part"),
    ("Experiment", "name"),
    ("Track", "experiment"),
    ("Track", "experiment", "track"),
    ("Phase", "experiment"),
    ("Detection", "experiment"),
]


class Overtaken(Exception):
    """Another client has changed what a step relied on, so the step must be prepared again."""


def owner_number(owner: str) -> int:
    return int(owner[:15], 16)


def set_up(connection: Connection) -> None:
    for label, key in UNIQUE.items():
        name = label.replace(INTERNAL, "sctrack_").lower()
        connection.run(f"CREATE CONSTRAINT {name} IF NOT EXISTS FOR (n:{label}) REQUIRE {key} IS UNIQUE")
    for label, *keys in INDEXES:
        name = "_".join(["sctrack", label.removeprefix(INTERNAL).lower(), *keys])
        columns = ", ".join(f"n.{key}" for key in keys)
        connection.run(f"CREATE INDEX {name} IF NOT EXISTS FOR (n:{label}) ON ({columns})")

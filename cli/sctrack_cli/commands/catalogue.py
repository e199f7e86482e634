"""Commands about whole experiments."""

from graphstore import open_store
from sctrack_cli import options, terminal


def list_experiments(store: options.StoreLocation = None, format: options.RowFormat = "table") -> None:
    """List the experiments in a store."""
    with open_store(store) as opened:
        entries = opened.entries()
    counted = ["detections", "tracks", "divisions"]
    rows = [
        [name, e.info.condition, e.frames, *map(e.counts.get, counted), e.method, e.info.tags or None]
        for name, e in sorted(entries.items())
    ]
    terminal.print_rows(["name", "condition", "frames", *counted, "method", "tags"], rows, format)


def remove(name: options.Name, store: options.StoreLocation = None) -> None:
    """Delete an experiment, with its corrections."""
    with open_store(store) as opened:
        opened.remove(name)
    terminal.say(f"{name}: removed")

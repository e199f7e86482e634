"""The lineage browser."""

from typing import Annotated

import typer

from graphstore import open_store
from sctrack_cli import options
from sctrack_cli.commands.query import Timeout

Port = Annotated[
    int | None, typer.Option(min=0, max=65535, metavar="PORT", help="[default: 8765, or a free one if that is taken]")
]
Host = Annotated[
    str, typer.Option(metavar="ADDRESS", help="Where to listen. Any but loopback needs the printed token.")
]
NoOpen = Annotated[bool, typer.Option("--no-open", help="Only print the address.")]


def browse(
    port: Port = None,
    host: Host = "127.0.0.1",
    no_open: NoOpen = False,
    timeout: Timeout = 30,
    store: options.StoreLocation = None,
) -> None:
    """Look at lineages, correct them and compare conditions, in a web browser."""
    import webbrowser

    from sctrack_cli.browser.server import Server

    with open_store(store) as opened:
        opened.entries()  # a bad store is said here, and not on the page
        server = Server(opened, host, port, timeout)
        print(server.url, flush=True)
        server.run(when_ready=None if no_open else webbrowser.open)

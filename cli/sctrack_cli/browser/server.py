"""Listens, and serves the API and the page."""

import errno
import ipaddress
import mimetypes
import secrets
import socket
import threading
from collections.abc import Callable
from contextlib import suppress
from importlib.metadata import distribution
from pathlib import Path

import uvicorn
from fastapi import FastAPI, Request
from fastapi.responses import FileResponse, JSONResponse
from fastapi.staticfiles import StaticFiles

from graphstore import Store
from sctrack.errors import DataError
from sctrack_cli import terminal
from sctrack_cli.browser.api import console, corrections, experiments, lineages, movie, review, statistics
from sctrack_cli.browser.guard import Guard
from sctrack_cli.browser.library import Library

DEFAULT_PORT = 8765
STATIC = Path(__file__).parent / "static"


class Server:
    def __init__(self, store: Store, host: str, port: int | None, query_timeout: float) -> None:
        self._socket = _listen(host, port)
        bound, port = self._socket.getsockname()[:2]
        address = ipaddress.ip_address(bound)
        token = None if address.is_loopback else secrets.token_urlsafe(24)
        name = "localhost" if address.is_unspecified else f"[{address}]" if address.version == 6 else str(address)
        self.url = f"http://{name}:{port}/" + (f"?token={token}" if token else "")
        self._library = Library(store, query_timeout)
        app = Guard(_application(self._library), token)
        config = uvicorn.Config(app, log_level="error", ws="none", proxy_headers=False, timeout_graceful_shutdown=1)
        self._server = uvicorn.Server(config)

    def run(self, when_ready: Callable[[str], object] | None = None) -> None:
        terminal.say("The browser is running. Press Ctrl-C to stop it.")
        if when_ready:  # the socket is listening already, so an early request only waits
            threading.Thread(target=when_ready, args=[self.url], daemon=True).start()
        with suppress(KeyboardInterrupt), self._library.reading_ahead():
            self._server.run([self._socket])

    def stop(self) -> None:
        self._server.should_exit = True


def _listen(host: str, port: int | None) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        listener = socket.create_server((host, DEFAULT_PORT if port is None else port), family=family)
    except OSError as error:
        if error.errno != errno.EADDRINUSE:
            raise DataError(f"cannot listen on {host!r}: {error.strerror}") from error
        if port is not None:
            raise DataError(f"port {port} is in use: choose another with --port") from error
        return _listen(host, 0)
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)  # else each small reply waits 40 ms for an ACK
    return listener


def _application(library: Library) -> FastAPI:
    app = FastAPI(openapi_url=None)  # its documentation pages would load scripts from the internet
    app.state.library = library
    for module in (experiments, lineages, movie, review, corrections, statistics, console):
        app.include_router(module.router, prefix="/api")

    @app.exception_handler(DataError)
    @app.exception_handler(OSError)
    def refuse(_: Request, error: Exception) -> JSONResponse:
        return JSONResponse({"error": terminal.one_line(error)}, 400)

    @app.get("/plotly.min.js")
    def plotly() -> FileResponse:
        return FileResponse(str(distribution("plotly").locate_file("plotly/package_data/plotly.min.js")))

    mimetypes.add_type("text/javascript", ".js")  # Windows' registry may say text/plain, which stops modules loading
    app.mount("/", StaticFiles(directory=STATIC, html=True))
    return app

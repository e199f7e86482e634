"""A real headless Chromium, and the browser's server for it to visit."""

import shutil
import threading
from contextlib import contextmanager

from sctrack_cli.browser.server import Server

from graphstore import open_store

LAPTOP = {"width": 1366, "height": 768}
QUIET = ["--disable-background-networking", "--disable-component-update", "--no-proxy-server"]


def installed():
    return shutil.which("chromium") or shutil.which("chromium-browser")


@contextmanager
def chromium():
    from playwright.sync_api import sync_playwright

    with (
        sync_playwright() as playwright,
        playwright.chromium.launch(executable_path=installed(), args=QUIET) as browser,
    ):
        yield browser


@contextmanager
def serving(location, timeout=30, host="127.0.0.1"):
    """The address of a server with its own handle on the store, as another process would have."""
    with open_store(location) as store:
        server = Server(store, host, 0, timeout)
        thread = threading.Thread(target=server.run)
        thread.start()
        try:
            yield server.url
        finally:
            server.stop()
            thread.join()

"""Decides who may use the server: the page itself, on this computer or with the token."""

import ipaddress
import secrets
from contextlib import suppress
from urllib.parse import urlsplit

from starlette.datastructures import MutableHeaders
from starlette.requests import Request
from starlette.responses import PlainTextResponse, RedirectResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

LARGEST_REQUEST = 10_000_000  # bytes
HEADERS = {
    # Inline styles are for the plotting library. Nothing may come from, or go to, any other site.
    "content-security-policy": "default-src 'self'; style-src 'self' 'unsafe-inline'; img-src 'self' data: blob:; "
    "base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
    "cross-origin-resource-policy": "same-origin",
    "x-content-type-options": "nosniff",
    "referrer-policy": "same-origin",
    "cache-control": "no-cache",
}


class Guard:
    def __init__(self, app: ASGIApp, token: str | None) -> None:
        self._app, self._token = app, token

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                for name, value in HEADERS.items():
                    MutableHeaders(scope=message).setdefault(name, value)
            await send(message)

        answer = self._answer(Request(scope)) if scope["type"] == "http" else None
        await (answer or self._app)(scope, receive, send_with_headers)

    def _answer(self, request: Request) -> Response | None:
        """What to send in place of the application's answer, if anything."""
        headers, host = request.headers, request.headers.get("host", "")
        if not self._token and not _is_loopback(host):  # or a site could reach us by pointing its own name here
            return PlainTextResponse("This server answers only as localhost.", 403)
        from_elsewhere = headers.get("sec-fetch-site", "none") not in ("none", "same-origin")
        if headers.get("origin", f"http://{host}") not in (f"http://{host}", f"https://{host}") or (
            from_elsewhere and request.scope["path"] != "/"
        ):
            return PlainTextResponse("This server answers only its own page.", 403)
        if "transfer-encoding" in headers or int(headers.get("content-length", 0)) > LARGEST_REQUEST:
            return PlainTextResponse(f"A request must state its size, of at most {LARGEST_REQUEST:,} bytes.", 413)
        if not self._token:
            return None
        cookie = f"sctrack-{request.scope['server'][1]}"  # cookies are shared between ports
        if self._is_token(request.query_params.get("token")):
            welcome = RedirectResponse("./", 303)  # takes the token out of the address bar
            welcome.set_cookie(cookie, self._token, httponly=True, samesite="lax")
            return welcome
        if self._is_token(request.cookies.get(cookie)):
            return None
        return PlainTextResponse("Open the address that `sctrack browse` printed, with its token.", 401)

    def _is_token(self, given: str | None) -> bool:
        return bool(given and self._token and secrets.compare_digest(given.encode(), self._token.encode()))


def _is_loopback(host: str) -> bool:
    with suppress(ValueError):
        name = urlsplit(f"//{host}").hostname or ""
        return name == "localhost" or ipaddress.ip_address(name).is_loopback
    return False

"""Lets in only the person's own browser.

The token travels in every address and never in a cookie, since a browser sends the cookies of 127.0.0.1 to whatever
listens on any of its ports.
"""

import secrets
import time

from starlette.middleware.base import RequestResponseEndpoint
from starlette.requests import Request
from starlette.responses import PlainTextResponse, RedirectResponse, Response

from repaso.language import t

HOST = "127.0.0.1"
_HEADERS = {
    "Content-Security-Policy": "default-src 'none'; style-src 'self'; script-src 'self'; img-src 'self'; "
    "form-action 'self'; base-uri 'none'; frame-ancestors 'none'",
    # With "no-referrer", a browser would send the page's own forms with the Origin "null".
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-store",
}


class Guard:
    def __init__(self, port: int) -> None:
        self.token = secrets.token_urlsafe(24)
        self._port = port
        self._ticket = ""
        self.last_used = time.time()

    @property
    def address(self) -> str:
        return f"http://{HOST}:{self._port}/?token={self.token}"

    def address_for_once(self) -> str:
        """For a browser's command line, which other users of the machine can read for as long as it runs."""
        self._ticket = secrets.token_urlsafe(24)
        return f"http://{HOST}:{self._port}/?ticket={self._ticket}"

    async def __call__(self, request: Request, serve: RequestResponseEndpoint) -> Response:
        response = self._turn_away(request) or await serve(request)
        response.headers.update(_HEADERS)
        return response

    def _turn_away(self, request: Request) -> Response | None:
        host = request.headers.get("host", "")
        is_ours = host in (f"{HOST}:{self._port}", f"localhost:{self._port}")
        if not is_ours or request.headers.get("origin", f"http://{host}") != f"http://{host}":
            return PlainTextResponse(t("This page answers only to its own address."), 403)
        if _is(request.query_params.get("ticket", ""), self._ticket):
            self._ticket = ""
            return RedirectResponse(f"/?token={self.token}", 303)
        if not _is(request.query_params.get("token", ""), self.token):
            return PlainTextResponse(t("Open the whole address that repaso web printed. It is new each time."), 403)
        self.last_used = time.time()
        return None


def _is(given: str, secret: str) -> bool:
    return bool(secret) and secrets.compare_digest(given.encode(errors="replace"), secret.encode())

"""Who may talk to the studio: its own page, on this machine, with this run's token."""

import secrets

from starlette.datastructures import MutableHeaders
from starlette.requests import Request
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

HEADERS = {
    "Content-Security-Policy": (
        "default-src 'self'; img-src 'self' data: blob:; frame-ancestors 'none'; base-uri 'none'"
    ),
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-cache",
}


class Guard:
    """Only the app's own files are served without the token. A link may carry it to read."""

    def __init__(self, app: ASGIApp, port: int, token: str) -> None:
        self._app, self._token = app, token.encode()
        self._hosts = {f"127.0.0.1:{port}", f"localhost:{port}"}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_guarded(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(HEADERS)
            await send(message)

        objection = self._objection(Request(scope))
        app = JSONResponse({"error": objection}, 403) if objection else self._app
        await app(scope, receive, send_guarded)

    def _objection(self, request: Request) -> str | None:
        host = request.headers.get("host")
        if host not in self._hosts:
            return "The studio answers only at the address that it printed."
        if request.headers.get("origin", f"http://{host}") != f"http://{host}":
            return "The studio answers only its own page."
        reading = request.method in ("GET", "HEAD")
        if reading and not request.scope["path"].startswith("/api/"):
            return None
        token = request.headers.get("x-token", request.query_params.get("token") if reading else "")
        if not secrets.compare_digest((token or "").encode(), self._token):
            return "This page is from another run. Open the address that the studio printed."
        return None

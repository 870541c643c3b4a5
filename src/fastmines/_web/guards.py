"""Keeps other sites, and oversized or malformed requests, away from the games."""

import json
import re
from collections.abc import Mapping
from typing import Any

from starlette.datastructures import Headers, MutableHeaders
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect, Request
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from fastmines._web.sessions import Json

MOST_BODY_BYTES = 4096
_LOOPBACK = re.compile(r"(127\.0\.0\.1|localhost|\[::1\])(:[0-9]{1,5})?", re.IGNORECASE)
_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; img-src 'self' data:; frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-store",
}


def refusal(
    status: int, reason: str, headers: Mapping[str, str] | None = None, **details: Any
) -> JSONResponse:
    error = reason.encode(errors="replace").decode()
    return JSONResponse({"error": error, **details}, status, headers)


class OwnPageOnly:
    """Any site can send a browser here, by our address or by a name of its own that leads to it."""

    def __init__(self, app: ASGIApp) -> None:
        self.app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_HEADERS)
            await send(message)

        app = self.app
        if scope["type"] == "http":
            headers = Headers(scope=scope)
            host = headers.get("host", "")
            if not _LOOPBACK.fullmatch(host):
                app = refusal(403, "this server answers only to a loopback Host")
            elif headers.get("origin", f"http://{host}") != f"http://{host}":
                app = refusal(403, "this server answers only to its own Origin")
        await app(scope, receive, send_with_headers)


async def limited_body(request: Request, most: int) -> bytes:
    body = bytearray()
    async for piece in request.stream():
        body += piece
        if len(body) > most:
            raise HTTPException(413, f"a request may have at most {most} bytes")
    return bytes(body)


async def json_body(request: Request, most: int = MOST_BODY_BYTES) -> Json:
    try:
        value = json.loads(await limited_body(request, most))
    except (ValueError, RecursionError, ClientDisconnect):
        value = None
    if not isinstance(value, dict):
        raise HTTPException(400, "the request must be a JSON object")
    return value

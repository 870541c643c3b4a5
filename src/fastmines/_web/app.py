"""The routes. docs/routes.md lists them."""

import asyncio
import secrets
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TypeVar
from weakref import WeakKeyDictionary

from starlette.applications import Starlette
from starlette.exceptions import HTTPException
from starlette.middleware import Middleware
from starlette.requests import Request
from starlette.responses import FileResponse, JSONResponse, Response
from starlette.routing import Route

from fastmines._core.presets import PRESETS
from fastmines._core.types import Cell, Layout
from fastmines._kernel.base.stopping import StopFlag
from fastmines._web import files, positions
from fastmines._web.guards import OwnPageOnly, json_body, limited_body, refusal
from fastmines._web.refusals import Refusal
from fastmines._web.sessions import MOST_SIDE, Json, Session, Sessions, fingerprint
from fastmines._web.work import CancelAbandoned, Hangups, in_thread
from fastmines.errors import BadInput

Value = TypeVar("Value")

PAGE = Path(__file__).with_name("page")
# Spelled out, as some systems' own tables call a script plain text.
MEDIA_TYPES = {
    ".html": "text/html",
    ".css": "text/css",
    ".js": "text/javascript",
    ".svg": "image/svg+xml",
}
HINT_THREADS = 8


class Api:
    """The engine runs in threads, and a hint works on a copy, so no move waits for one."""

    def __init__(self, file_layout: Layout | None, file_start: Cell | None, command: str) -> None:
        self.file_layout, self.file_start, self.sessions = file_layout, file_start, Sessions()
        self.run = secrets.token_hex(8)  # tells a page that its server was restarted
        self.command = command  # which starts it again
        self.hint_turns = asyncio.Semaphore(HINT_THREADS)
        self.move_locks: WeakKeyDictionary[Session, asyncio.Lock] = WeakKeyDictionary()
        self.hint_locks: WeakKeyDictionary[Session, asyncio.Lock] = WeakKeyDictionary()

    def _session(self, request: Request) -> Session:
        session = self.sessions.find(request.path_params["id"])
        if session is None:
            raise HTTPException(404, "this game has expired")
        return session

    async def _in_turn(self, request: Request, work: Callable[[Session, StopFlag], Value]) -> Value:
        session = self._session(request)
        async with self.move_locks.setdefault(session, asyncio.Lock()):
            return await in_thread(partial(work, session))

    async def _read(self, request: Request, read: Callable[[Session], Value]) -> Value:
        return await self._in_turn(request, lambda session, _: read(session))

    async def _ponder(self, work: Callable[[], Json]) -> Response:
        async with self.hint_turns:
            return JSONResponse(await in_thread(lambda _: work()))

    async def _ponder_game(self, request: Request, work: Callable[[Session], Json]) -> Response:
        async with self.hint_locks.setdefault(self._session(request), asyncio.Lock()):
            return await self._ponder(partial(work, await self._read(request, Session.fork)))

    def _added(self, session: Session) -> Response:
        return JSONResponse({"id": self.sessions.add(session), **session.state()}, 201)

    async def options(self, request: Request) -> Response:
        presets = {name: vars(spec) for name, spec in PRESETS.items()}
        file = None if self.file_layout is None else fingerprint(self.file_layout)
        limits = {"most_side": MOST_SIDE, "most_file_bytes": files.MOST_FILE_BYTES}
        server = {"file": file, "run": self.run, "command": self.command}
        return JSONResponse({"presets": presets, **server, **limits})

    async def create(self, request: Request) -> Response:
        make = partial(Session, await json_body(request), self.file_layout, self.file_start)
        return self._added(await in_thread(make))

    async def fork(self, request: Request) -> Response:
        return self._added(await self._read(request, Session.fork))

    async def state(self, request: Request) -> Response:
        return JSONResponse(await self._read(request, Session.state))

    async def move(self, request: Request) -> Response:
        body = await json_body(request)

        def play(session: Session, flag: StopFlag) -> object:
            session.move(body.get("kind"), body.get("cell"), flag)
            return session.state()

        return JSONResponse(await self._in_turn(request, play))

    async def link(self, request: Request) -> Response:
        return JSONResponse({"link": await self._read(request, Session.link)})

    async def position(self, request: Request) -> Response:
        return JSONResponse(await self._read(request, Session.position))

    async def advice(self, request: Request) -> Response:
        return await self._ponder_game(request, Session.advice)

    async def review(self, request: Request) -> Response:
        return await self._ponder_game(request, Session.review)

    async def _read_file(
        self, request: Request, read: Callable[[bytes, str, str], Json]
    ) -> Response:
        data = await limited_body(request, files.MOST_FILE_BYTES)
        name, marks = (request.query_params.get(key, "") for key in ("name", "marks"))
        return await self._ponder(partial(read, data, name, marks))

    async def read_position(self, request: Request) -> Response:
        return await self._read_file(request, files.read_position)

    async def open_file(self, request: Request) -> Response:
        return await self._read_file(request, files.open_file)

    async def analyze_position(self, request: Request) -> Response:
        position = await json_body(request, positions.MOST_POSITION_BYTES)
        return await self._ponder(partial(positions.advise, position))


def _file_route(path: Path) -> Route:
    async def serve(request: Request) -> Response:
        return FileResponse(path, media_type=MEDIA_TYPES[path.suffix])

    return Route("/" if path.name == "index.html" else f"/{path.name}", serve)


async def _refuse(request: Request, error: Exception) -> Response:
    if isinstance(error, HTTPException):
        return refusal(error.status_code, error.detail, error.headers)
    if isinstance(error, Refusal):
        return refusal(400, str(error), **error.details)
    return refusal(400, str(error))


async def _own_up(request: Request, error: Exception) -> Response:
    """Starlette then raises the error again, so its traceback is printed."""
    return refusal(500, "this is a bug in fastmines: the server's terminal has the details")


def make_app(
    file_layout: Layout | None = None,
    file_start: Cell | None = None,
    command: str = "fastmines play",
) -> Starlette:
    api = Api(file_layout, file_start, command)
    routes = [
        Route("/api/options", api.options),
        Route("/api/games", api.create, methods=["POST"]),
        Route("/api/games/{id}", api.state),
        Route("/api/games/{id}/moves", api.move, methods=["POST"]),
        Route("/api/games/{id}/copy", api.fork, methods=["POST"]),
        Route("/api/games/{id}/link", api.link),
        Route("/api/games/{id}/advice", api.advice),
        Route("/api/games/{id}/review", api.review),
        Route("/api/games/{id}/position", api.position),
        Route("/api/positions", api.read_position, methods=["POST"]),
        Route("/api/files", api.open_file, methods=["POST"]),
        Route("/api/analysis", api.analyze_position, methods=["POST"]),
        *(_file_route(path) for path in PAGE.iterdir() if path.suffix in MEDIA_TYPES),
    ]
    hangups: Hangups = set()
    app = Starlette(
        routes=routes,
        middleware=[Middleware(OwnPageOnly), Middleware(CancelAbandoned, hangups=hangups)],
        exception_handlers={HTTPException: _refuse, BadInput: _refuse, Exception: _own_up},
    )
    app.state.hangups = hangups
    return app

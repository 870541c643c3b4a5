"""The routes. docs/browser.md lists them."""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import TypeVar
from weakref import WeakKeyDictionary

from starlette.applications import Starlette
from starlette.concurrency import run_in_threadpool
from starlette.exceptions import HTTPException
from starlette.middleware import Middleware
from starlette.requests import Request
from starlette.responses import FileResponse, JSONResponse, Response
from starlette.routing import Route

from fastmines._base.types import Cell, Layout
from fastmines.spec import PRESETS
from fastmines.web.guards import OwnPageOnly, json_body, refusal
from fastmines.web.sessions import MOST_SIDE, Session, Sessions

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
    """The engine runs in threads, and hints in threads of their own, so none waits on another."""

    def __init__(self, file_layout: Layout | None, file_start: Cell | None = None) -> None:
        self.file_layout, self.file_start, self.sessions = file_layout, file_start, Sessions()
        self.hint_threads = ThreadPoolExecutor(HINT_THREADS, "fastmines-hint")
        self.move_locks: WeakKeyDictionary[Session, asyncio.Lock] = WeakKeyDictionary()
        self.hint_locks: WeakKeyDictionary[Session, asyncio.Lock] = WeakKeyDictionary()

    def _session(self, request: Request) -> Session:
        session = self.sessions.find(request.path_params["id"])
        if session is None:
            raise HTTPException(404, "this game has expired")
        return session

    async def _in_turn(self, request: Request, work: Callable[[Session], Value]) -> Value:
        session = self._session(request)
        async with self.move_locks.setdefault(session, asyncio.Lock()):
            return await run_in_threadpool(work, session)

    def _added(self, session: Session) -> Response:
        return JSONResponse({"id": self.sessions.add(session), **session.state()}, 201)

    async def options(self, request: Request) -> Response:
        presets = {name: vars(spec) for name, spec in PRESETS.items()}
        return JSONResponse({"presets": presets, "most_side": MOST_SIDE})

    async def create(self, request: Request) -> Response:
        settings = await json_body(request)
        session = await run_in_threadpool(Session, settings, self.file_layout, self.file_start)
        return self._added(session)

    async def fork(self, request: Request) -> Response:
        return self._added(await self._in_turn(request, Session.fork))

    async def state(self, request: Request) -> Response:
        return JSONResponse(await self._in_turn(request, Session.state))

    async def move(self, request: Request) -> Response:
        body = await json_body(request)

        def play(session: Session) -> object:
            session.move(body.get("kind"), body.get("cell"))
            return session.state()

        return JSONResponse(await self._in_turn(request, play))

    async def link(self, request: Request) -> Response:
        return JSONResponse({"link": await self._in_turn(request, Session.link)})

    async def advice(self, request: Request) -> Response:
        async with self.hint_locks.setdefault(self._session(request), asyncio.Lock()):
            snapshot = await self._in_turn(request, Session.fork)
            return JSONResponse(
                await asyncio.wrap_future(self.hint_threads.submit(snapshot.advice))
            )


def _file_route(path: Path) -> Route:
    async def serve(request: Request) -> Response:
        return FileResponse(path, media_type=MEDIA_TYPES[path.suffix])

    return Route("/" if path.name == "index.html" else f"/{path.name}", serve)


async def _refuse(request: Request, error: Exception) -> Response:
    if isinstance(error, HTTPException):
        return refusal(error.status_code, error.detail)
    return refusal(400, str(error))


def make_app(file_layout: Layout | None = None, file_start: Cell | None = None) -> Starlette:
    api = Api(file_layout, file_start)
    routes = [
        Route("/api/options", api.options),
        Route("/api/games", api.create, methods=["POST"]),
        Route("/api/games/{id}", api.state),
        Route("/api/games/{id}/moves", api.move, methods=["POST"]),
        Route("/api/games/{id}/copy", api.fork, methods=["POST"]),
        Route("/api/games/{id}/link", api.link),
        Route("/api/games/{id}/advice", api.advice),
        *(_file_route(path) for path in PAGE.iterdir() if path.suffix in MEDIA_TYPES),
    ]
    return Starlette(
        routes=routes,
        middleware=[Middleware(OwnPageOnly)],
        exception_handlers=dict.fromkeys(
            [HTTPException, ValueError, TypeError, IndexError], _refuse
        ),
    )

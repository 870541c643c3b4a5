"""Runs the engine for requests, and drops work that nobody waits for any more."""

import asyncio
import threading
from collections.abc import Callable
from concurrent.futures import Future
from typing import TypeVar

from starlette.types import ASGIApp, Message, Receive, Scope, Send

from fastmines._kernel.base.stopping import StopFlag
from fastmines._web.guards import refusal

Value = TypeVar("Value")
Hangups = set[asyncio.Future[None]]
"""One for each open request. Cancelling it ends the request."""


async def in_thread(work: Callable[[StopFlag], Value]) -> Value:
    """If this is cancelled it raises the flag, and keeps its caller's locks until the work ends."""
    flag, outcome = StopFlag(), Future[Value]()

    def run() -> None:
        try:
            outcome.set_result(work(flag))
        except Exception as error:
            outcome.set_exception(error)

    outcome.set_running_or_notify_cancel()
    # A daemon, as an analysis cannot be stopped from outside and must not hold up the exit.
    threading.Thread(target=run, daemon=True).start()
    answer = asyncio.wrap_future(outcome)
    try:
        await asyncio.wait([answer])  # not `shield`, which from Python 3.14 logs the work's end
    except asyncio.CancelledError:
        flag.request()
        await asyncio.gather(answer, return_exceptions=True)
        raise
    return answer.result()


class CancelAbandoned:
    """Cancels a request to the API when its client goes, or when the server hangs up."""

    def __init__(self, app: ASGIApp, hangups: Hangups) -> None:
        self.app, self.hangups = app, hangups
        self.unfinished: set[asyncio.Future[None]] = set()  # the loop holds tasks only weakly

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http" or not scope["path"].startswith("/api/"):
            return await self.app(scope, receive, send)
        inbox: asyncio.Queue[Message] = asyncio.Queue(1)
        has_answered = False

        async def until_the_client_goes() -> None:
            while (message := await receive())["type"] != "http.disconnect":
                await inbox.put(message)

        async def answer(message: Message) -> None:
            nonlocal has_answered
            has_answered = True
            await send(message)

        handler = asyncio.ensure_future(self.app(scope, inbox.get, answer))
        hangup = asyncio.ensure_future(until_the_client_goes())
        for task, tasks in [(handler, self.unfinished), (hangup, self.hangups)]:
            tasks.add(task)
            task.add_done_callback(tasks.discard)
        try:
            await asyncio.wait([handler, hangup], return_when=asyncio.FIRST_COMPLETED)
        finally:
            handler.cancel()
            hangup.cancel()
        if handler.done():
            handler.result()
        elif not has_answered:
            await refusal(503, "the server is stopping")(scope, receive, send)

"""The server that `fastmines play` runs."""

import socket

import uvicorn
from starlette.applications import Starlette


class Server(uvicorn.Server):
    """On Ctrl-C it hangs up on open requests, where uvicorn's own would wait for them."""

    def __init__(self, app: Starlette) -> None:
        config = uvicorn.Config(
            app, log_level="warning", ws="none", lifespan="off", timeout_graceful_shutdown=1
        )
        super().__init__(config)
        self.hangups = app.state.hangups

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        for hangup in self.hangups:
            hangup.cancel()
        await super().shutdown(sockets)

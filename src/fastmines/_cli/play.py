import argparse
import errno
import os
import shlex
import socket
import subprocess
import sys
import threading
import webbrowser
from contextlib import suppress

from fastmines._cli.common.input import FILE_HELP, add_format_option, reading
from fastmines._cli.common.output import printable
from fastmines._core.checks import whole_number
from fastmines._core.extras import needs_extra
from fastmines._core.types import Cell, Layout
from fastmines._web.sessions import check_playable
from fastmines.game import Game

EXAMPLE = "fastmines play --port 8000"
HOST, PORT = "127.0.0.1", 8642


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE", nargs="?", help=f"a layout to play: {FILE_HELP}")
    parser.add_argument(
        "--port", type=int, default=PORT, help=f"default: {PORT}; 0 for any free one"
    )
    parser.add_argument("--no-browser", action="store_true", help="only print the address")
    add_format_option(parser)


def _game(arguments: argparse.Namespace) -> tuple[Layout, Cell | None]:
    """The file's layout, and its first click unless that would end the game."""
    with reading(arguments.file, arguments) as document:
        grid = document.only_grid()
        (layout,) = grid.layouts
    check_playable(*layout.shape)
    Game.from_layout(layout)  # refuses a layout with no safe cell
    return layout, None if grid.start is None or layout[grid.start] else grid.start


def _listen(port: int) -> socket.socket:
    try:
        listener = socket.create_server((HOST, whole_number(port, "--port", 0, 65535)))
    except OSError as error:
        cause = (
            "is busy" if error.errno == errno.EADDRINUSE else f"cannot be used ({error.strerror})"
        )
        raise OSError(f"port {port} {cause}: choose another with --port") from None
    # Connections inherit this. Without it, each answer waits 40 ms for an acknowledgement.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def _command(port: int) -> str:
    """The one that was given, with the port that the open pages use."""
    parser = argparse.ArgumentParser(add_help=False)
    parser.add_argument("--port")
    name, *others = parser.parse_known_args(sys.argv[1:])[1] or ["play"]
    own_port = [] if port == PORT else ["--port", str(port)]
    join = subprocess.list2cmdline if os.name == "nt" else shlex.join
    return printable(join(["fastmines", name, *own_port, *others]))


def run(arguments: argparse.Namespace) -> int:
    with needs_extra("web"):
        from fastmines._web.app import make_app
        from fastmines._web.server import Server

    layout, start = _game(arguments) if arguments.file else (None, None)
    with _listen(arguments.port) as listener, suppress(KeyboardInterrupt):
        port = listener.getsockname()[1]
        app, address = make_app(layout, start, _command(port)), f"http://{HOST}:{port}/"
        print(f"Playing at {address} (Ctrl-C stops the server)", flush=True)
        if not arguments.no_browser:
            threading.Thread(target=webbrowser.open, args=[address], daemon=True).start()
        Server(app).run([listener])
    return 0

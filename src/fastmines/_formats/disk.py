"""Reading a file within the size limit, and replacing one all at once."""

import errno
import os
import stat
from collections.abc import Iterable
from contextlib import suppress
from typing import BinaryIO

from fastmines._core.limits import MOST_FILE_BYTES
from fastmines.errors import FormatError

Piece = bytes | memoryview

_PIECE_BYTES = 2**20


def check_size(size: int) -> None:
    if size > MOST_FILE_BYTES:
        raise FormatError(f"a file may have at most {MOST_FILE_BYTES >> 20} MiB")


def read_file(path: str) -> bytes:
    with open(path, "rb") as file:
        check_size(size := os.fstat(file.fileno()).st_size)
        return read_stream(file, size)


def read_stream(stream: BinaryIO, expected: int = 0) -> bytes:
    """A stream of the expected size comes in one piece, which is not copied."""
    pieces, size = [], 0
    while piece := stream.read(max(expected - size, _PIECE_BYTES)):
        check_size(size := size + len(piece))
        pieces.append(piece)
    return b"".join(pieces)


def write_file(path: str, pieces: Iterable[Piece]) -> None:
    """Readers see the old file or the new one, never a part."""
    if os.path.exists(path) and not os.path.isfile(path):  # a pipe or device cannot be replaced
        with open(path, "wb") as file:
            file.writelines(pieces)
        return
    if not os.path.basename(path):
        raise OSError(errno.EISDIR, "this names a folder, not a file", path)
    target = os.path.realpath(path)
    draft = os.path.join(os.path.dirname(target), f".fastmines-{os.urandom(6).hex()}")
    try:
        with suppress(FileNotFoundError):
            os.close(os.open(target, os.O_WRONLY))  # a read-only file is to stay as it is
        with open(draft, "xb") as file:
            with suppress(FileNotFoundError):
                os.chmod(draft, stat.S_IMODE(os.stat(target).st_mode))
            file.writelines(pieces)
            file.flush()
            os.fsync(file.fileno())
        os.replace(draft, target)
    except OSError as error:
        raise OSError(error.errno, error.strerror, path) from None
    finally:
        with suppress(OSError):
            os.unlink(draft)

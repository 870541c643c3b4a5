"""One run to a file. The system holds the lock, so it ends with the process, however that ends."""

import errno
import io
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress

if sys.platform == "win32":
    import msvcrt

    def _lock(file: io.FileIO) -> None:
        msvcrt.locking(file.fileno(), msvcrt.LK_NBLCK, 1)

else:
    import fcntl

    def _lock(file: io.FileIO) -> None:
        fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
        os.register_at_fork(after_in_child=file.close)  # else a child would keep it alive


@contextmanager
def locked(name: str) -> Iterator[None]:
    """Keep other runs from a file, or raise `BlockingIOError`.

    The lock is on an empty file beside it: saving replaces a checkpoint, and on Windows and its
    network shares a locked file cannot be written.
    """
    path = f"{os.path.realpath(name)}.lock"
    is_new = not os.path.exists(path)
    file = _opened(path, "a" if is_new or os.access(path, os.W_OK) else "r")  # it may be another's
    if file is None:  # a read-only folder need not stop a run
        yield
        return
    with file:
        is_ours = _take(file, name) or is_new
        try:
            yield
        finally:
            if sys.platform == "win32":  # which removes no open file
                file.close()
            with suppress(OSError):
                if is_ours and not os.path.getsize(path):  # else it is the user's own
                    os.unlink(path)


def _opened(path: str, mode: str) -> io.FileIO | None:
    try:
        return io.FileIO(path, mode)
    except OSError:
        return None


def _take(file: io.FileIO, name: str) -> bool:
    """False on a file system with no locks."""
    in_use = BlockingIOError(errno.EAGAIN, "another run is using it", name)
    try:
        _lock(file)
    except (BlockingIOError, PermissionError):  # Windows and SMB mounts say the second
        raise in_use from None
    except OSError:
        return False
    if not os.fstat(file.fileno()).st_nlink:  # its last holder has removed it meanwhile
        raise in_use
    return True

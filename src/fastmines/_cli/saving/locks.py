"""One run to a file. The system holds the lock, so it ends with the process, however that ends."""

import errno
import io
import os
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress

if sys.platform == "win32":
    import msvcrt

    def _lock(file: io.FileIO) -> None:
        try:
            msvcrt.locking(file.fileno(), msvcrt.LK_NBLCK, 1)
        except PermissionError:
            raise BlockingIOError from None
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
    with ExitStack() as stack:
        try:
            _lock(file := stack.enter_context(io.FileIO(path, "a")))
            # Its last holder may have removed it since it was opened here.
            if not os.fstat(file.fileno()).st_nlink:
                raise BlockingIOError
        except BlockingIOError:
            raise BlockingIOError(errno.EAGAIN, "another run is using it", name) from None
        except OSError:  # a read-only folder, or a file system with no locks, need not stop a run
            pass
        try:
            yield
        finally:
            if sys.platform == "win32":  # which removes no open file
                stack.close()
            with suppress(OSError):
                if not os.path.getsize(path):  # else it is the user's own
                    os.unlink(path)

"""Which checkpoint accounts for a file of records.

It is the one beside them, unless the run named another. Until such a run is over, a small file
beside the records points to it, so that a command that lacks `--checkpoint` finds it too.
"""

import os
from contextlib import suppress

from fastmines._cli.saving.checkpoints import SUFFIX


def _beside(records: str, suffix: str) -> str:
    return (os.path.realpath(records) if os.path.islink(records) else records) + suffix


def usual_checkpoint(records: str) -> str:
    return _beside(records, SUFFIX)


def _pointer(records: str) -> str:
    return _beside(records, ".unfinished")


def checkpoint_of(records: str) -> str:
    with suppress(OSError), open(_pointer(records), "rb") as file:
        return os.fsdecode(file.read())
    return usual_checkpoint(records)


def leave(records: str, checkpoint: str) -> None:
    """As a run begins its records. A read-only folder need not stop it."""
    remove(records)
    if checkpoint != usual_checkpoint(records):
        with suppress(OSError), open(_pointer(records), "wb") as file:
            file.write(os.fsencode(os.path.abspath(checkpoint)))


def remove(records: str) -> None:
    with suppress(OSError):
        os.unlink(_pointer(records))

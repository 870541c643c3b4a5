"""Which version of a user's modules a process has loaded.

A cluster's worker keeps a module that it has imported, however the file is edited later.
"""

import os
import sys
import zlib
from contextlib import suppress


def _file_of(module_name: str) -> str:
    return getattr(sys.modules.get(module_name), "__dict__", {}).get("__file__") or ""


def is_in_this_folder(module_name: str) -> bool:
    """Not those of an environment that is kept here."""
    top = module_name.partition(".")[0]
    file = _file_of(module_name)
    return file.startswith((os.path.join(os.getcwd(), top, ""), os.path.abspath(f"{top}.py")))


def source_as_loaded(module_name: str) -> int | None:
    """A checksum of a module's lines. None if this process has no such module or no source."""
    file = _file_of(module_name)
    if not (file.endswith(".py") and (spec := sys.modules[module_name].__spec__)):
        return None
    # It is read once and kept on the spec, which lasts until the module is reloaded.
    if "checksum" not in vars(spec):
        with suppress(OSError), open(file, "rb") as source:
            vars(spec)["checksum"] = zlib.crc32(b"\n".join(source.read().splitlines()))
    return vars(spec).get("checksum")

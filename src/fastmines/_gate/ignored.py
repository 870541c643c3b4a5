"""Tells whether a message is about a file that the user has, and the copies lack."""

import os
import re
from collections.abc import Iterator
from importlib.machinery import all_suffixes
from pathlib import Path

from fastmines._gate.probe.records import file_of
from fastmines._gate.sides import Side

ADVICE = "Files that git ignores are not copied: have --build make this one, or copy it in."

_SPEAKS_OF_LACK = re.compile(
    r"exist|is_?(file|dir)|no such|not found|missing|(cannot|can't|could not|unable to) ", re.I
)
_QUOTED_PATH = re.compile(r"(?:No such file or directory: |Path\()'(.+?)'")
_LIKE_A_PATH = re.compile(r"(?<![\w./-])[\w-]*[/.][\w./-]*\w")
_MISSING_MODULE = re.compile(r"No module named '(.+?)'")
_MISSING_MEMBER = re.compile(r"cannot import name '(.+?)' from [^']*'(.+?)'")


def _paths_in(message: str, is_skip: bool) -> Iterator[str]:
    if is_skip or _SPEAKS_OF_LACK.search(message):  # else a path may be just some text
        yield from _QUOTED_PATH.findall(message) + _LIKE_A_PATH.findall(message)
    members = [f"{package}.{name}" for name, package in _MISSING_MEMBER.findall(message)]
    for module in _MISSING_MODULE.findall(message) + members:
        for ending in ("/__init__.py", *all_suffixes()):
            yield module.replace(".", "/") + ending


def lacked_file(side: Side, message: str, test: str, is_skip: bool = False) -> Path | None:
    """A relative path or a module may start at the test's folder, or wherever Python searches."""
    project = side.project
    starts = [*project.import_folders(), Path(file_of(test)).parent]
    for path in _paths_in(message.replace(f"{side.tree}{os.sep}", ""), is_skip):
        for start in [] if os.path.isabs(path) else starts:
            place = Path(os.path.normpath(start / path))
            if (
                os.path.exists(project.repository / place)
                and not os.path.exists(side.tree / place)
                and project.is_ignored(place)
            ):
                return place
    return None

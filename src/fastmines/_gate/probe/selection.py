"""Which tests are benchmarks, and names for them that hold from one run to the next."""

import gc
import os
import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path
from types import CodeType, FunctionType
from typing import Any

import pytest

from .records import function_of

BENCHMARK_NAMES = {"benchmark", "codspeed_benchmark"}
"""Each is the name of a fixture and of a marker."""
# Code that comes by such a fixture in another way than as an argument has a word of each set.
_WAYS = {"getfixturevalue", "__wrapped__", "BenchmarkFixture"}
_FIXTURES = BENCHMARK_NAMES | {"BenchmarkFixture"}
GATE_MARKER = "fastmines_gate"
_ADDRESS = re.compile(r"(?<= at 0x)[0-9a-f]+")


class Namer:
    def __init__(self, tree: str, numbered: list[str]) -> None:
        self.tree, self.numbered = tree, set(numbered)
        self.uses: Counter[str] = Counter()

    def name_next(self, item: pytest.Item) -> str:
        """The test's id from the top of the repository, wherever pytest puts its root."""
        within_file = _ADDRESS.sub("...", item.nodeid.partition("::")[2].replace(self.tree, "."))
        name = f"{os.path.relpath(item.path, self.tree)}::{within_file}"
        if is_numbered := function_of(name) in self.numbered:
            name = function_of(name)
        self.uses[name] += 1
        return f"{name}[#{self.uses[name]}]" if is_numbered or self.uses[name] > 1 else name


def has_fixture(item: pytest.Item) -> bool:
    return not BENCHMARK_NAMES.isdisjoint(getattr(item, "fixturenames", ()))


def has_marker(item: pytest.Item) -> bool:
    return any(marker.name in BENCHMARK_NAMES for marker in item.iter_markers())


def marked_options(item: pytest.Item, name: str) -> dict[str, Any]:
    """The closest marker wins. Positional arguments are listed under "args"."""
    options: dict[str, Any] = {}
    for marker in item.iter_markers(name):
        options = dict(marker.kwargs) | ({"args": marker.args} if marker.args else {}) | options
    return options


def may_hold_benchmarks(path: Path) -> bool:
    """Of a file or folder that pytest skipped before it could look."""
    files = path.rglob("*.py") if path.is_dir() else [path]
    return any(b"bench" in file.read_bytes().lower() for file in files)


def may_call_fixture(items: list[pytest.Item], tree: str) -> list[pytest.Item]:
    """Tests whose code leads to a benchmark fixture, and to a way of getting one.

    Only running a test shows what it calls. This spares the rest of a suite from being run.
    """
    users = _users_of_words(tree)
    asking, naming = _leading_to(_WAYS, users), _leading_to(_FIXTURES, users)
    words = {item: set(_words_of_test(item)) for item in items if isinstance(item, pytest.Function)}
    return [item for item in words if words[item] & asking and words[item] & naming]


def _words_of_test(item: pytest.Function) -> Iterator[str]:
    yield item.originalname
    for definitions in item._fixtureinfo.name2fixturedefs.values():
        yield from (definition.func.__name__ for definition in definitions)
    if hasattr(item, "callspec"):
        yield from (value for value in item.callspec.params.values() if type(value) is str)


def _words_of_code(code: CodeType, scope: dict[str, Any]) -> Iterator[str]:
    yield from code.co_names + code.co_varnames
    values = (*code.co_consts, *map(scope.get, code.co_names))
    yield from (value for value in values if type(value) is str)
    for inner in code.co_consts:
        if type(inner) is CodeType:
            yield from _words_of_code(inner, scope)


def _users_of_words(tree: str) -> dict[str, set[str]]:
    """For each name or string, the names of the project's loaded functions that use it."""
    users = defaultdict(set)
    for function in gc.get_objects():
        if type(function) is FunctionType and function.__code__.co_filename.startswith(tree):
            for word in _words_of_code(function.__code__, function.__globals__):
                users[word].add(function.__name__)
    return users


def _leading_to(goals: set[str], users: dict[str, set[str]]) -> set[str]:
    found, newest = set(goals), goals
    while newest := {user for word in newest for user in users.get(word, ())} - found:
        found |= newest
    return found

"""Imports and cimports run one way: from a folder to those before it, and never in a circle."""

import ast
import graphlib
import re
from collections import defaultdict
from importlib.util import resolve_name

import pytest

from tests.support import ROOT

PACKAGE = ROOT / "src" / "fastmines"
KERNEL = [
    "base",
    "bits",
    "reveal",
    "metrics",
    "solver",
    "strategy",
    "clicks",
    "play",
    "analysis",
    "agents",
]
# A folder or a module imports only those before it, and those of its own line.
ORDER = [
    ["_version", "errors"],
    ["_core.checks", "_core.extras", "_core.limits", "_core.types"],
    ["views", "spec"],
    ["_kernel.base"],
    ["_kernel"],
    *([f"_kernel.{name}"] for name in KERNEL[1:]),
    ["_core"],
    ["_formats"],
    ["grids", "game", "batch", "metrics", "files", "solver", "answers", "guessers"],
    ["_runs"],
    ["replays", "recordings", "results", "simulation", "comparisons", "surveys", "env"],
    ["_web"],
    ["_gate"],
    ["_cli"],
    ["_freezing", "__main__", "__init__"],
]
LEVELS = {folder: level for level, folders in enumerate(ORDER) for folder in folders}


def name_of(path):
    return ".".join(path.relative_to(PACKAGE).with_suffix("").parts).removesuffix(".__init__")


SOURCES = [path for path in sorted(PACKAGE.rglob("*")) if path.suffix in (".py", ".pyx", ".pxd")]
MODULES = set(map(name_of, SOURCES))


def level_of(module):
    folders = [folder for folder in LEVELS if f"{module}.".startswith(f"{folder}.")]
    assert folders, f"give {module} its place"
    return LEVELS[max(folders, key=len)]


def imports_of(path):
    text, package = path.read_text("utf-8"), ".".join(path.parent.relative_to(PACKAGE.parent).parts)
    text = re.sub(r"(?m)^if TYPE_CHECKING:\n(    .*\n|\n)+", "", text)  # those never run
    for module, names in re.findall(r"(?m)^\s*from ([\w.]+) c?import (\([^)]+|.+)", text):
        for name in re.findall(r"(?:^|[(,])\s*(\w+)", names):
            inner = f"{resolve_name(module, package)}.{name}"
            is_module = inner.removeprefix("fastmines.") in MODULES
            yield inner if is_module else resolve_name(module, package)
    yield from re.findall(r"^\s*c?import ([\w.]+)", text, re.MULTILINE)


def own_imports_of(path):
    return {name[10:] for name in imports_of(path) if name.startswith("fastmines.")}


def test_imports_run_down_the_order_of_folders():
    upward = [
        (name_of(path), module)
        for path in SOURCES
        for module in own_imports_of(path)
        if level_of(module) > level_of(name_of(path))
    ]
    assert not upward


def test_no_modules_import_each_other_in_a_circle():
    graph = {module: set() for module in MODULES}
    for path in SOURCES:
        graph[name_of(path)] |= own_imports_of(path)
    assert set(graphlib.TopologicalSorter(graph).static_order()) == MODULES


def test_the_kernel_needs_no_library_but_numpy_for_an_array_of_changes():
    needs = [
        (name_of(path), name)
        for path in SOURCES
        for name in imports_of(path)
        if "_kernel" in path.parts and name.split(".")[0] in ("numpy", "rich")
    ]
    assert needs == [("_kernel.reveal.changes", "numpy")]


@pytest.mark.parametrize("folder", KERNEL)
def test_each_kernel_module_says_what_it_does(folder):
    paths = [path for path in SOURCES if path.parent == PACKAGE / "_kernel" / folder]
    assert paths
    for path in paths:
        text = path.read_text("utf-8").removeprefix("# cython: binding=True\n")
        assert text.startswith(('"""', "# ")), path


def test_the_only_private_module_at_the_top_is_the_version():
    assert [path.name for path in PACKAGE.glob("_[!_]*.py")] == ["_version.py"]


def test_no_module_imports_anothers_private_name():
    private = [
        (name_of(path), alias.name)
        for path in SOURCES
        if path.suffix == ".py"
        for node in ast.walk(ast.parse(path.read_text("utf-8")))
        if isinstance(node, ast.ImportFrom)
        for alias in node.names
        if re.match("_[^_]", alias.name) and alias.name not in MODULES
    ]
    assert not private


def test_each_kernel_type_has_a_name_of_its_own():
    owners = defaultdict(set)
    for path in SOURCES:
        kinds = r"(?m)^c(?:type)?def (?:struct|enum|class|union|fused) (\w+)"
        for name in re.findall(kinds, path.read_text("utf-8")):
            owners[name].add(name_of(path))
    assert len(owners) > 100
    assert {name: modules for name, modules in owners.items() if len(modules) > 1} == {}


def test_the_tests_have_the_folders_of_the_source():
    """At the top, each file is for the public module of its name."""
    for path in (ROOT / "tests").rglob("test_*.py"):
        first, *others = path.relative_to(ROOT / "tests").parent.parts or [""]
        if not first:
            assert path.stem.removeprefix("test_") in MODULES, path
        elif first != "project":  # which is about the package as a whole
            assert {".".join([f"{mark}{first}", *others]) for mark in ("", "_")} & MODULES, path

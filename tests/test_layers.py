"""Imports and cimports run one way: from a folder to those before it, and never in a circle."""

import graphlib
import re
from importlib.util import resolve_name

import pytest

from tests.support import ROOT

PACKAGE = ROOT / "src" / "fastmines"
KERNEL = ["base", "bits", "reveal", "metrics", "solver", "strategy", "play", "analysis", "agents"]
# A folder, or a module at the top, imports only those before it. "" is all other top modules.
ORDER = [
    ["_version", "_base"],
    ["errors", "views", "spec"],
    ["_kernel.base"],
    ["_kernel"],
    *([f"_kernel.{name}"] for name in KERNEL[1:]),
    ["_core"],
    ["formats"],
    [""],
    ["_play"],
    ["_runs"],
    ["replays", "recordings", "solving", "results", "simulation", "comparisons", "surveys", "env"],
    ["web"],
    ["_gate"],
    ["cli"],
    ["_freezing", "__main__", "__init__"],
]
LEVELS = {folder: level for level, folders in enumerate(ORDER) for folder in folders}


def name_of(path):
    return ".".join(path.relative_to(PACKAGE).with_suffix("").parts).removesuffix(".__init__")


SOURCES = [path for path in sorted(PACKAGE.rglob("*")) if path.suffix in (".py", ".pyx", ".pxd")]
MODULES = set(map(name_of, SOURCES))


def level_of(module):
    folders = [folder for folder in LEVELS if f"{module}.".startswith(f"{folder}.")]
    assert folders or "." not in module, f"give the folder of {module} its place"
    return LEVELS[max(folders, key=len, default="")]


def imports_of(path):
    text, package = path.read_text("utf-8"), ".".join(path.parent.relative_to(PACKAGE.parent).parts)
    for module, names in re.findall(r"^\s*from ([\w.]+) c?import (.+)", text, re.MULTILINE):
        for name in names.split(", "):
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

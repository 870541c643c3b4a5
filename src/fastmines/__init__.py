"""A fast, exact Minesweeper engine.

The public names are those of `__init__.pyi`. Each loads on first use, as does each public module,
so that the drop-in reveal starts without NumPy.

PYTEST_DONT_REWRITE: our pytest plugin would else cause a warning where we were imported first.
"""

import sys as _sys
from importlib import import_module as _import_module
from importlib.machinery import PathFinder as _PathFinder

with open(f"{__path__[0]}/__init__.pyi", encoding="utf-8") as _stub:
    _MODULES = {words[-1]: words[1] for words in map(str.split, _stub) if words[:1] == ["from"]}

__all__ = list(_MODULES)


def __getattr__(name: str) -> object:
    if name in _MODULES:
        value = globals()[name] = getattr(_import_module(_MODULES[name]), name)
        return value
    if name.startswith("_") or not name.isidentifier() or not _PathFinder.find_spec(name, __path__):
        raise AttributeError(f"module 'fastmines' has no attribute {name!r}")
    return _import_module(f"fastmines.{name}")


def __dir__() -> list[str]:
    return list(__all__)


# A back end that cannot run is reported here, at once.
_lists = _import_module("fastmines._kernel.reveal.lists")

# Up to format 3, a pickled `Solution` or `MissingTotal` names these, and no module that is left.
_sys.modules["fastmines.solution"] = _lists
_sys.modules["fastmines.formats"] = _import_module("fastmines.errors")
_sys.modules["fastmines.formats._grids"] = _sys.modules["fastmines.formats"]

"""A fast, exact Minesweeper engine.

The public names are those of `__init__.pyi`. Each loads on first use, so that the drop-in reveal
starts without NumPy.
"""

from importlib import import_module as _import_module

with open(f"{__path__[0]}/__init__.pyi", encoding="utf-8") as _stub:
    _MODULES = {words[-1]: words[1] for words in map(str.split, _stub) if words[:1] == ["from"]}

__all__ = list(_MODULES)


def __getattr__(name: str) -> object:
    if name not in _MODULES:
        raise AttributeError(f"module 'fastmines' has no attribute {name!r}")
    value = globals()[name] = getattr(_import_module(_MODULES[name]), name)
    return value


def __dir__() -> list[str]:
    return list(__all__)


_import_module("fastmines.solution")  # a back end that cannot run is reported here, at once

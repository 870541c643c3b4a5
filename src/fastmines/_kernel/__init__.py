"""The compiled kernel, and the choice of its back end. docs/internals/kernel.md has a map.

The folders here hold the modules that one build serves. Each back end has the rest in a folder of
its own name. A folder's `__path__` names only the chosen build and the shared one, so every import
and cimport finds those or fails: two back ends never mix.
"""

import os
from importlib.machinery import PathFinder

from fastmines._kernel.base import cpu


def _folder(backend: str, name: str) -> str:
    return os.path.join(__path__[0], "baseline" if backend == cpu.BASELINE else backend, name)


def available_backends() -> list[str]:
    """The back ends that are built and that this machine can run, slowest first."""
    runnable = dict.fromkeys(["portable", cpu.BASELINE, *["avx2"] * cpu.has_avx2()])
    return [name for name in runnable if PathFinder.find_spec("flood", [_folder(name, "reveal")])]


def _chosen_backend() -> str:
    if not (names := available_backends()):
        raise ImportError("the kernel is not built for this machine: install fastmines again")
    name = os.environ.get("FASTMINES_BACKEND") or names[-1]
    if name not in names:
        raise ValueError(
            f"FASTMINES_BACKEND is {name!r}, but this machine offers {', '.join(names)}"
        )
    return name


BACKEND = _chosen_backend()


def path_of(package: str) -> list[str]:
    name = package.rpartition(".")[2]
    return [_folder(BACKEND, name), os.path.join(__path__[0], name)]

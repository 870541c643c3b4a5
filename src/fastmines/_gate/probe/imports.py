"""Makes sure that a side runs its own copy of the project, however that is installed."""

import sys
from collections.abc import Iterable, Sequence
from importlib.machinery import ModuleSpec
from importlib.util import spec_from_file_location
from pathlib import Path
from types import ModuleType

from .records import Plan


def place_in(repository: str | Path, environments: Iterable[str], path: str | Path) -> Path | None:
    """Where a path lies in the project, or None if it is no part of it."""
    real = Path(path).resolve()
    if not real.is_relative_to(repository) or any(map(real.is_relative_to, environments)):
        return None
    return real.relative_to(repository)


class Redirect:
    """Whatever another finder finds in the user's repository is taken from the copy instead."""

    def __init__(self, plan: Plan) -> None:
        self.plan = plan

    def find_spec(
        self, name: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        later = sys.meta_path[sys.meta_path.index(self) + 1 :]
        finders = (finder for finder in later if hasattr(finder, "find_spec"))
        spec = next(filter(None, (f.find_spec(name, path, target) for f in finders)), None)
        if not (spec and spec.has_location and spec.origin):
            return spec
        if not (place := place_in(self.plan.repository, self.plan.environments, spec.origin)):
            return spec
        if not (twin := Path(self.plan.tree, place)).exists():
            raise ModuleNotFoundError(f"git holds no {place} here, for {name!r}", name=name)
        return spec_from_file_location(name, twin)


def stray_module(plan: Plan) -> str | None:
    """The file of a loaded module that is the project's, yet not this side's."""
    side = Path(plan.tree).parent
    for name, module in list(sys.modules.items()):
        members = vars(module) if type(module) is ModuleType else {}  # lazy modules stay asleep
        if not isinstance(file := members.get("__file__"), str):
            continue
        if place_in(plan.repository, plan.environments, file):
            return file
        is_project = any(f"{name}.".startswith(f"{own}.") for own in plan.installed_names)
        if is_project and not Path(file).resolve().is_relative_to(side):
            return file
    return None

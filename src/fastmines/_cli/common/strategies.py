"""Strategies as commands name them."""

import os
import sys
import traceback
from dataclasses import dataclass
from importlib import import_module
from operator import attrgetter
from types import ModuleType
from typing import Any

from fastmines._cli.common.output import StrategyError
from fastmines._cli.common.sources import is_in_this_folder, source_as_loaded
from fastmines._core.types import Counts
from fastmines._kernel.strategy.choice import STRATEGIES
from fastmines._runs.own_code import is_guesser
from fastmines._runs.players import BuiltIn, Own, Played, Player
from fastmines.errors import ClusterError, WrongType, WrongValue

HELP = f"{', '.join(STRATEGIES)}, or MODULE:FUNCTION for one of your own"


@dataclass(frozen=True)
class _Imported(Own):
    sources: dict[str, int | None]
    """Of its module, and of those in this folder that it imported, by `source_as_loaded`."""

    def play(self, *arguments: Any, **options: Any) -> Played:
        for name, source in self.sources.items():
            if source_as_loaded(name) not in (None, source):
                raise ClusterError(
                    f"a worker has another version of the module {name}: "
                    "give the workers this one, and restart them"
                )
        return super().play(*arguments, **options)

    def ask(self, indices: Counts, *arguments: object) -> object:
        """Whatever it raises is the user's to debug, even an error that looks like bad input."""
        try:
            return super().ask(indices, *arguments)
        except Exception:
            raise StrategyError(traceback.format_exc()) from None


def player_named(name: str) -> Player:
    if name in STRATEGIES:
        return BuiltIn(name)
    module_name, _, function_name = name.partition(":")
    module_name = module_name.removesuffix(".py")
    if not all(word.isidentifier() for word in f"{module_name}.{function_name}".split(".")):
        raise WrongValue(f"a strategy is {HELP}, not {name!r}")
    loaded = set(sys.modules)
    module = _users_module(module_name, name)
    local = [module_name, *filter(is_in_this_folder, set(sys.modules) - loaded)]
    try:
        function = attrgetter(function_name)(module)
    except AttributeError:
        raise WrongValue(f"{module_name} has nothing named {function_name}") from None
    if not callable(function):
        raise WrongType(f"{name} is not a function")
    return _Imported(function, is_guesser(function), {one: source_as_loaded(one) for one in local})


def _users_module(module_name: str, strategy: str) -> ModuleType:
    if os.getcwd() not in sys.path:  # as `python -m` has it
        sys.path.insert(0, os.getcwd())
    try:
        return import_module(module_name)
    except Exception as error:
        if isinstance(error, ImportError) and f"{module_name}.".startswith(f"{error.name}."):
            raise  # the module itself is missing
        error.add_note(f"raised as the strategy {strategy} was imported")
        raise StrategyError(traceback.format_exc()) from None

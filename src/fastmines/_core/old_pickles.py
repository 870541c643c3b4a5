"""Brings the pickles of earlier releases up to date, as they are opened.

Each `upgraded_` function takes the state of an object in any format, and returns it in today's.
`tests/pickles` has a sample of each format.
"""

import sys
from dataclasses import replace
from types import ModuleType, SimpleNamespace
from typing import Any

import numpy as np

from fastmines._core import analysts
from fastmines._core.types import BY_HAND, Grounds
from fastmines._kernel.analysis.analyst import Question
from fastmines.views import EXPLODED, FLAG

State = dict[str, Any]

_NUMBERED_REASONS = {0: "safest", 1: "two moves", 4: "forced guess", 16: "endgame"}


class _Attributes:
    """Stands in for a class that is gone, until the object that holds it is upgraded."""


class _SpecWithLimit:
    """Format 3's kind of `EnvSpec`, which turns into a plain one."""

    def __setstate__(self, state: State) -> None:
        from gymnasium.envs.registration import EnvSpec

        own_limit = state.pop("own_limit")
        vars(self).update(state, max_episode_steps=state["max_episode_steps"] or own_limit)
        self.__class__ = EnvSpec  # type: ignore[assignment]


# The classes that are gone, under the public module that a pickle imports before it names them.
_GONE: dict[str, dict[str, type]] = {
    "fastmines.results": {"fastmines._runs.functions.Identity": _Attributes},
    "fastmines.env": {
        "fastmines.env._Episodes": _Attributes,
        "fastmines.env._Rewards": _Attributes,
        "fastmines._episodes.Episodes": _Attributes,
        "fastmines.env._SpecWithLimit": _SpecWithLimit,
    },
}


def provide_gone_classes(public_module: str) -> None:
    for path, stand_in in _GONE[public_module].items():
        module, _, name = path.rpartition(".")
        setattr(sys.modules.setdefault(module, ModuleType(module)), name, stand_in)


def upgraded_result(state: State) -> State:
    state = {"_revision": 1, "_identity": None, "_joins": (), "_efficiencies": None} | state
    if isinstance(state["_identity"], _Attributes):  # format 2
        state["_identity"] = SimpleNamespace(**vars(state["_identity"]))
    no_trails = (np.empty(0, np.uint16),) * (len(state["_joins"]) + 1)
    return {"_trails": no_trails} | state


def upgraded_replay(state: State) -> State:
    """Up to format 3, it had a list of moves with their risks, and no times or clicks."""
    state = {"_made": None} | state
    if "_clicks" in state:
        return state
    shape = state["_layout"].shape
    moves, is_exact = state["_moves"], state.pop("_is_exact", True)
    cells = np.array([state.pop("_start"), *(move.cell for move in moves)])
    state["_clicks"] = np.ravel_multi_index(tuple(cells.T), shape).astype(np.int64)
    state["_guesses"] = {at: (move.risk, is_exact) for at, move in enumerate(moves) if move.guess}
    state["_by_hand"] = None
    if not state["_strategy"]:  # a chord is known only by several cells that showed together
        shown = state["_opened_by"].flat[state["_clicks"]]
        in_chord = np.bincount(shown)[shown] > 1
        state["_by_hand"] = np.array([(np.nan, flag) for flag in in_chord], BY_HAND)
    return state


def upgraded_positions(state: State) -> State:
    if "exact" in state and "_exact" not in state:
        return state
    state = {"_seed": 0} | state
    exact = state.pop("_exact", None)
    if "exact" not in state:
        state["exact"] = (
            analysts.weigh(state["views"], state["mines"])[1] if exact is None else exact
        )
    if state.get("_turns") is None:
        state["_turns"] = np.outer(state["indices"], [1, 0]).astype(np.int64)
    return state


def upgraded_analysis(state: State) -> State:
    if len(state["_grounds"]) > 2:
        return state
    state = {"_density": 0.5} | state
    view, chances = state["view"], state["probabilities"]
    reason, figure = state["_grounds"]
    if "_total" not in state:  # format 1
        reason = _NUMBERED_REASONS[reason]
        state["_total"] = round(np.nansum(chances) + (view == EXPLODED).sum())
    if "_trust_flags" not in state:  # format 2
        state["_trust_flags"] = bool((chances[view == FLAG] == 1).all())
    weighed, searched = _weighed_again(state, reason, state.pop("_strategy", "lookahead"))
    return state | {"_grounds": (reason, figure, weighed, searched)}


def _weighed_again(state: State, reason: str, strategy: str) -> tuple[Any, int]:
    """Up to format 3, an analysis did not keep the cells that its strategy weighed."""
    if reason not in ("two moves", "outlook", "narrow search"):
        return (), 0
    shape, shown, _ = state.get("_solved") or (state["view"].shape, state["view"].tobytes(), b"")
    view = np.ndarray(shape, np.int8, shown)
    with analysts.borrowed(shape) as analyst:
        question = Question(analyst, view, state["_total"], state["_trust_flags"])
        grounds: Grounds = question.analyze(strategy, np.empty(shape))[2]
    return grounds[2:] if grounds[0] == reason else ((), 0)


def upgraded_environment(state: State) -> State:
    state = dict(state)
    if isinstance(state["_episodes"], _Attributes):
        state["_episodes"] = vars(state["_episodes"])
    if "dealing" in state["_episodes"]:
        _upgrade_format_1_environment(state)
    if (spec := state.get("_spec")) and spec.max_episode_steps is None:
        state["_spec"] = replace(spec, max_episode_steps=state["_episodes"]["max_steps"])
    return state


def _upgrade_format_1_environment(state: State) -> None:
    """Its batch knew the start, had the seed, and counted the layouts."""
    old = state["_episodes"]
    batch, steps = old["batch"], old["steps"]
    state["_episodes"] = {
        **{name: old[name] for name in ("spec", "batch", "max_steps", "steps")},
        "start": batch.start,
        "rewards": tuple(vars(old["rewards"]).values()),
        "one_hot": False,
        "ended": ((steps > 0) & (batch.status != 0)) | (steps >= old["max_steps"]),
        "seeds": [batch.seed] * len(batch),
        "deck_of": [0] * len(batch),
        "next_indices": [batch._next_index] * len(batch),
    }
    # A generator that is the source of its seed, so that a reset goes on with that seed's layouts.
    if state.get("_np_random") is None:
        state |= {"_np_random": np.random.default_rng(), "_np_random_seed": -1}
    state["_source"] = state["_np_random"]
    if "_is_over" in state:  # a single environment
        state["_spec"] = state.pop("spec", None)
    for name in ("_is_over", "_ended"):
        state.pop(name, None)

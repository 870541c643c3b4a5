"""Gymnasium environments. Importing this module registers `Minesweeper-v0`."""

import inspect
import operator
import warnings
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from fastmines._core import old_pickles, pictures
from fastmines._core.arrays import as_mask, rectangular
from fastmines._core.checks import one_of, whole_number
from fastmines._core.deck import checked_index
from fastmines._core.extras import needs_extra
from fastmines._core.types import View
from fastmines.batch import Batch
from fastmines.env._episodes import Episodes, Flags, Observations
from fastmines.errors import WrongType, WrongValue
from fastmines.spec import Spec
from fastmines.views import EXPLODED, HIDDEN, Status

with needs_extra("gym"):
    import gymnasium
    from gymnasium.envs.registration import EnvSpec
    from gymnasium.spaces import Box, Discrete
    from gymnasium.vector import AutoresetMode, VectorEnv
    from gymnasium.vector.utils import batch_space

Info = dict[str, Any]
_METADATA: Info = {"render_modes": ["ansi", "rgb_array"], "render_fps": 4}
_OPTIONS = list(inspect.signature(Episodes).parameters)[1:]
_NAME = "Minesweeper-v0"
_WON, _NEXT_STEP, _ONE_GAME = Status.WON.value, AutoresetMode.NEXT_STEP, np.ones(1, np.bool_)
old_pickles.provide_gone_classes(__name__)


class _Environment:
    """What the two environments share."""

    np_random: np.random.Generator
    np_random_seed: Any
    render_mode: str | None
    # The generator that the layouts' seed came from, so that a new one is noticed.
    _source: np.random.Generator | None = None

    def _set_up(self, size: int, render_mode: str | None, options: Info) -> tuple[Any, Any]:
        """Returns the spaces of one game."""
        if unknown := options.keys() - _OPTIONS:
            raise WrongType(f"{min(unknown)!r} is no option: the options are {', '.join(_OPTIONS)}")
        modes = _METADATA["render_modes"]
        self.render_mode = (
            None if render_mode is None else one_of(render_mode, "render_mode", modes)
        )
        self._episodes = episodes = Episodes(size, **options)
        low, high = (0, 1) if episodes.one_hot else (EXPLODED, 8)
        return Box(low, high, episodes.shape, episodes.dtype.type), Discrete(episodes.spec.cells)

    @property
    def batch(self) -> Batch:
        """The games, for their views, layouts and probabilities. Move only through `step`."""
        return self._episodes.batch

    def _restart(self, seed: int | Sequence[int | None] | None, chosen: Flags, index: Any) -> None:
        if seed is None and self._source is not self.np_random:
            is_known = self.np_random_seed >= 0
            seed = self.np_random_seed if is_known else int(self.np_random.integers(2**63))
        if seed is not None:
            self._episodes.take_seeds(seed, chosen, index or 0)
            self._source = self.np_random
        if index is not None:
            self._episodes.skip_to(index, chosen)
        self._episodes.referee.reset(chosen)

    def _render(self, view: View) -> Any:
        if self.render_mode == "ansi":
            return pictures.as_text(pictures.of_view(view))
        return pictures.as_pixels(view)

    def __getstate__(self) -> Info:
        return vars(self) | {"_episodes": self._episodes.saved()}

    def __setstate__(self, state: Info) -> None:
        state = old_pickles.upgraded_environment(state)
        vars(self).update(state, _episodes=Episodes.restored(state["_episodes"]))


def _index_option(options: Info | None, *others: str) -> int | None:
    if not options:
        return None
    if unknown := options.keys() - {"index", *others}:
        known = " and ".join(map(repr, ["index", *others]))
        warnings.warn(f"reset ignores the option {min(unknown)!r}: it takes {known}", stacklevel=3)
    return checked_index(options["index"], 1) if "index" in options else None


def _checked_seed(seed: object) -> int | None:
    return None if seed is None else whole_number(seed, "seed")


def _as_batch_of_one(action: ArrayLike, spec: Spec) -> NDArray[Any]:
    """A model that takes one observation often answers with an array of one action."""
    array = rectangular(action, "action")
    if array.dtype == np.bool_ and array.shape[-2:] == spec.shape and array.size == spec.cells:
        return array.reshape(1, *spec.shape)
    if array.size != 1 or array.dtype == np.bool_:
        raise WrongValue(
            f"an action is one integer, row * cols + col, or booleans of the shape {spec.shape}, "
            f"not {array.dtype} of the shape {array.shape}"
        )
    return array.reshape(1)


class MinesweeperEnv(_Environment, gymnasium.Env[Observations, np.int64]):
    """One game. An observation is a view, and an action is `row * cols + col`."""

    metadata = _METADATA

    def __init__(
        self, preset: Spec | str | None = None, *, render_mode: str | None = None, **options: Any
    ) -> None:
        options["preset"] = preset
        self.observation_space, self.action_space = self._set_up(1, render_mode, options)
        self.spec = replace(gymnasium.spec(_NAME), kwargs=options | {"render_mode": render_mode})

    @property
    def spec(self) -> EnvSpec | None:
        return self._spec

    @spec.setter
    def spec(self, spec: EnvSpec | None) -> None:
        """`gymnasium.make` gives one with no limit, but loops and wrappers look for ours there."""
        self._spec = spec and replace(spec, max_episode_steps=self._episodes.max_steps)

    def action_masks(self) -> Flags:
        """True at each hidden cell, as sb3-contrib asks for it."""
        masks: Flags = self._episodes.batch.views.ravel() == HIDDEN
        return masks

    def _observe(self) -> tuple[Observations, Info]:
        episodes = self._episodes
        view, hidden = episodes.observe()
        index, won = episodes.indices.item(), episodes.status.item() == _WON
        return view, {"action_mask": hidden, "index": index, "is_success": won}

    def reset(
        self, *, seed: int | None = None, options: Info | None = None
    ) -> tuple[Observations, Info]:
        seed, index = _checked_seed(seed), _index_option(options)
        if seed is not None:
            super().reset(seed=seed)
        self._restart(seed, _ONE_GAME, index)
        return self._observe()

    def step(self, action: Any) -> tuple[Observations, float, bool, bool, Info]:
        episodes = self._episodes
        try:
            reward, terminated, truncated = episodes.referee.step_one(operator.index(action))
        except (TypeError, OverflowError):  # an array, or something to explain
            earned, over, cut, _ = episodes.step(_as_batch_of_one(action, episodes.spec), False)
            reward, terminated, truncated = earned.item(), over.item(), cut.item()
        view, info = self._observe()
        return view, reward, terminated, truncated, info

    def render(self) -> Any:
        return self.render_mode and self._render(self._episodes.batch.views[0])


class MinesweeperVectorEnv(_Environment, VectorEnv[Observations, NDArray[np.int64], NDArray[Any]]):
    """Many games, stepped in one kernel call."""

    metadata = _METADATA | {"autoreset_mode": AutoresetMode.NEXT_STEP}

    def __init__(
        self,
        num_envs: int = 1,
        preset: Spec | str | None = None,
        *,
        render_mode: str | None = None,
        max_episode_steps: int | None = None,
        autoreset_mode: AutoresetMode | str = AutoresetMode.NEXT_STEP,
        **options: Any,
    ) -> None:
        self.num_envs = whole_number(num_envs, "num_envs", 1)
        if not isinstance(autoreset_mode, AutoresetMode):
            modes = [mode.value for mode in AutoresetMode]
            autoreset_mode = AutoresetMode(one_of(autoreset_mode, "autoreset_mode", modes))
        self.metadata = _METADATA | {"autoreset_mode": autoreset_mode}
        spaces = self._set_up(self.num_envs, render_mode, options | {"preset": preset})
        if max_episode_steps not in (None, -1):  # -1 is Gymnasium's way to ask for no limit
            limit = whole_number(max_episode_steps, "max_episode_steps", 1)
            self._episodes.max_steps = min(self._episodes.max_steps, limit)
            self._episodes.engage()
        self.single_observation_space, self.single_action_space = spaces
        self.observation_space = batch_space(self.single_observation_space, self.num_envs)
        self.action_space = batch_space(self.single_action_space, self.num_envs)

    def action_masks(self) -> Flags:
        """True at each hidden cell, with a row for each game."""
        masks: Flags = self._episodes.batch.views.reshape(self.num_envs, -1) == HIDDEN
        return masks

    def _observe(self, present: Flags | None = None) -> tuple[Observations, Info]:
        episodes = self._episodes
        views, hidden = episodes.observe(len(episodes.steps))
        if present is None:
            present = np.empty(len(views), np.bool_)
            present.fill(True)
        return views, {
            "action_mask": hidden,
            "index": episodes.indices.copy(),
            "is_success": episodes.status == _WON,
            "_action_mask": present,
            "_index": present.copy(),
            "_is_success": present.copy(),
        }

    def reset(
        self, *, seed: int | Sequence[int | None] | None = None, options: Info | None = None
    ) -> tuple[Observations, Info]:
        size, index = len(self._episodes.steps), _index_option(options, "reset_mask")
        mask = (options or {}).get("reset_mask")
        chosen = np.ones(size, np.bool_) if mask is None else as_mask(mask, size)
        if isinstance(seed, Sequence | np.ndarray):
            seed = list(map(_checked_seed, seed))
            if len(seed) != size:
                raise WrongValue(f"give one seed, or a list of {size}, not of {len(seed)}")
        else:
            super().reset(seed=(seed := _checked_seed(seed)))
        self._restart(seed, chosen, index)
        return self._observe(chosen.copy())

    def step(
        self, actions: ArrayLike
    ) -> tuple[Observations, NDArray[np.float64], Flags, Flags, Info]:
        episodes, mode = self._episodes, self.metadata["autoreset_mode"]
        rewards, terminated, truncated, ended = episodes.step(actions, mode is _NEXT_STEP)
        last = self._end_episodes() if ended and mode is AutoresetMode.SAME_STEP else None
        views, info = self._observe()
        return views, rewards, terminated, truncated, info | last if last else info

    def _end_episodes(self) -> Info:
        """Reset those that have ended, and return the keys that tell how they did."""
        ended = self._episodes.ended.copy()
        views, info = self._observe(ended.copy())
        last_views = np.full(len(ended), None, object)
        for slot in np.flatnonzero(ended).tolist():
            last_views[slot] = views[slot].copy()
        for values in info.values():
            values[~ended] = 0
        self._episodes.referee.reset(ended)
        return {
            "final_obs": last_views,
            "_final_obs": ended,
            "final_info": info,
            "_final_info": ended.copy(),
        }

    def render(self) -> tuple[Any, ...] | None:
        return tuple(map(self._render, self._episodes.batch.views)) if self.render_mode else None


gymnasium.register(
    _NAME,
    entry_point="fastmines.env:MinesweeperEnv",
    vector_entry_point="fastmines.env:MinesweeperVectorEnv",
)

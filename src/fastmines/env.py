"""Gymnasium environments. Importing this module registers `Minesweeper-v0`."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from fastmines import _pictures
from fastmines._base.checks import one_of, whole_number
from fastmines._base.extras import needs_extra
from fastmines._base.types import CellLike, View
from fastmines._presets import changed_preset
from fastmines.batch import Batch
from fastmines.spec import Spec
from fastmines.views import EXPLODED, HIDDEN, Status

with needs_extra("gym"):
    import gymnasium
    from gymnasium.spaces import Box, Discrete
    from gymnasium.vector import AutoresetMode, VectorEnv
    from gymnasium.vector.utils import batch_space

Flags = NDArray[np.bool_]
Info = dict[str, Any]
_METADATA: Info = {"render_modes": ["ansi", "rgb_array"], "render_fps": 4}


@dataclass(frozen=True)
class _Rewards:
    win: float
    loss: float
    progress: float
    idle: float


class _Episodes:
    """The games, rewards and step limit of both environments. docs/gymnasium.md has the options."""

    def __init__(
        self,
        size: int,
        preset: Spec | str | None = None,
        *,
        rows: int | None = None,
        cols: int | None = None,
        mines: int | None = None,
        first_click: str = "safe",
        start: CellLike | None = None,
        no_guess: bool = False,
        win_reward: float = 1.0,
        loss_reward: float = -1.0,
        progress_reward: float = 1.0,
        idle_reward: float = 0.0,
        max_steps: int | None = None,
    ) -> None:
        if all(option is None for option in (preset, rows, cols, mines)):
            preset = "beginner"
        self.spec = changed_preset(preset, rows, cols, mines)
        self.dealing: Info = {"first_click": first_click, "start": start, "no_guess": no_guess}
        self.rewards = _Rewards(
            *map(float, [win_reward, loss_reward, progress_reward, idle_reward])
        )
        self.max_steps = 2 * self.spec.cells
        if max_steps is not None:
            self.max_steps = whole_number(max_steps, "max_steps", 1)
        self.batch, self.steps = Batch(self.spec, size, **self.dealing), np.zeros(size, np.int64)

    def spaces(self) -> tuple[Any, Any]:
        return Box(EXPLODED, 8, self.spec.shape, np.int8), Discrete(self.spec.cells)

    def reset(self, seed: int | None = None, mask: Flags | None = None) -> None:
        if seed is None:
            self.batch.reset(mask)
        elif mask is None:
            self.batch = Batch(self.spec, len(self.batch), seed=seed, **self.dealing)
        else:
            raise ValueError("a seed restarts every game, so it cannot go with a reset_mask")
        self.steps[... if mask is None else mask] = 0

    def step(self, actions: ArrayLike) -> tuple[NDArray[np.float64], Flags, Flags]:
        opened = self.batch.step(actions)
        status, safe_cells = self.batch.status, self.spec.cells - self.spec.mines
        rewards = np.where(opened, opened * (self.rewards.progress / safe_cells), self.rewards.idle)
        rewards[status == Status.WON] = self.rewards.win
        rewards[status == Status.LOST] = self.rewards.loss
        self.steps += 1
        terminated = status != Status.PLAYING
        return rewards, terminated, self.steps >= self.max_steps

    def action_masks(self) -> NDArray[np.int8]:
        masks: NDArray[np.int8] = (self.batch.views == HIDDEN).view(np.int8)
        return masks.reshape(len(self.batch), -1)


def _checked_mode(mode: str | None) -> str | None:
    return None if mode is None else one_of(mode, "render_mode", _METADATA["render_modes"])


def _render(view: View, mode: str) -> Any:
    return (
        _pictures.as_text(_pictures.of_view(view)) if mode == "ansi" else _pictures.as_pixels(view)
    )


class MinesweeperEnv(gymnasium.Env[View, np.int64]):
    """One game. An observation is a view, and an action is `row * cols + col`."""

    metadata = _METADATA

    def __init__(
        self, preset: Spec | str | None = None, *, render_mode: str | None = None, **options: Any
    ) -> None:
        self._episodes, self.render_mode = (
            _Episodes(1, preset, **options),
            _checked_mode(render_mode),
        )
        self.observation_space, self.action_space = self._episodes.spaces()
        self._is_over = False

    def _observe(self) -> tuple[View, Info]:
        batch = self._episodes.batch
        info = {"action_mask": self._episodes.action_masks()[0], "index": int(batch.indices[0])}
        return batch.views[0].copy(), info

    def reset(self, *, seed: int | None = None, options: Info | None = None) -> tuple[View, Info]:
        super().reset(seed=seed)
        self._episodes.reset(seed)
        self._is_over = False
        return self._observe()

    def step(self, action: int | np.integer[Any]) -> tuple[View, float, bool, bool, Info]:
        rewards, terminated, truncated = self._episodes.step(np.array([action]))
        reward, self._is_over = 0.0 if self._is_over else float(rewards[0]), bool(terminated[0])
        view, info = self._observe()
        return view, reward, self._is_over, bool(truncated[0]), info

    def render(self) -> Any:
        return self.render_mode and _render(self._episodes.batch.views[0], self.render_mode)


class MinesweeperVectorEnv(VectorEnv[View, NDArray[np.int64], NDArray[Any]]):
    """Many games in one `Batch`. The step after an episode's end resets it, whatever the action."""

    metadata = _METADATA | {"autoreset_mode": AutoresetMode.NEXT_STEP}

    def __init__(
        self,
        num_envs: int = 1,
        preset: Spec | str | None = None,
        *,
        render_mode: str | None = None,
        max_episode_steps: int | None = None,
        **options: Any,
    ) -> None:
        self.num_envs = whole_number(num_envs, "num_envs", 1)
        self.render_mode = _checked_mode(render_mode)
        self._episodes = episodes = _Episodes(self.num_envs, preset, **options)
        if max_episode_steps not in (None, -1):  # -1 is Gymnasium's way to ask for no limit
            limit = whole_number(max_episode_steps, "max_episode_steps", 1)
            episodes.max_steps = min(episodes.max_steps, limit)
        self.single_observation_space, self.single_action_space = episodes.spaces()
        self.observation_space = batch_space(self.single_observation_space, self.num_envs)
        self.action_space = batch_space(self.single_action_space, self.num_envs)
        self._ended: Flags = np.zeros(self.num_envs, np.bool_)

    def _observe(self) -> tuple[View, Info]:
        batch = self._episodes.batch
        info = {"action_mask": self._episodes.action_masks(), "index": batch.indices.copy()}
        present = {f"_{key}": np.ones(self.num_envs, np.bool_) for key in info}
        return batch.views.copy(), info | present

    def reset(self, *, seed: int | None = None, options: Info | None = None) -> tuple[View, Info]:
        mask = (options or {}).get("reset_mask")
        self._episodes.reset(seed, mask)
        super().reset(seed=seed)
        self._ended[... if mask is None else mask] = False
        return self._observe()

    def step(self, actions: ArrayLike) -> tuple[View, NDArray[np.float64], Flags, Flags, Info]:
        rewards, terminated, truncated = self._episodes.step(actions)
        self._episodes.reset(mask=self._ended)
        rewards[self._ended] = terminated[self._ended] = truncated[self._ended] = False
        self._ended = terminated | truncated
        views, info = self._observe()
        return views, rewards, terminated, truncated, info

    def render(self) -> tuple[Any, ...] | None:
        mode = self.render_mode
        return tuple(_render(view, mode) for view in self._episodes.batch.views) if mode else None


gymnasium.register(
    "Minesweeper-v0",
    entry_point="fastmines.env:MinesweeperEnv",
    vector_entry_point="fastmines.env:MinesweeperVectorEnv",
)

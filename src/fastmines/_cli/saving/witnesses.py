"""How `--resume` tells that each strategy is still the one that played the saved games."""

import base64
import sys
from collections import Counter, deque
from collections.abc import Callable, Iterable
from itertools import groupby
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from fastmines._kernel.strategy.choice import REVISIONS
from fastmines._runs.own_code import Identity, digest_without_luck
from fastmines._runs.players import BuiltIn, Own, Player
from fastmines._runs.statistics import paired_gain
from fastmines._runs.trails import ENOUGH_GAMES, Trails, were_won

# Plays some layouts of one step of a sweep again.
PlayAgain: TypeAlias = Callable[[int, range], Trails]

# A function that plays at random is taken for changed only if chance is less likely than this.
_FLUKE = 1e-6
# If so few games differ, rare luck may be the cause, and it takes many more plays to show itself.
_FEW_GAMES, _MANY_PLAYS = 10, 10
_STORED = np.dtype("<u2")


class Finding(NamedTuple):
    has_changed: bool
    doubt: str = ""
    """Why a change may have been missed."""


class Revision:
    """A built-in strategy changes only with a release, which then raises its revision."""

    def __init__(self, player: BuiltIn) -> None:
        self._name = f"revision {REVISIONS[player.name]}"

    def add(self, step: int, numbers: range, trails: Trails, unit: int) -> None:
        """Its games need no witness."""

    def state(self) -> str:
        return self._name

    def resume(self, saved: str, play_again: PlayAgain) -> Finding:
        return Finding(saved != self._name)


class _Group(NamedTuple):
    """Games that shared a function's calls, and so are played again together."""

    step: int
    first: int
    trails: Trails


class Witnesses:
    """The trails of a function's first games in each step of a run, and of its latest."""

    def __init__(self, player: Own) -> None:
        self._function = player.function
        self._code = {
            "python": sys.implementation.cache_tag,
            "digest": digest_without_luck(self._function),
        }
        self._first, self._latest = deque[_Group](), deque[_Group]()
        self._firsts_by_step = Counter[int]()

    def add(self, step: int, numbers: range, trails: Trails, unit: int) -> None:
        for at in range(0, len(numbers), unit):
            self._keep(_Group(step, numbers[at], trails[at : at + unit].copy()))

    def _keep(self, group: _Group) -> None:
        if self._firsts_by_step[group.step] < ENOUGH_GAMES:
            self._firsts_by_step[group.step] += len(group.trails)
            self._first.append(group)
            return
        self._latest.append(group)
        while _games_in(self._latest) - len(self._latest[0].trails) >= ENOUGH_GAMES:
            self._latest.popleft()

    def state(self) -> dict[str, Any]:
        groups = [
            [step, first, base64.b64encode(trails.astype(_STORED).tobytes()).decode()]
            for step, first, trails in self._first + self._latest
        ]
        return {"code": self._code, "groups": groups}

    def resume(self, saved: dict[str, Any] | str | None, play_again: PlayAgain) -> Finding:
        """Take over the saved witnesses, and see whether the function still plays as they say."""
        if not isinstance(saved, dict):  # format 3 had a digest of its code and values, if any
            has_changed = saved is not None and saved != Identity(self._function).digest
            return Finding(has_changed, "an older fastmines saved no games to check it by")
        for step, first, text in saved["groups"]:
            self._keep(_Group(step, first, np.frombuffer(base64.b64decode(text), _STORED)))
        return self._compare(play_again, saved["code"]) if self._first else Finding(False)

    def _compare(self, play_again: PlayAgain, saved_code: dict[str, Any]) -> Finding:
        before = np.concatenate([group.trails for group in self._first + self._latest])
        now = self._played_again(play_again)
        if not (differing := np.count_nonzero(now != before)):
            return Finding(False)
        for _ in range(_MANY_PLAYS if differing <= _FEW_GAMES else 1):
            again = self._played_again(play_again)
            if not np.array_equal(now, again):
                break
        else:
            return Finding(True)
        # One that keeps state, such as a seeded generator, can repeat only the start of its run.
        start = slice(len(self._first[0].trails))
        plays_otherwise = (now != before)[start].any() and _stands_out(before, now, again)
        has_changed = bool(plays_otherwise) or self._has_other_code(saved_code)
        return Finding(has_changed, "it does not repeat its moves")

    def _played_again(self, play_again: PlayAgain) -> Trails:
        """Groups that follow each other go as one range, so that workers can share them."""
        found = []
        for stretch in (self._first, self._latest):
            for step, alike in groupby(stretch, lambda group: group.step):
                groups = list(alike)
                first = groups[0].first
                found.append(play_again(step, range(first, first + _games_in(groups))))
        return np.concatenate(found)

    def _has_other_code(self, saved: dict[str, Any]) -> bool:
        """Another Python has other bytecode, which then says nothing."""
        return saved["python"] == self._code["python"] and saved != self._code


def witness_for(player: Player) -> Revision | Witnesses:
    return Revision(player) if isinstance(player, BuiltIn) else Witnesses(player)


def _games_in(groups: Iterable[_Group]) -> int:
    return sum(len(group.trails) for group in groups)


def _stands_out(before: Trails, now: Trails, again: Trails) -> bool:
    """Whether the first of three plays differs from the others by more than their own luck.

    It does if it won another share of the games, or if it has fewer games in common with the second
    than the third has.
    """
    wins_before, wins_now = were_won(before), were_won(now)
    return (
        _is_clearly_more(wins_before, wins_now)
        or _is_clearly_more(wins_now, wins_before)
        or _is_clearly_more(again == now, before == now)
    )


def _is_clearly_more(one: NDArray[np.bool_], other: NDArray[np.bool_]) -> bool:
    gain, _, p = paired_gain(int((one > other).sum()), int((one < other).sum()), len(one))
    return gain > 0 and p < _FLUKE

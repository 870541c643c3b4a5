"""Everything that decides which layout has which number."""

import os
from typing import Any, NamedTuple

import numpy as np

from fastmines._core.checks import one_of, whole_number
from fastmines._core.limits import check_solver_size
from fastmines._core.presets import SpecLike, as_spec
from fastmines._core.types import Cell, CellLike, Counts, Layout
from fastmines._kernel.base.arguments import checked_cell
from fastmines._kernel.base.stopping import StopFlag
from fastmines._kernel.play.dealer import Dealer
from fastmines.errors import WrongType, WrongValue
from fastmines.spec import Spec

# How far from the start each rule keeps mines.
CLEARANCES = {"safe": 0, "opening": 1, "any": -1}
INDEX_LIMIT = 2**63 - 1
REPAIR = "repair"


class Deck(NamedTuple):
    """The numbered layouts of one seed. `make_deck` builds one from a caller's arguments."""

    spec: Spec
    seed: int
    first_click: str
    start: Cell
    no_guess: bool | str

    @property
    def rule(self) -> str:
        """The first-click rule in force: a layout that needs no guess cannot start on a mine."""
        return "safe" if self.no_guess and self.first_click == "any" else self.first_click

    def dealer(self) -> Dealer:
        spec, seed, _, (row, col), no_guess = self
        clearance, repairs = CLEARANCES[self.rule], no_guess == REPAIR
        return Dealer(
            spec.rows, spec.cols, spec.mines, clearance, row, col, bool(no_guess), seed, repairs
        )

    def layout(self, index: int, flag: StopFlag | None = None) -> Layout:
        layout = np.empty(self.spec.shape, np.bool_)
        self.dealer().deal_stack(layout, index, 1, flag)
        return layout

    def numbers_of(self, numbers: range) -> Counts:
        return np.arange(numbers.start, numbers.stop, dtype=np.int64)

    def starts_of(self, numbers: range) -> Counts:
        """Each game's start, as a flat index."""
        return np.full(len(numbers), self.start[0] * self.spec.cols + self.start[1], np.int64)

    def to_dict(self) -> dict[str, Any]:
        spec = {"rows": self.spec.rows, "cols": self.spec.cols, "mines": self.spec.mines}
        return {**self._asdict(), "spec": spec, "start": list(self.start)}


def make_deck(
    spec: SpecLike,
    seed: int | None,
    first_click: str,
    start: CellLike | None,
    no_guess: bool | str,
    *,
    player_starts: bool = False,
) -> Deck:
    """With `player_starts`, a missing start stands for any cell, so the mines must fit all."""
    spec = as_spec(spec)
    first_click = one_of(first_click, "first_click", CLEARANCES)
    no_guess = _checked_no_guess(no_guess)
    seed = checked_seed(seed)
    if no_guess:
        check_solver_size(*spec.shape)
    if start is not None:
        cell = checked_cell(start, spec.rows, spec.cols)
    else:
        cell = _default_opening(spec) if first_click == "opening" else (0, 0)
    if first_click == "opening" and spec.mines > (room := room_beside_opening(spec, cell)):
        where = "every cell" if start is None and player_starts else cell
        mines = "1 mine leaves" if spec.mines == 1 else f"{spec.mines} mines leave"
        raise WrongValue(
            f"{mines} no room for an opening at {where} on "
            f"{spec.rows}x{spec.cols}: at most {room} fit"
        )
    return Deck(spec, seed, first_click, cell, no_guess)


def checked_seed(seed: int | None) -> int:
    """None stands for a fresh one."""
    if seed is None:
        return int.from_bytes(os.urandom(8))
    return whole_number(seed, "seed", 0, 2**64 - 1)


def _checked_no_guess(value: object) -> bool | str:
    if value in (False, True):
        return bool(value)
    if value != REPAIR:
        raise WrongType(f"no_guess must be True, False or {REPAIR!r}, not {value!r:.60}")
    return REPAIR


def _default_opening(spec: Spec) -> Cell:
    return min(3, spec.rows // 2), min(3, spec.cols // 2)


def room_beside_opening(spec: Spec, start: Cell | None = None) -> int:
    """The most mines that fit around an opening at `start`, or at any cell."""
    # The default start has as many neighbours as any cell has, so it is the tightest fit.
    row, col = start or _default_opening(spec)
    rows = min(row + 2, spec.rows) - max(row - 1, 0)
    return spec.cells - rows * (min(col + 2, spec.cols) - max(col - 1, 0))


def checked_index(index: int, count: int) -> int:
    return whole_number(index, "index", 0, INDEX_LIMIT - count)


def checked_range(index: int, count: int, name: str) -> range:
    count = whole_number(count, name, 0, INDEX_LIMIT)
    first = checked_index(index, count)
    return range(first, first + count)

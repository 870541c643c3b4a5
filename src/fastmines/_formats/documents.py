"""A file as it was read."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from fastmines._core.types import Cell, Layout
from fastmines._formats.grids import Grids
from fastmines._formats.recorded.mouse import Tape
from fastmines.errors import FormatError


class Document(NamedTuple):
    stacks: Sequence[Grids]
    """In the order of the file."""
    click: Cell | None = None
    """One that is stated for its only board, even if it lies outside."""
    format: str = ""
    tapes: Sequence[Callable[[], Tape]] = ()
    """In a recording, what decodes the events of each game. Each has a stack of its own."""

    @property
    def grid_count(self) -> int:
        return sum(map(len, self.stacks))

    def grids(self) -> list[Grids]:
        """One at a time."""
        return [grid for stack in self.stacks for grid in stack]

    def only_grid(self) -> Grids:
        if self.grid_count != 1:
            raise FormatError(f"expected one board, but found {self.grid_count}")
        return self.stacks[0]

    def layouts(self) -> list[Layout]:
        """As stacks."""
        return [stack.layouts for stack in self.stacks]

    def starts(self) -> list[Cell | None]:
        starts: list[Cell | None] = []
        for stack in self.stacks:
            starts += [facts.start for facts in stack.facts] or [None] * len(stack)
        return starts

    def game_numbers(self) -> range:
        if not self.tapes:
            raise FormatError(f"its format is {self.format}, which holds no recording of a game")
        return range(len(self.tapes))

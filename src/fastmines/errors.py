"""The errors that fastmines raises on purpose.

Each is a kind of the built-in error that the docs name. Its own type tells the commands and the
server that the fault lies in the input. A plain `TypeError` is then a bug, and is shown as one.
"""

from __future__ import annotations

TYPE_CHECKING = False  # importing `typing` would take longer than the rest of the package
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

    from fastmines._core.types import Cell

    _Conflict = tuple[list[Cell], bool, bool]  # as `cells`, `total` and `minimal`


class BadInput(Exception):
    """A mistake in what the caller gave."""

    _places: tuple[str, ...] = ()
    """Where it lies, from the outside in, such as a file and a game. They start the message."""

    def _locate(self, place: str) -> None:
        """For those who pass the error on, and know more of where it lies."""
        self._places = (place, *self._places)

    def _placed(self, message: str) -> str:
        return ": ".join([*self._places, message])

    def __str__(self) -> str:
        return self._placed(super().__str__())


class WrongType(BadInput, TypeError):
    pass


class WrongValue(BadInput, ValueError):
    pass


class WrongIndex(BadInput, IndexError):
    pass


class FormatError(WrongValue):
    """A file or text does not hold what its format calls for, or could mean two things.

    A `cell` or a `row` is named between the `text` and the `rest`. `mark` is the mark in doubt, and
    `advice` ends the message with the option that would settle it.
    """

    def __init__(
        self,
        text: str = "",
        rest: str = "",
        *,
        cell: Cell | None = None,
        row: int | None = None,
        mark: str | None = None,
        advice: str = "",
    ) -> None:
        name = str(cell) if cell else "" if row is None else f"row {row}"
        super().__init__(f"{text}{name}{rest}. {advice}" if advice else f"{text}{name}{rest}")
        self.cell, self.row, self.mark, self.advice = cell, row, mark, advice
        self._around_name = text, rest

    @property
    def cause(self) -> str:
        """The message without its advice."""
        return str(self).removesuffix(f". {self.advice}")

    def _cause_naming(self, cell_or_row: str) -> str:
        """For those who count cells in another way."""
        return self._placed(cell_or_row.join(self._around_name))


class MissingTotal(FormatError):
    """A position does not state its mine total, and the caller gave none."""


class ImpossiblePosition(WrongValue):
    """No layout fits a view's numbers and the mine total."""

    cell: Cell | None = None
    """The number at which the solver met a contradiction, or None if that was at the total."""
    _search: Callable[[], _Conflict] | None = None
    _conflict: _Conflict | None = None

    def __init__(
        self, *args: object, cell: Cell | None = None, search: Callable[[], _Conflict] | None = None
    ) -> None:
        super().__init__(*args)
        self.cell, self._search = cell, search

    def _found(self) -> _Conflict:
        """The search can take a second, so it waits until it is needed."""
        if self._conflict is None and self._search:
            self._conflict = self._search()
        return self._conflict or (([self.cell], False, False) if self.cell else ([], True, True))

    @property
    def cells(self) -> list[Cell]:
        """Numbers that contradict each other, or the total."""
        return list(self._found()[0])

    @property
    def total(self) -> bool:
        """Whether it takes the mine total too to contradict `cells`."""
        return self._found()[1]

    @property
    def minimal(self) -> bool:
        """None of `cells` can go. False if the budget ran out before that was certain."""
        return self._found()[2]

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), self.args, vars(self) | {"_conflict": self._found(), "_search": None}


class ClusterError(RuntimeError):
    """A cluster cannot do the work: it has no workers, or they have another version."""

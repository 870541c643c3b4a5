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

    A message that names a `cell` or a `row` is given as two parts, to go before and after that
    name. `mark` is the mark in doubt, and `advice` says what option would settle it.
    """

    def __init__(
        self,
        *parts: str,
        cell: Cell | None = None,
        row: int | None = None,
        mark: str | None = None,
        advice: str = "",
    ) -> None:
        super().__init__(*parts)
        self.cell, self.row, self.mark, self.advice = cell, row, mark, advice

    def _cause_naming(self, cell_or_row: str) -> str:
        return self._placed(cell_or_row.join(map(str, self.args)))

    @property
    def cause(self) -> str:
        """The message without its advice."""
        return self._cause_naming(str(self.cell) if self.cell else f"row {self.row}")

    def __str__(self) -> str:
        return f"{self.cause}. {self.advice}" if self.advice else self.cause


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

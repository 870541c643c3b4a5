"""The one way to run chunks and add them up, behind the functions and the commands alike."""

import math
from collections.abc import Callable, Generator, Mapping
from concurrent.futures import Executor
from contextlib import closing
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

import numpy as np
from numpy.typing import NDArray

from fastmines._runs.chunks import Task, checked_workers, run_chunks, run_while_short
from fastmines._runs.players import Player, check_fit
from fastmines._runs.run import Part, Records, Run, added
from fastmines._runs.trails import MOST_TRAILS, TRAIL
from fastmines.errors import WrongType

AnyRun = TypeVar("AnyRun", bound=Run)
_ByName = dict[str, NDArray[Any]]

# A run of more cells than this is never short enough to be left to one thread.
FEW_CELLS = 2**17


@dataclass(frozen=True)
class Job(Generic[AnyRun]):
    """Workers get only the task, and answer in plain numbers. All names are given here."""

    blank: AnyRun
    """The run before its first layout."""
    task: Task[Part]
    players: Mapping[str, Player]

    def __post_init__(self) -> None:
        for player in self.players.values():
            check_fit(player, self.blank.spec)

    def parts(
        self, numbers: range, workers: int | None, executor: Executor | None
    ) -> Generator[Part, None, None]:
        """Play some layouts, and yield what they give in order."""
        players, workers, deck = self.players.values(), checked_workers(workers), self.blank._deck()
        unit = math.lcm(*[player.unit(deck) for player in players])
        if executor is None:
            # The caller's code stays in the caller's thread, unless it is asked to leave.
            if workers in (None, 1) and any(player.function is not None for player in players):
                for at in range(0, len(numbers), unit):
                    yield self.task(numbers[at : at + unit], None)
                return
            if len(numbers) <= unit or len(numbers) * deck.spec.cells <= FEW_CELLS:
                numbers = yield from run_while_short(self.task, numbers, unit)
                if not numbers:
                    return
        yield from run_chunks(self.task, numbers, workers, executor, unit)

    def run(
        self,
        count: int,
        workers: int | None,
        executor: Executor | None,
        progress: Callable[[AnyRun], object] | None,
        records: bool | Callable[[Records], object] = False,
    ) -> AnyRun:
        """The records go to a function or, if True, into the result."""
        if progress is not None and not callable(progress):
            raise WrongType(
                f"progress must be a function of the result so far, not {progress!r:.60}"
            )
        # What is kept for each game goes straight to its final place: joining would be quadratic.
        keeps = not callable(records) and records
        rows = {name: np.empty(count, one.record) for name, one in self.players.items() if keeps}
        trails = {
            name: np.empty(count if keeps else min(count, MOST_TRAILS), TRAIL)
            for name, player in self.players.items()
            if player.function is not None
        }
        blank, sums, done = self.blank, self.blank._sums(), 0
        numbers = range(blank.index, blank.index + count)
        with closing(self.parts(numbers, workers, executor)) as parts:
            for part in parts:
                if callable(records):
                    records(part.records)
                _fill(rows, done, part.records)
                _fill(trails, done, part.trails)
                sums, done = added(sums, part.sums), done + len(part.numbers)
                if progress is not None:
                    progress(blank._with(sums, _first(rows, done), _first(trails, done)))
        return blank._with(sums, rows, trails)


def _fill(arrays: _ByName, start: int, items: _ByName) -> None:
    """Items past an array's end are dropped."""
    for name, array in arrays.items():
        room = array[start : start + len(items[name])]
        room[:] = items[name][: len(room)]


def _first(arrays: _ByName, count: int) -> _ByName:
    return {name: array[:count] for name, array in arrays.items()}


def wants_records(records: Any) -> bool:
    if not (callable(records) or records in (True, False)):
        raise WrongType(
            f"records must be True, False or a function that takes them, not {records!r:.60}"
        )
    return callable(records) or bool(records)

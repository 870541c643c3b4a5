"""The one way to run chunks and add them up, behind the functions and the commands alike."""

import math
from collections.abc import Callable, Generator, Mapping
from concurrent.futures import Executor
from contextlib import closing
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

import numpy as np

from fastmines._runs.chunks import Task, checked_workers, run_chunks
from fastmines._runs.players import RECORD, Own, Player, check_fit
from fastmines._runs.run import Part, Records, Run
from fastmines.errors import WrongType

AnyRun = TypeVar("AnyRun", bound=Run)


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

    def extend(
        self, total: AnyRun, count: int, workers: int | None, executor: Executor | None
    ) -> Generator[tuple[AnyRun, Records], None, None]:
        """Go on to `count` layouts. Yields each new total, and the records that it adds."""
        numbers = range(total.index + total._count(), total.index + count)
        players, workers = self.players.values(), checked_workers(workers)
        unit = math.lcm(*(player.unit(total._deck()) for player in players))
        # The caller's code stays in the caller's thread, unless it is asked to leave.
        calls_back = any(isinstance(player, Own) for player in players)
        if calls_back and executor is None and workers in (None, 1):
            parts = (self.task(numbers[at:][:unit], None) for at in range(0, len(numbers), unit))
        else:
            parts = run_chunks(self.task, numbers, workers, executor, unit)
        with closing(parts):
            for sums, records in parts:
                yield (total := total._plus(sums)), records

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
        # Records go straight to their final place: joining them would be quadratic.
        keeps = not callable(records) and records
        kept = {name: np.empty(count, RECORD) for name in self.players if keeps}
        so_far = self.blank._with(self.blank._sums(), _first(kept, 0)) if kept else self.blank
        with closing(self.extend(self.blank, count, workers, executor)) as totals:
            for total, added in totals:
                if callable(records):
                    records(added)
                for name, rows in kept.items():
                    rows[so_far._count() : total._count()] = added[name]
                so_far = total._with(total._sums(), _first(kept, total._count())) if kept else total
                if progress is not None:
                    progress(so_far)
        return so_far


def _first(records: Records, count: int) -> Records:
    return {name: rows[:count] for name, rows in records.items()}


def wants_records(records: Any) -> bool:
    if not (callable(records) or records in (True, False)):
        raise WrongType(
            f"records must be True, False or a function that takes them, not {records!r:.60}"
        )
    return callable(records) or bool(records)

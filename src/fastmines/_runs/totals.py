"""The one loop that adds up a run's parts, behind the functions and the commands alike."""

from collections.abc import Callable, Generator
from concurrent.futures import Executor
from contextlib import closing
from typing import Any, Protocol, TypeVar

import numpy as np

from fastmines._runs.run import Records, Run

AnyRun = TypeVar("AnyRun", bound=Run)
JobsRun = TypeVar("JobsRun", bound=Run, covariant=True)


class Job(Protocol[JobsRun]):
    """What is to be done with each layout of a deck."""

    def nothing_played(self, index: int) -> JobsRun: ...

    def parts(
        self, numbers: range, workers: int | None, executor: Executor | None
    ) -> Generator[JobsRun, None, None]: ...


def add_up(
    job: Job[AnyRun],
    total: AnyRun,
    count: int,
    workers: int | None,
    executor: Executor | None,
    take: Callable[[AnyRun, AnyRun], object],
) -> None:
    """Extend `total` to `count` layouts. `take` gets each part, and the total that ends with it.

    Only the parts have records, so memory does not grow.
    """
    numbers = range(total.index + total._count(), total.index + count)
    total = total._with_records({})
    with closing(job.parts(numbers, workers, executor)) as parts:
        for part in parts:
            total += part._with_records({})
            take(part, total)


def run_job(
    job: Job[AnyRun],
    numbers: range,
    workers: int | None,
    executor: Executor | None,
    progress: Callable[[AnyRun], object] | None,
    stream: Callable[[Records], object] | None = None,
) -> AnyRun:
    """The job's records go to `stream`, or else into the result."""
    if progress is not None and not callable(progress):
        raise TypeError(f"progress must be a function of the result so far, not {progress!r:.60}")
    so_far = job.nothing_played(numbers.start)
    if stream is not None:
        so_far = so_far._with_records({})
    # Records go straight to their final place: joining them would be quadratic.
    kept = {name: np.empty(len(numbers), rows.dtype) for name, rows in so_far._records().items()}

    def take(part: AnyRun, total: AnyRun) -> None:
        nonlocal so_far
        if stream is not None:
            stream(part._records())
        for name, rows in kept.items():
            rows[so_far._count() : total._count()] = part._records()[name]
        so_far = total._with_records({name: rows[: total._count()] for name, rows in kept.items()})
        if progress is not None:
            progress(so_far)

    add_up(job, so_far, len(numbers), workers, executor, take)
    return so_far


def wants_records(records: Any) -> bool:
    if not (callable(records) or records in (True, False)):
        raise TypeError(
            f"records must be True, False or a function that takes them, not {records!r:.60}"
        )
    return callable(records) or bool(records)

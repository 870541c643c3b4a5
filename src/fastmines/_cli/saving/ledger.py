"""A long run's totals, records and checkpoint, kept in step so that it can stop at any moment."""

import time
from collections.abc import Callable, Generator
from concurrent.futures import Executor
from contextlib import closing
from typing import Generic

from fastmines._cli.saving.checkpoints import Checkpoint, Facts
from fastmines._cli.saving.records import Recorder
from fastmines._runs.jobs import AnyRun, Job
from fastmines._runs.run import Records

# Progress is saved this often, or less often if that would take over a fiftieth of the time.
SAVE_SECONDS, WORK_PER_SAVE = 1.0, 50


class Ledger(Generic[AnyRun]):
    """Each job, as of a sweep, takes `count` layouts."""

    def __init__(
        self,
        jobs: list[Job[AnyRun]],
        count: int,
        checkpoint: Checkpoint,
        recorder: Recorder | None,
        warn: Callable[[OSError], None],
    ) -> None:
        self.jobs, self.count, self.checkpoint, self.recorder = jobs, count, checkpoint, recorder
        self.totals: list[AnyRun] = []  # of the jobs that have begun
        self.seconds = 0.0  # spent on the run, here and before it was resumed
        self._fingerprints = {name: one.fingerprint for name, one in jobs[0].players.items()}
        self._warn: Callable[[OSError], None] | None = warn
        self._clock = self._save_at = 0.0

    @property
    def done(self) -> int:
        return sum(total._count() for total in self.totals)

    @property
    def left(self) -> int:
        return self.count * len(self.jobs) - self.done

    def restore(self, progress: Facts) -> dict[str, bool | None]:
        """Returns whether each strategy is what it was, or None where that cannot be told."""
        if self.recorder:
            self.recorder.restore(progress["records"])
        self.seconds = progress["seconds"]
        saved = zip(self.jobs, progress["sums"], strict=False)
        self.totals = [job.blank._plus(sums) for job, sums in saved]
        pairs = zip(self._fingerprints.items(), progress["strategies"], strict=True)
        return {name: old and old == new for (name, new), old in pairs}

    def play(
        self, workers: int | None, executor: Executor | None
    ) -> Generator[tuple[int, AnyRun, Records], None, None]:
        """Yields what `enter` takes, so that the caller can hold signals back meanwhile."""
        self._clock = time.perf_counter()
        self._save_at = self._clock + SAVE_SECONDS
        for step, job in enumerate(self.jobs):
            total = self.totals[step] if step < len(self.totals) else job.blank
            if total._count() < self.count:
                with closing(job.extend(total, self.count, workers, executor)) as totals:
                    yield from ((step, *pair) for pair in totals)

    def enter(self, step: int, total: AnyRun, records: Records) -> None:
        if not (self.totals or self.checkpoint.is_temporary):
            self.save()  # first, so that no kill leaves rows that no checkpoint accounts for
        if self.recorder:
            (rows,) = records.values()
            self.recorder.add(rows, total.spec.mines)
        self.totals[step:] = [total]
        now = time.perf_counter()
        self.seconds, self._clock = self.seconds + now - self._clock, now
        if now >= self._save_at:
            self.save()
            self._save_at = now + max(SAVE_SECONDS, WORK_PER_SAVE * (time.perf_counter() - now))

    def save(self) -> None:
        """A run is worth more than its checkpoint, so it goes on without one."""
        if self.recorder and self.left:
            self.recorder.sync()
        progress = {
            "seconds": self.seconds,
            "strategies": list(self._fingerprints.values()),
            "sums": [total._sums() for total in self.totals],
            "records": self.recorder and self.recorder.state(),
        }
        try:
            self.checkpoint.save(progress)
        except OSError as error:
            if self._warn:
                self._warn(error)
            self._warn = None

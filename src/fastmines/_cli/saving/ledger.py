"""A long run's totals, records and checkpoint, kept in step so that it can stop at any moment."""

import time
from collections.abc import Callable, Generator, Iterator
from concurrent.futures import Executor
from contextlib import closing
from functools import partial
from typing import Generic

import numpy as np

from fastmines._cli.saving import pointers
from fastmines._cli.saving.checkpoints import Checkpoint, Facts
from fastmines._cli.saving.records import Recorder
from fastmines._cli.saving.witnesses import Finding, witness_for
from fastmines._runs.jobs import AnyRun, Job
from fastmines._runs.run import Part
from fastmines._runs.trails import Trails
from fastmines.results import Result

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
        self._witnesses = {name: witness_for(one) for name, one in jobs[0].players.items()}
        self._warn: Callable[[OSError], None] | None = warn
        self._clock = self._save_at = 0.0
        self._has_played = False

    @property
    def done(self) -> int:
        return sum(total._count() for total in self.totals)

    @property
    def left(self) -> int:
        return self.count * len(self.jobs) - self.done

    def restore(self, progress: Facts) -> None:
        if self.recorder:
            self.recorder.restore(progress["records"])
        self.seconds = progress["seconds"]
        saved = zip(self.jobs, progress["sums"], strict=False)
        self.totals = [job.blank._plus(sums) for job, sums in saved]

    def check_strategies(
        self, progress: Facts, workers: int | None, executor: Executor | None
    ) -> Iterator[tuple[str, Finding]]:
        """Whether each is the one that made the progress. It must come before any more is made."""

        def play_again(name: str, step: int, numbers: range) -> Trails:
            job = self.jobs[step]
            player = job.players[name]
            alone = Result._job(job.blank._deck(), numbers.start, player, False)
            with closing(alone.parts(numbers, workers, executor)) as parts:
                return np.concatenate([part.trails[player.name] for part in parts])

        for name, saved in zip(self._witnesses, progress["strategies"], strict=True):
            yield name, self._witnesses[name].resume(saved, partial(play_again, name))

    def play(
        self, workers: int | None, executor: Executor | None
    ) -> Generator[tuple[int, Part], None, None]:
        """Yields what `enter` takes, so that the caller can hold signals back meanwhile."""
        self._clock = time.perf_counter()
        self._save_at = self._clock + SAVE_SECONDS
        for step, job in enumerate(self.jobs):
            first = job.blank.index
            if numbers := range(first + self._total_of(step)._count(), first + self.count):
                with closing(job.parts(numbers, workers, executor)) as parts:
                    yield from ((step, part) for part in parts)

    def _total_of(self, step: int) -> AnyRun:
        return self.totals[step] if step < len(self.totals) else self.jobs[step].blank

    def enter(self, step: int, part: Part) -> None:
        job, recorder = self.jobs[step], self.recorder
        if recorder and recorder.has_file and not self.totals:
            # Rows that no checkpoint accounts for could never be resumed, so none come before it.
            self.checkpoint.save(self._progress())
            pointers.leave(recorder.path, self.checkpoint.path)
        if recorder:
            (rows,) = part.records.values()
            recorder.add(rows, job.blank.spec.mines)
        self.totals[step:] = [self._total_of(step)._plus(part.sums)]
        for (name, player), trails in zip(job.players.items(), part.trails.values(), strict=True):
            self._witnesses[name].add(step, part.numbers, trails, player.unit(job.blank._deck()))
        self._has_played = True
        now = time.perf_counter()
        self.seconds, self._clock = self.seconds + now - self._clock, now
        if now >= self._save_at:
            self.save()
            self._save_at = now + max(SAVE_SECONDS, WORK_PER_SAVE * (time.perf_counter() - now))

    def _progress(self) -> Facts:
        return {
            "seconds": self.seconds,
            "strategies": [witness.state() for witness in self._witnesses.values()],
            "sums": [total._sums() for total in self.totals],
            "records": self.recorder and self.recorder.state(),
        }

    def save(self) -> None:
        """A run is worth more than its checkpoint, so it goes on without one."""
        if not self._has_played:
            return
        if self.recorder and self.left:
            self.recorder.sync()
        try:
            self.checkpoint.save(self._progress())
        except OSError as error:
            if self._warn:
                self._warn(error)
            self._warn = None

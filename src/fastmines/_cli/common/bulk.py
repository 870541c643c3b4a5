"""What `simulate`, `survey` and `compare` share: their options, and reporting however they end."""

import argparse
import signal
import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager
from typing import Generic

from fastmines._cli.common.dealing import add_dealing_options, decks_from, rules_of
from fastmines._cli.common.output import FAILED, describe, is_closed_pipe, print_json, report_error
from fastmines._cli.common.progress import progress_bar
from fastmines._cli.common.signals import Signals
from fastmines._cli.saving.checkpoints import Facts
from fastmines._cli.saving.ledger import Ledger
from fastmines._cli.saving.locks import locked
from fastmines._cli.saving.records import Recorder
from fastmines._cli.saving.resuming import checkpoint_for, how_to_go_on, saved_progress
from fastmines._core.checks import whole_number
from fastmines._core.deck import Deck, checked_range
from fastmines._runs.chunks import checked_workers
from fastmines._runs.dask import connect
from fastmines._runs.jobs import AnyRun, Job
from fastmines.errors import BadInput, WrongValue


def add_bulk_options(
    parser: argparse.ArgumentParser, noun: str, plot_help: str | None, *, preset: bool = True
) -> None:
    parser.add_argument(
        f"--{noun}", dest="count", type=int, default=100_000, metavar="N", help="default: 100000"
    )
    add_dealing_options(parser, sweeps=True, preset=preset)
    parser.add_argument("--workers", type=int, help="threads; default: the CPUs available")
    parser.add_argument("--scheduler", metavar="ADDRESS", help="run on this Dask cluster")
    parser.set_defaults(plot=None, records="")  # for the commands that lack them
    if plot_help:
        parser.add_argument("--plot", metavar="FILE", help=plot_help)
    parser.add_argument("--json", action="store_true", help="print JSON")
    parser.add_argument(
        "--resume", action="store_true", help="go on from where the same command stopped"
    )
    parser.add_argument(
        "--checkpoint",
        metavar="FILE",
        help="where progress is saved; default: beside any records, or else in this folder",
    )


class Bulk(Generic[AnyRun]):
    """One command's runs: one for each deck of a sweep."""

    def __init__(self, arguments: argparse.Namespace, noun: str) -> None:
        self.arguments, self.noun, self.decks = arguments, noun, decks_from(arguments)
        checked_range(arguments.index, whole_number(arguments.count, f"--{noun}", 1), f"--{noun}")
        checked_workers(arguments.workers)
        self.is_sweep = len(self.decks) > 1
        self._signals, self._failures = Signals(), list[Exception]()

    def run(
        self,
        job_for: Callable[[Deck, int], Job[AnyRun]],
        names: list[str],
        show: Callable[[list[AnyRun]], None],
        recorder: Recorder | None = None,
    ) -> int:
        """Play the strategies so named, report what has finished, and return the exit status."""
        arguments, plot, progress = self.arguments, None, None
        if arguments.plot:
            from fastmines._cli.common.plots import Plot

            plot = Plot(arguments.plot)
        with checkpoint_for(arguments, self.noun, self.decks, names, recorder) as checkpoint:
            if recorder and recorder.has_file:
                checkpoint.enter_context(locked(recorder.path))
            if arguments.resume:
                progress = saved_progress(arguments, checkpoint)
            elif not checkpoint.is_temporary:
                checkpoint.claim()
            self.decks = [deck._replace(seed=checkpoint.seed) for deck in self.decks]
            jobs = [job_for(deck, arguments.index) for deck in self.decks]
            self._ledger = ledger = Ledger(jobs, arguments.count, checkpoint, recorder, _warn)
            if progress:
                self._restore(progress)
            with self._signals:
                if ledger.left and not self._failures:
                    self._play()
                if self._failures and not (ledger.totals or checkpoint.holds_this_run):
                    raise self._failures[0]
                with self._noting_failure():
                    self._report(show)
                    sys.stdout.flush()
                if plot and ledger.totals:
                    with self._noting_failure():
                        plot.draw(ledger.totals, self.is_sweep, recorder)
                return self._finish()

    def _restore(self, progress: Facts) -> None:
        ledger = self._ledger
        for name, is_same in ledger.restore(progress).items():
            if is_same is None:
                report_error(f"warning: the checkpoint cannot tell whether {name} has changed")
            elif ledger.left and not is_same:
                changed = (
                    f"{name} has changed since {ledger.checkpoint.path} was saved, so the run "
                    f"ends after {ledger.done:,} {self.noun}: start another without --resume"
                )
                self._failures.append(WrongValue(changed))
        if not self._failures:
            print(f"Resuming after {ledger.done:,} {self.noun}.", file=sys.stderr)

    def _play(self) -> None:
        ledger, scheduler = self._ledger, self.arguments.scheduler
        try:
            with self._noting_failure(), self._signals.interrupting(True), ExitStack() as stack:
                executor = stack.enter_context(connect(scheduler)) if scheduler else None
                bar = progress_bar(self.noun, ledger.done, ledger.done + ledger.left)
                advance = stack.enter_context(bar)
                parts = ledger.play(self.arguments.workers, executor)
                for part in stack.enter_context(closing(parts)):
                    done = ledger.done
                    with self._signals.interrupting(False):  # the rows and totals stay in step
                        ledger.enter(*part)
                    advance(ledger.done - done)
        except KeyboardInterrupt:
            self._signals.received = self._signals.received or signal.SIGINT
        with self._noting_failure(), ExitStack() as stack:
            if ledger.recorder:
                stack.callback(ledger.recorder.close)
            is_wanted = not ledger.checkpoint.is_temporary or (ledger.left and self._can_go_on())
            if ledger.totals and is_wanted:
                ledger.save()

    @contextmanager
    def _noting_failure(self) -> Iterator[None]:
        try:
            yield
        except Exception as error:
            self._failures.append(error)

    def _can_go_on(self) -> bool:
        """Not if the same input would only fail again."""
        return not any(isinstance(error, BadInput) for error in self._failures)

    def _report(self, show: Callable[[list[AnyRun]], None]) -> None:
        """Print JSON, or the rules and the speed and then whatever `show` prints."""
        totals, done, seconds = self._ledger.totals, self._ledger.done, self._ledger.seconds
        if self.arguments.json:
            values = [total.to_dict() for total in totals]
            print_json(values if self.is_sweep else values[0] if values else None)
        elif totals:
            deck = self.decks[0]
            board = f"{deck.spec.rows}x{deck.spec.cols}" if self.is_sweep else deck.spec
            print(f"Rules     {board}, {rules_of(deck)}")
            print(f"Seed      {deck.seed}, from layout {self.arguments.index}")
            print(
                f"Speed     {done:,} {self.noun} in {seconds:.2f} s, {done / seconds:,.0f} a second"
            )
            show(totals)

    def _finish(self) -> int:
        """Say how to go on after an early end, and return the exit status."""
        ledger, checkpoint = self._ledger, self._ledger.checkpoint
        # A closed pipe is the reader's choice, and no failure.
        failures = [error for error in self._failures if not is_closed_pipe(error)]
        for failure in failures:
            report_error(failure)
        if not (ledger.left or failures):
            if checkpoint.is_temporary:
                checkpoint.remove()
        elif self._can_go_on():
            if not ledger.left and checkpoint.is_temporary:  # the report or the plot failed
                ledger.save()
            print(f"Stopped early. {how_to_go_on(self.arguments, checkpoint)}", file=sys.stderr)
        for closed_pipe in filter(is_closed_pipe, self._failures):
            raise closed_pipe
        if failures:
            return FAILED
        return 128 + (self._signals.received or 0) if ledger.left else 0


def _warn(error: OSError) -> None:
    report_error(f"warning: progress is not saved: {describe(error)}")

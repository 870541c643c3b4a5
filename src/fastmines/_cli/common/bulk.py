"""What `simulate`, `survey` and `compare` share: their options, and reporting however they end."""

import argparse
import signal
import sys
from collections.abc import Callable, Iterator
from concurrent.futures import Executor
from contextlib import (
    AbstractContextManager,
    ExitStack,
    closing,
    contextmanager,
    nullcontext,
    redirect_stdout,
)
from typing import Generic

from fastmines._cli.common.dealing import add_dealing_options, decks_from, rules_of
from fastmines._cli.common.output import FAILED, describe, is_closed_pipe, print_json, report_error
from fastmines._cli.common.progress import progress_bar
from fastmines._cli.common.signals import Signals
from fastmines._cli.saving import pointers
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
from fastmines._runs.players import Own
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
        self.sweeps_density = self.is_sweep and bool(arguments.density)
        self._signals, self._failures = Signals(), list[Exception]()
        self._is_in_doubt = False  # saved games are not yet known to be these strategies'

    def run(
        self,
        job_for: Callable[[Deck, int], Job[AnyRun]],
        names: list[str],
        show: Callable[[list[AnyRun]], None],
        recorder: Recorder | None = None,
    ) -> int:
        """Play the strategies so named, report what has finished, and return the exit status."""
        arguments, plot = self.arguments, None
        if arguments.plot:
            from fastmines._cli.common.plots import Plot

            plot = Plot(arguments.plot, self.sweeps_density)
        with checkpoint_for(arguments, self.noun, self.decks, names, recorder) as checkpoint:
            if recorder and recorder.has_file:
                checkpoint.enter_context(locked(recorder.path))
            progress = saved_progress(arguments, checkpoint)
            self.decks = [deck._replace(seed=checkpoint.seed) for deck in self.decks]
            jobs = [job_for(deck, arguments.index) for deck in self.decks]
            self._ledger = ledger = Ledger(jobs, arguments.count, checkpoint, recorder, _warn)
            if progress:
                ledger.restore(progress)
                self._is_in_doubt = True
            with self._signals:
                self._play(progress)
                if self._failures and not (ledger.totals or checkpoint.holds_this_run):
                    raise self._failures[0]
                with self._noting_failure():
                    self._report(show)
                if plot and ledger.totals and not self._is_in_doubt:
                    with self._noting_failure():
                        plot.draw(ledger.totals, self.is_sweep, recorder)
                return self._finish()

    def _play(self, progress: Facts | None) -> None:
        ledger = self._ledger
        try:
            with (
                self._noting_failure(),
                self._signals.interrupting(True),
                self._cluster() as executor,
            ):
                if progress:
                    self._check_strategies(progress, executor)
                self._play_the_rest(executor)
        except KeyboardInterrupt:
            self._signals.received = self._signals.received or signal.SIGINT
        with self._noting_failure(), ExitStack() as stack:
            if ledger.recorder:
                stack.callback(ledger.recorder.close)
            if not ledger.checkpoint.is_temporary or (ledger.left and self._can_go_on()):
                ledger.save()

    def _cluster(self) -> AbstractContextManager[Executor | None]:
        """A finished run needs it only to check a function."""
        scheduler, is_needed = self.arguments.scheduler, self._ledger.left or self._has_function()
        return connect(scheduler) if scheduler and is_needed else nullcontext()

    def _has_function(self) -> bool:
        return any(isinstance(player, Own) for player in self._ledger.jobs[0].players.values())

    def _check_strategies(self, progress: Facts, executor: Executor | None) -> None:
        ledger, path = self._ledger, self._ledger.checkpoint.path
        if sys.stderr.isatty() and self._has_function():
            print("Playing some saved games again, to check the strategy.", file=sys.stderr)
        for name, finding in ledger.check_strategies(progress, self.arguments.workers, executor):
            if finding.has_changed:
                afresh = "delete that file and leave out" if ledger.left else "leave out"
                raise WrongValue(
                    f"{name} has changed since {path} was saved, so the run ends after "
                    f"{ledger.done:,} {self.noun}, which are the old version's. To go on, undo the "
                    f"change. To start afresh, {afresh} --resume"
                )
            if finding.doubt:
                report_error(f"warning: cannot tell whether {name} has changed, as {finding.doubt}")
        self._is_in_doubt = False
        print(f"Resuming after {ledger.done:,} {self.noun}.", file=sys.stderr)

    def _play_the_rest(self, executor: Executor | None) -> None:
        ledger = self._ledger
        with (
            progress_bar(self.noun, ledger.done, ledger.done + ledger.left) as advance,
            closing(ledger.play(self.arguments.workers, executor)) as parts,
        ):
            for step, part in parts:
                with self._signals.interrupting(False):  # the rows and totals stay in step
                    ledger.enter(step, part)
                advance(len(part.numbers))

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
        # A script must not take a whole run of the old strategy for one of the new.
        would_mislead = self._is_in_doubt and not self._ledger.left
        with redirect_stdout(sys.stderr if would_mislead else sys.stdout):
            self._print(show)
            sys.stdout.flush()

    def _print(self, show: Callable[[list[AnyRun]], None]) -> None:
        """JSON, or the rules and the speed and then whatever `show` prints."""
        totals, done, seconds = self._ledger.totals, self._ledger.done, self._ledger.seconds
        if self.arguments.json:
            values = [total.to_dict() for total in totals]
            if self.sweeps_density:
                values = [total.to_dict() | {"density": total.spec.density} for total in totals]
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
        is_over = not (ledger.left or self._is_in_doubt)
        if is_over and not failures:
            if checkpoint.is_temporary:
                checkpoint.remove()
            elif self.arguments.records:
                pointers.remove(self.arguments.records)
        elif self._can_go_on():
            if is_over and checkpoint.is_temporary:  # the report or the plot failed
                ledger.save()
            print(f"Stopped early. {how_to_go_on(self.arguments, checkpoint)}", file=sys.stderr)
        for closed_pipe in filter(is_closed_pipe, self._failures):
            raise closed_pipe
        if failures:
            return FAILED
        return 0 if is_over else 128 + (self._signals.received or 0)


def _warn(error: OSError) -> None:
    report_error(f"warning: progress is not saved: {describe(error)}")

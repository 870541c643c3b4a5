"""What `simulate` and `survey` share: running with a progress bar, and stopping cleanly."""

import argparse
import shlex
import signal
import sys
import time
from collections.abc import Callable, Generator, Iterator
from concurrent.futures import Executor
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass
from itertools import pairwise
from typing import Any, Generic, TypeVar

from fastmines._base.checks import whole_number
from fastmines._deck import Deck, checked_range
from fastmines._runs.chunks import checked_workers
from fastmines._runs.dask import connect
from fastmines._runs.run import Run
from fastmines.cli._dealing import add_dealing_options, decks_from, options_for, rules_of
from fastmines.cli._output import FAILED, INTERRUPTED, print_json, report_error

AnyRun = TypeVar("AnyRun", bound=Run)


def add_bulk_options(
    parser: argparse.ArgumentParser, noun: str, plot_help: str | None, *, preset: bool = True
) -> None:
    parser.add_argument(
        f"--{noun}", dest="count", type=int, default=100_000, metavar="N", help="default: 100000"
    )
    add_dealing_options(parser, sweeps=True, preset=preset)
    parser.add_argument("--workers", type=int, help="threads; default: the CPUs available")
    parser.add_argument("--scheduler", metavar="ADDRESS", help="run on this Dask cluster")
    if plot_help:
        parser.add_argument("--plot", metavar="FILE", help=plot_help)
    parser.add_argument("--json", action="store_true", help="print JSON")


@dataclass
class Step(Generic[AnyRun]):
    """How far the run of one deck has come."""

    deck: Deck
    total: AnyRun
    left: range


class Bulk(Generic[AnyRun]):
    """One command's runs: one for each deck of a sweep."""

    def __init__(self, arguments: argparse.Namespace, noun: str) -> None:
        self.arguments, self.noun = arguments, noun
        self.decks = decks_from(arguments)
        self.numbers = checked_range(arguments.index, arguments.count, f"--{noun}")
        whole_number(arguments.count, f"--{noun}", 1)
        self.workers = checked_workers(arguments.workers)
        self.executor: Executor | None = None
        self.lost: Exception | None = None
        self.is_sweep = len(self.decks) > 1
        self.steps: list[Step[AnyRun]] = []
        self.seconds = 0.0

    def connect(self, stack: ExitStack) -> None:
        if self.arguments.scheduler:
            self.executor = stack.enter_context(connect(self.arguments.scheduler))

    def run(
        self,
        parts_of: Callable[
            [Deck, range, int | None, Executor | None], Generator[AnyRun, None, None]
        ],
        absorb: Callable[[AnyRun], AnyRun] = lambda part: part,
    ) -> None:
        """Run until done or Ctrl-C. `absorb` sees each part, and returns what to add up."""
        started = time.perf_counter()
        try:
            with _progress_bar(self.noun, len(self.numbers) * len(self.decks)) as advance:
                for deck in self.decks:
                    with closing(
                        parts_of(deck, self.numbers, self.workers, self.executor)
                    ) as parts:
                        for part in parts:
                            with _interrupt_deferred():
                                self._add(deck, absorb(part))
                            advance(part._count())
        except KeyboardInterrupt:
            pass
        except Exception as error:  # keep what was done
            if not self.steps:
                raise
            self.lost = error
        self.seconds = time.perf_counter() - started

    def _add(self, deck: Deck, part: AnyRun) -> None:
        if self.steps and self.steps[-1].deck == deck:
            part = self.steps.pop().total + part
        self.steps.append(Step(deck, part, self.numbers[part._count() :]))

    @property
    def totals(self) -> list[AnyRun]:
        return [step.total for step in self.steps]

    def report(self, show: Callable[[list[AnyRun]], None]) -> None:
        """Print JSON, or the rules and the speed and then whatever `show` prints."""
        if self.arguments.json:
            values = [total.to_dict() for total in self.totals]
            print_json(values if self.is_sweep else values[0] if values else None)
        elif self.steps:
            deck, done = self.decks[0], sum(total._count() for total in self.totals)
            board = f"{deck.spec.rows}x{deck.spec.cols}" if self.is_sweep else deck.spec
            print(f"Rules     {board}, {rules_of(deck)}")
            print(f"Seed      {deck.seed}, from layout {self.numbers.start}")
            print(
                f"Speed     {done:,} {self.noun} in {self.seconds:.2f} s, "
                f"{done / self.seconds:,.0f} a second"
            )
            show(self.totals)

    def finish(self, command: str) -> int:
        """Say how to go on after Ctrl-C, and return the exit status."""
        rest = []
        if self.steps and self.steps[-1].left:
            rest.append(([self.steps[-1].deck], self.steps[-1].left))
        waiting = self.decks[len(self.steps) :]
        if len({b.spec.mines - a.spec.mines for a, b in pairwise(waiting)}) > 1:  # no one range
            rest += [([deck], self.numbers) for deck in waiting]
        elif waiting:
            rest.append((waiting, self.numbers))
        if self.lost:
            report_error(self.lost)
        if self.lost and not isinstance(
            self.lost, ConnectionError | RuntimeError
        ):  # it would recur
            return FAILED
        if self.arguments.scheduler:
            command += f" --scheduler {shlex.quote(self.arguments.scheduler)}"
        if rest:
            print("Stopped early. To go on, run this and add up the results:", file=sys.stderr)
        for decks, numbers in rest:
            mines = [deck.spec.mines for deck in decks]
            sweep = f":{mines[-1]}:{mines[1] - mines[0]}" if mines[1:] else ""
            print(
                f"  fastmines {command} {options_for(decks[0], f'{mines[0]}{sweep}')} "
                f"--index {numbers.start} --{self.noun} {len(numbers)}",
                file=sys.stderr,
            )
        return FAILED if self.lost else INTERRUPTED if rest else 0


@contextmanager
def _interrupt_deferred() -> Iterator[None]:
    """Keeps the records that are written and the totals that are reported in step."""
    caught: list[Any] = []
    try:
        previous = signal.signal(signal.SIGINT, lambda *arguments: caught.append(arguments))
    except ValueError:  # not the main thread, which alone is interrupted
        yield
        return
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, previous)
    if caught and callable(previous):
        previous(*caught[0])


@contextmanager
def _progress_bar(noun: str, total: int) -> Iterator[Callable[[int], None]]:
    if not sys.stderr.isatty():
        yield lambda done: None
        return
    from rich.console import Console
    from rich.progress import Progress

    with Progress(console=Console(stderr=True), transient=True, redirect_stdout=False) as progress:
        task = progress.add_task(f"{total:,} {noun}", total=total)
        yield lambda done: progress.advance(task, done)

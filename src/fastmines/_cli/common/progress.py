"""How a long command shows its progress, on standard error."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from fastmines._cli.common.output import printable


@contextmanager
def progress_bar(noun: str, done: int, total: int) -> Iterator[Callable[..., None]]:
    """Gives `advance(more, name="")`. A terminal gets a bar, and a log a line for each name."""
    if sys.stderr.isatty():
        from rich.console import Console
        from rich.progress import Progress

        with Progress(console=Console(stderr=True), transient=True, redirect_stdout=False) as bar:
            task = bar.add_task(f"{total:,} {noun}", total=total, completed=done)
            yield lambda more, name="": bar.advance(task, more)
        return

    def log(more: int, name: str = "") -> None:
        nonlocal done
        done += more
        if name:
            print(f"[{done}/{total}] {printable(name)}", file=sys.stderr, flush=True)

    yield log

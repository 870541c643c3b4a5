"""Many games: dealt ones on every core, or the layouts that a caller brings."""

from collections.abc import Callable, Sequence
from concurrent.futures import Executor

import numpy as np
from numpy.typing import ArrayLike, NDArray

from fastmines._core.deck import checked_range, make_deck
from fastmines._core.presets import SpecLike
from fastmines._core.types import CellLike, LayoutLike
from fastmines._runs.jobs import wants_records
from fastmines._runs.players import Strategy, decks_for, player_for
from fastmines.results import Result


def simulate(
    spec: SpecLike,
    games: int,
    *,
    strategy: Strategy = "greedy",
    seed: int | None = None,
    index: int = 0,
    first_click: str = "safe",
    start: CellLike | None = None,
    no_guess: bool | str = False,
    workers: int | None = None,
    executor: Executor | None = None,
    records: bool | Callable[[NDArray[np.void]], object] = False,
    progress: Callable[[Result], object] | None = None,
) -> Result:
    """Play the layouts that `deal` gives for the same arguments, from number `index` on.

    `strategy` is a name, a `guesser`, or a function `policy(views, indices)` that returns moves as
    `Batch.step` takes them. A function runs in this thread unless `workers` or an `executor`
    is given.

    The result is the same for any number of `workers`, which defaults to the CPUs available.
    `progress` is called in this thread with the result so far, always for an unbroken range.
    `records=True` keeps a row for each game. A function is handed the rows instead, in order and
    an array at a time, so that memory does not grow.
    """
    deck = make_deck(spec, seed, first_click, start, no_guess)
    numbers = checked_range(index, games, "games")
    job = Result._job(deck, numbers.start, player_for(strategy), wants_records(records))
    wanted = (lambda named: records(*named.values())) if callable(records) else records
    return job.run(len(numbers), workers, executor, progress, wanted)


def solve(
    layouts: LayoutLike | Sequence[LayoutLike],
    start: CellLike | ArrayLike | None,
    *,
    strategy: Strategy = "greedy",
    view: ArrayLike | None = None,
) -> NDArray[np.void]:
    """Play a layout, a stack or a list of layouts, and return a record for each as `simulate` does.

    `start` is one cell, or one for each layout. With a strategy that uses the solver, a layout can
    be cleared without a guess exactly when its record has `won`, and 0 `guesses`.

    With a `view` that the layouts fit, each game goes on from there. `start` is then the closed
    cell to open next, or None to leave that to the strategy.
    """
    player = player_for(strategy)
    decks = decks_for(player, layouts, start, view)
    records = np.empty(sum(len(deck.stack) for deck in decks), player.record)
    for deck in decks:
        records[deck.numbers] = player.play(deck, range(len(deck.stack)), True, None).records
    return records

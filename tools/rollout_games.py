"""Steps through the guesses of a dealt game, for the tools that value moves by rollouts."""

import numpy as np

from fastmines import HIDDEN, count_adjacent, deal

STARTS = {"safe": (0, 0), "opening": (3, 3)}


def guesses_in(rollouts, spec, first_click, seed, index):
    """Yields each view in which a guess is due, and the function to make that guess with.

    Meanwhile `rollouts` holds that position. The game ends when it is won or a guess is a mine.
    """
    start = STARTS[first_click]
    layout = deal(spec, seed=seed, index=index, first_click=first_click, start=start)
    numbers = np.where(layout, HIDDEN, count_adjacent(layout).astype(np.int8))
    unknown, guesses = np.empty_like(layout), []
    rollouts.begin(layout, start, seed, index)
    while rollouts.is_guess_due:
        rollouts.write_unknown(unknown)
        yield np.where(unknown, HIDDEN, numbers), guesses.append
        if layout[cell := guesses.pop()]:
            return
        rollouts.guess(cell)

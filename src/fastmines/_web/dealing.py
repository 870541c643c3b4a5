"""Dealing for a player, who waits for it and may start at any cell."""

import threading
from contextlib import suppress

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from fastmines._core.deck import REPAIR, Deck
from fastmines._core.types import Cell, Layout
from fastmines._kernel.base.stopping import StopFlag
from fastmines.errors import BadInput
from fastmines.game import Game

# How long a player waits for a uniform no-guess layout before one is repaired instead.
_PATIENCE_SECONDS = 0.2


def deal(game: Game, deck: Deck, may_repair: bool, flag: StopFlag | None) -> None:
    """Give a game that has no layout yet the deck's, or else a repaired one if that is slow."""
    if may_repair:
        impatience = StopFlag()
        timer = threading.Timer(_PATIENCE_SECONDS, impatience.request)
        timer.start()
        with suppress(InterruptedError, BadInput):
            game._deal(deck, impatience)
            timer.cancel()
            return
        deck = deck._replace(no_guess=REPAIR)
    game._deal(deck, flag)


def working_starts(deck: Deck, flag: StopFlag | None) -> list[Cell] | None:
    """The cells from which a layout that needs no guess is found, or None if that is all of them.

    On a crowded board only a corner or an edge leaves room for an opening. So one cell is tried
    for each count of neighbours, and stands for the rest.
    """
    inside = np.pad(np.ones(deck.spec.shape, np.int8), 1)
    neighbours = sliding_window_view(inside, (3, 3)).sum(axis=(2, 3))
    works, refusals = np.ones(deck.spec.shape, np.bool_), []
    for count in np.unique(neighbours):
        alike = neighbours == count
        try:
            deck._replace(start=cells_of(alike)[0]).layout(0, flag)
        except BadInput as refusal:
            works[alike] = False
            refusals.append(refusal)
    if not works.any():
        raise refusals[0]
    return cells_of(works) if refusals else None


def cells_of(chosen: Layout) -> list[Cell]:
    return [(row, col) for row, col in np.argwhere(chosen).tolist()]

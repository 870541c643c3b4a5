"""Positions for tests."""

import random

import numpy as np
import pytest

from fastmines import HIDDEN, Game, Spec, Status, analyze, count_adjacent, deal, guesser, simulate


def view_of(layout, opened):
    return np.where(opened & ~layout, count_adjacent(layout).astype(np.int8), np.int8(HIDDEN))


def small_positions(count, shapes=((1, 9), (2, 6), (3, 4), (4, 4)), share=0.45):
    """Views with their totals. Cells are opened at random, so some are left that can be proved."""
    rng = random.Random(0)
    for seed in range(count):
        spec = Spec(*rng.choice(shapes), rng.randint(1, 5))
        layout = deal(spec, seed=seed, first_click="any")
        yield view_of(layout, np.random.default_rng(seed).random(spec.shape) < share), spec.mines


def guess_views(spec, games):
    """The views in which `greedy` has to guess."""
    views = []

    @guesser
    def noting(positions):
        views.append(positions.views)
        return positions.best()

    simulate(spec, games, strategy=noting, seed=1)
    return np.concatenate(views)


def chequered():
    """A layout whose safe cells in odd rows all show 4."""
    return np.indices((21, 21)).sum(axis=0) % 2 == 1


def uncountable():
    """A view of that layout that is past the solver's budget, and its total."""
    view = np.full((21, 21), HIDDEN, np.int8)
    view[1::2, 1::2] = 4
    return view, 220


def lattice(side, seed):
    layout = deal(Spec.from_density(side, side, 0.3), seed=seed, first_click="any")
    opened = np.zeros_like(layout)
    opened[1::2, 1::2] = True
    return layout, view_of(layout, opened)


def spread_numbers(seed, shape=(16, 30), mines=99):
    """A view with a number at each odd row and column."""
    opened, layout = np.zeros((2, *shape), bool)
    opened[1::2, 1::2] = True
    layout.flat[np.random.default_rng(seed).choice(np.flatnonzero(~opened), mines, False)] = True
    return view_of(layout, opened)


def assert_sound(analysis, layout):
    assert not any(layout[cell] for cell in analysis.safe)
    assert all(layout[cell] for cell in analysis.mines)
    view, chances = analysis.view, np.pad(np.nan_to_num(analysis.probabilities), 1)
    rows, cols = view.shape
    sums = sum(chances[r : r + rows, c : c + cols] for r in range(3) for c in range(3))
    assert sums[view >= 0] == pytest.approx(view[view >= 0], abs=1e-9 if analysis.exact else 0.05)
    assert chances.sum() == pytest.approx(layout.sum(), rel=1e-9, abs=0 if analysis.exact else 0.05)


def guesses(spec, phrase, strategy="deep"):
    """Analyses from real games, whose reason holds a phrase."""
    for index in range(5000):
        game = Game(spec, seed=2, index=index, start=(0, index % spec.cols))
        while game.status is Status.PLAYING:
            analysis = analyze(game.view, spec.mines, strategy=strategy)
            if phrase in analysis.reason:
                yield analysis
            for cell in analysis.safe or [analysis.best]:
                game.reveal(cell)

"""Rollouts, and the tools that are built on them."""

import ast
import re

import numpy as np
import pytest

from fastmines import Game, Spec, Status, analyze, deal
from fastmines._kernel.play.rollouts import Rollouts
from fastmines._kernel.strategy.outlook import WEIGHTS
from tests.reference.solver import layouts_fitting
from tests.support import python


def wins_after(view, mines, cell):
    layout = np.zeros(view.shape, bool)
    layout[tuple(np.transpose(list(mines)))] = True
    game = Game.from_layout(layout)
    for opened in [*np.argwhere(view >= 0), cell]:
        game.reveal(opened)
    while game.status is Status.PLAYING:
        game.reveal(analyze(game.view, len(mines)).best)
    return game.status is Status.WON


@pytest.mark.every_backend
@pytest.mark.parametrize(
    ("rows", "start"),
    [
        (["....*", "*..*.", "..*.."], (0, 0)),
        (["*.......*.*", "..*.....*.."], (0, 5)),  # two components
        ([".*...*.", "*.....*"], (0, 3)),
    ],
)
def test_rollouts_have_the_chance_to_win_as_their_mean(rows, start):
    layout = np.array([list(row) for row in rows]) == "*"
    game, mines = Game.from_layout(layout), int(layout.sum())
    game.reveal(start)
    while safe := analyze(game.view, mines).safe:
        game.reveal(safe[0])
    hidden, layouts = layouts_fitting(game.view.tolist(), mines)
    cells = [cell for cell in hidden if not all(cell in one for one in layouts)][::2]
    rollouts = Rollouts(*layout.shape, "greedy")
    rollouts.begin(layout, start, 0, 0)
    exact = [np.mean([wins_after(game.view, one, cell) for one in layouts]) for cell in cells]
    assert len(cells) > 1
    assert rollouts.weigh(cells, 8000) == pytest.approx(exact, abs=0.008)


def test_rollouts_refuse_what_they_cannot_play():
    with pytest.raises(ValueError, match="fewer than 1000 cells"):
        Rollouts(40, 40, "greedy")
    rollouts, layout = Rollouts(16, 30, "greedy"), deal(Spec(16, 30, 200), seed=0, start=(0, 0))
    with pytest.raises(ValueError, match="no guess"):
        rollouts.weigh([(5, 5)], 1)
    rollouts.begin(layout, (0, 0), 0, 0)
    with pytest.raises(ValueError, match="no guess"):
        rollouts.weigh([(0, 0)], 1)
    with pytest.raises(ValueError, match="is a mine"):
        rollouts.guess(tuple(np.argwhere(layout)[-1]))


def test_the_measured_gain_is_the_known_gap_between_greedy_and_lookahead():
    done = python("tools/measure_gain.py", "lookahead", "greedy", "--games", 1200)
    gain, margin = map(float, re.search(r"([-+.\d]+) ± ([.\d]+)", done.stdout).groups())
    assert margin < 0.9
    assert gain == pytest.approx(41.04 - 38.72, abs=1.5 * margin)


def test_a_small_fit_comes_near_the_main_weights():
    printed = python("tools/fit_deep.py", "--scale", 0.01).stdout
    weights = ast.literal_eval(printed.removeprefix("WEIGHTS = "))
    assert list(weights) == list(WEIGHTS)
    assert weights["safety"] == pytest.approx(WEIGHTS["safety"], abs=0.25)

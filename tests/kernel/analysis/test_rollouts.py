"""The chance to win by a move, as rollouts measure it."""

import numpy as np
import pytest

from fastmines import FLAG, HIDDEN, Game, Spec, Status, analyze, deal, simulate, solve
from tests.positions import view_of
from tests.reference.solver import layouts_fitting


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
    exact = [np.mean([wins_after(game.view, one, cell) for one in layouts]) for cell in cells]
    assert len(cells) > 1
    chances, errors = analyze(game.view, mines).rollouts(cells, 8000, seed=0)
    assert (abs(chances - exact) <= 4 * errors + 1e-12).all()
    assert errors.max() < 0.004


@pytest.mark.every_backend
def test_where_a_strategy_plays_perfectly_its_rollouts_find_the_optimum():
    """The view has safe cells and a mine that are proved, but not yet played."""
    view = np.full((4, 4), HIDDEN)
    view[0, :2], view[1, 0] = (1, 2), 1
    view[3, 3] = 1
    analysis = analyze(view, 4)
    cells = np.argwhere(view < 0)
    chances, errors = analysis.rollouts(cells, 300, strategy="lookahead", seed=1)
    exact = analysis.optimal().wins[view < 0] / analysis.count
    assert analysis.safe
    assert analysis.mines
    assert (abs(chances - exact) <= 4 * errors + 1e-12).all()


@pytest.mark.every_backend
@pytest.mark.parametrize(("spec", "games"), [(Spec(16, 30, 99), 2000), (Spec(33, 40, 260), 500)])
def test_rollouts_from_a_blank_view_give_the_win_rate(spec, games):
    analysis = analyze(np.full(spec.shape, HIDDEN), spec.mines)
    (chance,), (error,) = analysis.rollouts([(0, 0)], games, seed=2)
    played = simulate(spec, 4 * games, seed=2, first_click="any").win_rate
    plain_error = np.sqrt(played * (1 - played) / games)
    assert chance == pytest.approx(played, abs=3 * np.hypot(error, plain_error / 2))
    assert error < 0.6 * plain_error


def test_rollouts_agree_with_plain_games_on_a_count_beyond_a_double():
    layout = deal(Spec(50, 50, 330), seed=1)
    view = view_of(layout, np.random.default_rng(1).random(layout.shape) < 0.15)
    analysis = analyze(view, 330)
    cell = np.argwhere((analysis.probabilities > 0.3) & (analysis.probabilities < 0.7))[0]
    (chance,), _ = analysis.rollouts([cell], 300, seed=3)
    played = solve(analysis.sample(1000, seed=3), cell, view=view)["won"].mean()
    assert chance == pytest.approx(played, abs=0.05)


def test_the_errors_are_the_spread_between_seeds():
    analysis = analyze(np.full((8, 8), HIDDEN), 12)
    chances, errors = np.transpose([analysis.rollouts([(3, 3)], 30, seed=n) for n in range(100)])[0]
    assert chances.std() == pytest.approx(errors.mean(), rel=0.25)


def test_a_seed_gives_a_cell_the_same_figure_in_any_company():
    analysis = analyze(np.full((8, 8), HIDDEN), 12)
    both, _ = analysis.rollouts([(0, 0), (3, 3)], 20, seed=4)
    assert analysis.rollouts([(3, 3)], 20, seed=4)[0] == both[1]
    assert analysis.rollouts([(3, 3)], 20)[0] != both[1]
    assert np.isnan(analysis.rollouts([(3, 3)], 1)[1])
    assert analysis.rollouts([], 10**15)[0].shape == (0,)


def test_a_trusted_flag_is_a_known_mine():
    analysis = analyze([[FLAG, 1, HIDDEN]], 1, trust_flags=True)
    assert analysis.rollouts([(0, 0), (0, 2)], 5)[0].tolist() == [0, 1]


def test_a_cell_that_is_all_but_sure_to_be_a_mine_takes_no_longer():
    analysis = analyze([[HIDDEN, 1, HIDDEN, 1, HIDDEN] * 4 + [HIDDEN] * 100_000], 8)
    assert 0.999 < analysis.probabilities[0, 2] < 1
    assert analysis.rollouts([(0, 2)], 10, seed=0)[0] == 0


@pytest.mark.parametrize(
    ("cells", "n", "options", "error", "message"),
    [
        ([(0, 1)], 1, {}, ValueError, r"\(0, 1\) is open already"),
        ([(1, 0)], 1, {}, IndexError, "outside"),
        ([(0, 0, 0)], 1, {}, ValueError, "a cell is"),
        ([(0, 0)], 0, {}, ValueError, "n must be at least 1"),
        ([(0, 0)], 1, {"strategy": "simple"}, ValueError, "strategy must be one of"),
        ([(0, 0)], 1, {"strategy": max}, TypeError, "for your own, use solve"),
        ((0, 2), 1, {}, TypeError, r"a list of \(row, col\) pairs.* not \(0, 2\)"),
        (2, 1, {}, TypeError, "a list of"),
        ([(0, 0)], 1, {"seed": -1}, ValueError, "seed"),
    ],
)
def test_bad_input_is_named(cells, n, options, error, message):
    with pytest.raises(error, match=message):
        analyze([[HIDDEN, 1, HIDDEN]], 1).rollouts(cells, n, **options)

"""Questions about many positions at once."""

import pickle

import numpy as np
import pytest

from fastmines import (
    FLAG,
    HIDDEN,
    Batch,
    ImpossiblePosition,
    Positions,
    Spec,
    analyze,
    guesser,
    probabilities,
    simulate,
    solve,
)
from fastmines._core.deck import make_deck
from fastmines._runs.given import given_decks
from tests.positions import chequered, guess_views, small_positions, uncountable
from tests.reference.lookahead import parts_by_number
from tests.reference.solver import layouts_fitting

pytestmark = pytest.mark.every_backend


def small_stack(count, shape=(3, 5)):
    views, totals = zip(*small_positions(count, [shape], 0.35), strict=True)
    return Positions.from_views(views, totals)


def closed_cells(positions):
    flat = positions.views.reshape(len(positions), -1)
    return np.where(flat < 0, np.arange(flat.shape[1]), -1)


def test_an_outlook_matches_enumeration():
    positions = small_stack(25)
    outlook, shape = positions.outlook(closed_cells(positions)), (3, 5)
    chances, safe = np.zeros((25, *shape, 9)), np.zeros((25, *shape, 9), int)
    risk = np.full_like(chances, np.nan)
    for at, view in enumerate(positions.views):
        hidden, layouts = layouts_fitting(view.tolist(), positions.mines[at])
        for cell in hidden:
            for part in parts_by_number(shape, layouts, cell):
                number = sum(max(map(abs, np.subtract(cell, m))) == 1 for m in next(iter(part)))
                risks = [np.mean([c in one for one in part]) for c in hidden if c != cell]
                chances[at, *cell, number] = len(part) / len(layouts)
                safe[at, *cell, number] = risks.count(0)
                risk[at, *cell, number] = min(risks, default=0) % 1
    np.testing.assert_allclose(outlook.chances, chances.reshape(25, -1, 9), rtol=1e-12)
    np.testing.assert_array_equal(outlook.safe, safe.reshape(25, -1, 9))
    np.testing.assert_allclose(outlook.risk, risk.reshape(25, -1, 9), rtol=1e-12)


def test_an_expert_outlook_is_what_analysing_each_number_gives():
    positions = Positions.from_views(guess_views("expert", 4), 99)
    cells = closed_cells(positions)
    outlook = positions.outlook(cells)
    for at, item in np.argwhere(cells >= 0)[::23]:
        view, cell = positions.views[at].copy(), divmod(item, 30)
        chances = outlook.chances[at, item]
        assert chances == pytest.approx(analyze(view, 99).outcomes(cell), rel=1e-9)
        assert chances.sum() == pytest.approx(1 - positions.probabilities[at][cell])
        for view[cell] in np.flatnonzero(chances):
            later = analyze(view, 99)
            assert outlook.safe[at, item, view[cell]] == len(later.safe)
            lowest = np.nanmin(later.probabilities) % 1
            assert outlook.risk[at, item, view[cell]] == pytest.approx(lowest)


@pytest.mark.parametrize("strategy", ["greedy", "lookahead", "deep"])
def test_the_best_moves_are_those_of_analyze(strategy):
    for positions in (small_stack(60), Positions.from_views(guess_views("expert", 8), 99)):
        totals, cols = np.broadcast_to(positions.mines, len(positions)), positions.views.shape[2]
        each = [
            analyze(*one, strategy=strategy) for one in zip(positions.views, totals, strict=True)
        ]
        assert positions.best(strategy).tolist() == [a.best[0] * cols + a.best[1] for a in each]
        np.testing.assert_array_equal(positions.probabilities, [a.probabilities for a in each])


@pytest.mark.parametrize("strategy", ["greedy", "deep"])
def test_a_guesser_of_best_moves_plays_that_strategy(strategy):
    spec, own = Spec(8, 8, 13), guesser(lambda positions: positions.best(strategy))
    results = [simulate(spec, 80, strategy=one, seed=1, records=True) for one in (own, strategy)]
    assert (results[0].records == results[1].records).all()


def test_one_view_or_none_will_do_and_a_won_game_has_no_move():
    view = np.int8([[1, FLAG]])
    won, none = Positions.from_views(view, 1), Positions.from_views(np.zeros((0, 2, 2), int), 1)
    view[:] = 0
    assert (won.views.tolist(), won.mines, won.best().tolist()) == ([[[1, FLAG]]], 1, [-1])
    assert none.best().shape == none.exact.shape == (0,)
    assert none.outlook(np.zeros((0, 4), int)).risk.shape == (0, 4, 9)


def test_noise_depends_on_the_place_in_the_stack_alone():
    noise = small_stack(4).noise
    assert noise.shape == (4, 3, 5)
    assert len(np.unique(noise)) == noise.size
    assert (small_stack(2).noise == noise[:2]).all()


def test_estimates_are_marked_and_have_no_outlook():
    view, mines = uncountable()
    positions = Positions.from_views([np.full_like(view, HIDDEN), view], mines)
    assert pickle.loads(pickle.dumps(positions)).exact.tolist() == [True, False]
    guess = np.flatnonzero((positions.probabilities[1] % 1) > 0)[0]
    with pytest.raises(ValueError, match="view 1: an outlook needs an exact count"):
        positions.outlook([[0], [guess]])
    assert positions.outlook([[0], [-1]]).chances.sum() == pytest.approx(1 - mines / view.size)


def test_a_proved_mine_among_estimates_has_no_outlook_either():
    view, mines = uncountable()
    view = np.pad(view, [(0, 0), (3, 0)], constant_values=HIDDEN)
    view[1, 1] = 8
    with pytest.raises(ValueError, match="an outlook needs an exact count"):
        Positions.from_views([view], mines + 30).outlook([[0]])


def test_plain_probabilities_warn_of_estimates():
    view, mines = uncountable()
    with pytest.warns(RuntimeWarning, match="of view 1 are estimates") as caught:
        probabilities([np.full_like(view, HIDDEN), view], mines)
    assert caught[0].filename == __file__


def test_a_batch_warns_of_estimates():
    (given,) = given_decks(chequered(), (0, 0))
    batch = Batch._undealt(make_deck(given.spec, 0, "any", None, False), given.dealer(), range(1))
    batch.step(uncountable()[0][None] >= 0)
    with pytest.warns(RuntimeWarning, match="estimates"):
        batch.probabilities()


def test_a_guesser_is_told_which_positions_are_estimates():
    seen = []

    @guesser
    def reckless(positions):
        seen.extend(positions.exact.tolist())
        return np.nanargmax(positions.probabilities.reshape(len(positions), -1), axis=1)

    solve(chequered(), None, strategy=reckless, view=uncountable()[0])
    assert seen[0] is False
    simulate("expert", 5, strategy=reckless, seed=1)
    assert seen[-1] is True


@pytest.mark.parametrize(
    ("mines", "error", "message"),
    [
        ([1, 1, 1], ValueError, "one for each of 2 views, not 3"),
        ([1, 2], ImpossiblePosition, "view 1: .* total of 2"),
        ([1, 9], ImpossiblePosition, "view 1: a total of 9"),
        ([-1, 1], ValueError, "view 0: mines must be at least 0"),
        ([1.0, 1.0], TypeError, "integers"),
        (None, TypeError, "mines must be an integer"),
    ],
)
def test_bad_totals_are_named(mines, error, message):
    with pytest.raises(error, match=message):
        Positions.from_views([[[HIDDEN, 1, HIDDEN]]] * 2, mines)


@pytest.mark.parametrize(
    ("cells", "error", "message"),
    [
        ([[0], [1]], ValueError, r"view 1: the cell 1, which is \(0, 1\), is open already"),
        ([[0], [3]], IndexError, "view 1: the cell 3 is outside"),
        ([[-2], [0]], IndexError, "view 0: the cell -2 is outside"),
        (np.uint64([[0], [2**64 - 1]]), IndexError, "outside"),
        ([0, 0], ValueError, r"the shape \(2, k\)"),
        ([[0.0], [0.0]], TypeError, "integers"),
    ],
)
def test_bad_cells_are_named(cells, error, message):
    with pytest.raises(error, match=message):
        Positions.from_views([[[HIDDEN, 1, HIDDEN]]] * 2, 1).outlook(cells)

import math
import pickle
import random
from fractions import Fraction

import numpy as np
import pytest

from fastmines import (
    EXPLODED,
    FLAG,
    HIDDEN,
    Game,
    ImpossiblePosition,
    Spec,
    analyze,
    deal,
    flood,
    probabilities,
)
from tests.positions import assert_sound, lattice, spread_numbers, uncountable, view_of
from tests.reference import solver as reference
from tests.support import command, corpus

pytestmark = pytest.mark.every_backend


def test_small_positions_match_brute_force():
    rng, impossible = random.Random(0), 0
    for seed in range(500):
        rows, cols = rng.choice([(1, 9), (2, 6), (3, 4), (4, 4), (3, 6), (5, 4)])
        mines = rng.randint(0, 7)
        layout = deal(Spec(rows, cols, mines), seed=seed, first_click="any")
        view = view_of(layout, np.random.default_rng(seed).random((rows, cols)) < 0.55)
        if rng.random() < 0.3:
            mines = max(mines + rng.randint(-2, 2), 0)
        if rng.random() < 0.15:
            view[rng.randrange(rows), rng.randrange(cols)] = rng.randint(0, 8)
        expected = reference.probabilities(view.tolist(), mines)
        if expected is None:
            impossible += 1
            with pytest.raises(ImpossiblePosition):
                analyze(view, mines)
            continue
        analysis = analyze(view, mines)
        assert analysis.exact
        assert (np.isnan(analysis.probabilities) == (view >= 0)).all()
        for cell, chance in expected.items():
            assert analysis.probabilities[cell] == pytest.approx(float(chance), abs=1e-12)
        assert analysis.safe == [cell for cell, chance in expected.items() if chance == 0]
        assert analysis.mines == [cell for cell, chance in expected.items() if chance == 1]
        assert expected.get(analysis.best, 1) == min(expected.values(), default=1)
    assert 50 < impossible < 250


def test_public_cases():
    values = {"H": HIDDEN, "F": FLAG} | {str(number): number for number in range(9)}
    for case in corpus("probabilities.json"):
        view = [[values[cell] for cell in row] for row in case["rows"]]
        if case["expected"] == "impossible":
            with pytest.raises(ImpossiblePosition):
                analyze(view, case["mines"], trust_flags=True)
            continue
        chances = analyze(view, case["mines"], trust_flags=True).probabilities
        for row, col, fraction in case["expected"]:
            assert chances[row, col] == pytest.approx(float(Fraction(fraction)), abs=1e-12)


@pytest.mark.parametrize(("side", "mines", "share"), [(50, 500, 0.15), (1000, 200_000, 0.01)])
def test_counts_beyond_a_double_stay_exact(side, mines, share):
    layout = deal(Spec(side, side, mines), seed=1)
    view = view_of(layout, np.random.default_rng(1).random(layout.shape) < share)
    analysis = analyze(view, mines)
    assert analysis.exact
    assert_sound(analysis, layout)


@pytest.mark.parametrize("extra", [0, 1, 400, 1499, 1500])
def test_a_total_far_in_the_tail_is_weighed_exactly(extra):
    """Each unit holds one mine in its middle, or one at each end."""
    units = 1500
    analysis = analyze([[HIDDEN, 1, HIDDEN, 1, HIDDEN] * units], units + extra)
    assert analysis.exact
    assert analysis.probabilities[0, ::5] == pytest.approx(extra / units, abs=1e-12)
    assert bool(analysis.safe) == (extra in (0, units))


def test_the_interior_is_weighed_exactly_on_a_large_board():
    cols, mines = 5000, 2000
    view = np.full((1, cols), HIDDEN)
    view[0, [1, 3]] = 1
    one, two = math.comb(cols - 5, mines - 1), math.comb(cols - 5, mines - 2)
    assert analyze(view, mines).probabilities[0, 2] == pytest.approx(one / (one + two), abs=1e-12)


def test_a_wide_frontier_is_exact_from_every_side():
    layout, view = lattice(21, 4)
    analysis, turned = analyze(view, layout.sum()), analyze(view[::-1].T, layout.sum())
    assert analysis.exact
    assert turned.exact
    assert_sound(analysis, layout)
    np.testing.assert_allclose(turned.probabilities.T[::-1], analysis.probabilities, atol=1e-12)


@pytest.mark.parametrize("seed", [0, 1, 2, 3, 5414, 5543, 6285, 9480])
def test_numbers_all_over_an_expert_board_are_exact_whichever_way_it_lies(seed):
    """A walk that always follows the nearest number passes the budget on the last four."""
    analysis = analyze(view := spread_numbers(seed), 99)
    assert analysis.exact
    assert_sound(analysis, analysis.sample(1, seed=0)[0])
    for turn in (np.transpose, np.fliplr, np.rot90):
        turned = analyze(turn(view), 99)
        assert turned.exact
        np.testing.assert_allclose(turned.probabilities, turn(analysis.probabilities), atol=1e-12)


@pytest.mark.parametrize("seed", [1, 4, 17])
def test_at_the_edge_of_the_budget_all_turns_of_a_position_fare_alike(seed):
    view = spread_numbers(seed, (24, 24), 120)
    turns = view, view.T, view[::-1], view[::-1, ::-1]
    assert len({analyze(turned, 120).exact for turned in turns}) == 1


def test_each_patch_of_numbers_is_crossed_the_short_way():
    view = np.full((48, 48), HIDDEN)
    view[1:8:2, 1:30:2] = view[15:44:2, 39:46:2] = 3
    assert analyze(view, 800).exact


def test_past_the_budget_the_answer_is_a_sound_estimate():
    layout, view = lattice(61, 0)
    analysis = analyze(view, layout.sum())
    assert not analysis.exact
    assert analysis.safe
    assert_sound(analysis, layout)


def test_an_estimate_meets_the_numbers_that_the_walk_dropped():
    layout, view = lattice(35, 0)
    analysis = analyze(view, layout.sum())
    assert not analysis.exact
    assert_sound(analysis, layout)


def test_estimates_are_calibrated():
    # The open cells are fixed before the deal. Else a closed one would give away its mine.
    opened = np.zeros((141, 141), bool)
    opened[1::2, 1::2] = True
    layout = (np.random.default_rng(0).random(opened.shape) < 0.3) & ~opened
    analysis = analyze(view_of(layout, opened), layout.sum())
    assert not analysis.exact
    assert_sound(analysis, layout)
    unproved = (analysis.probabilities > 0) & (analysis.probabilities < 1)
    chances, mined = analysis.probabilities[unproved], layout[unproved]
    for tenth in np.array_split(np.argsort(chances), 10):
        assert mined[tenth].mean() == pytest.approx(chances[tenth].mean(), abs=0.05)
    assert np.mean((chances - mined) ** 2) < 0.85 * mined.var()


@pytest.mark.parametrize("extra", [0, 10_000, 39_999])
def test_too_many_components_to_count_are_estimated_closely(extra):
    analysis = analyze([[HIDDEN, 1, HIDDEN, 1, HIDDEN] * 40_000], 40_000 + extra)
    assert not analysis.exact
    assert analysis.probabilities[0, ::5] == pytest.approx(extra / 40_000, abs=1e-6)
    assert np.nansum(analysis.probabilities) == pytest.approx(40_000 + extra, abs=0.05)


@pytest.mark.parametrize(("mines", "cell"), [(1, (0, 3)), (3, None), (9, None)])
def test_an_impossible_position_has_the_cell_at_fault(mines, cell):
    with pytest.raises(ImpossiblePosition) as caught:
        analyze([[HIDDEN, 1, HIDDEN, 3 if cell else 1]], mines)
    assert caught.value.cell == pickle.loads(pickle.dumps(caught.value)).cell == cell


def test_flags_are_hidden_unless_trusted():
    view = [[FLAG, 1, HIDDEN, EXPLODED]]
    assert analyze(view, 2).probabilities[0, [0, 2]].tolist() == [0.5, 0.5]
    trusted = analyze(view, 2, trust_flags=True)
    assert (trusted.mines, trusted.safe, trusted.best) == ([(0, 0)], [(0, 2)], (0, 2))


@pytest.mark.parametrize("is_pickled", [False, True])
def test_changing_its_arrays_alters_no_other_answer(is_pickled):
    analysis = analyze([[HIDDEN, 1, HIDDEN, HIDDEN]], 1)
    size = len(pickle.dumps(analysis))
    np.nan_to_num(analysis.probabilities, copy=False, nan=1)
    analysis.probabilities[0, 0], analysis.view[0, 1] = 0, HIDDEN
    assert len(pickle.dumps(analysis)) > size  # only now does it store both
    if is_pickled:
        analysis = pickle.loads(pickle.dumps(analysis))
    assert analysis.probabilities.tolist() == [[0, 1, 0.5, 0]]
    assert (analysis.safe, analysis.mines, analysis.count) == ([(0, 3)], [], 2)
    assert analysis.reason == "It is proved safe by the 1 at (0, 1) and the mine total."
    assert analysis.optimal().wins.tolist() == [[1, -1, 1, 2]]
    assert not analysis.sample(50, seed=1)[:, 0, 1::2].any()
    with pytest.raises(ValueError, match="not proved"):
        analysis.proof((0, 0))


def test_a_won_game_has_no_move():
    game = Game(Spec(1, 2, 1), start=(0, 0))
    assert analyze(game.view, 1).best is None


def test_it_prints_as_a_heat_map():
    analysis = analyze([[HIDDEN, 1, HIDDEN, HIDDEN]], 1)
    assert str(analysis).split()[:9] == ["0", "1", "2", "3", "0", "50%", "1", "50%", "[ok]"]
    assert ">[ok]<" in analysis._repr_html_()
    assert "Open (0, 3)" in analysis.__rich__().plain


@pytest.mark.parametrize(
    ("view", "mines", "error", "message"),
    [
        ([[HIDDEN, 3]], 1, ImpossiblePosition, r"the 3 at \(0, 1\)"),
        ([[HIDDEN, 1, HIDDEN]], 2, ImpossiblePosition, "mine total of 2"),
        ([[HIDDEN]], 2**80, ImpossiblePosition, "total"),
        ([[HIDDEN, 9]], 1, ValueError, r"\(0, 1\) is 9"),
        ([[HIDDEN, 257]], 1, ValueError, r"\(0, 1\) is 257"),
        (np.int8([[HIDDEN, -4]]), 1, ValueError, r"\(0, 1\) is -4"),
        ([[0.5]], 0, ValueError, r"\(0, 0\) is 0.5"),
        ([[np.nan, np.inf]], 0, ValueError, r"\(0, 1\) is inf"),
        ([[np.nan, 256.0]], 0, ValueError, r"\(0, 1\) is 256"),
        ([["1"]], 0, TypeError, "whole numbers"),
        (Game("beginner"), 10, ValueError, "such as game.view, not Game"),
        ([[]], 0, ValueError, "at least one"),
        ([[HIDDEN]], -1, ValueError, "mines"),
        (np.zeros((1025, 1024), np.int8), 0, ValueError, "at most 1048576"),
    ],
)
def test_bad_input_is_named(view, mines, error, message):
    with pytest.raises(error, match=message):
        analyze(view, mines)


@pytest.mark.parametrize("dtype", ["f2", "f4", "f8"])
def test_a_view_of_floats_has_nan_at_its_closed_cells(dtype):
    game = Game("beginner", seed=1, first_click="opening", start=(3, 3))
    view = np.full((9, 9), np.nan, dtype)
    flood(game.layout, view, (3, 3), hidden=np.nan)
    expected = analyze(game.view, 10)
    for given in (view, view.tolist(), game.view.astype(dtype)):
        np.testing.assert_array_equal(analyze(given, 10).view, game.view, strict=True)
        np.testing.assert_array_equal(probabilities([given], 10)[0], expected.probabilities)
    assert np.isnan(view).sum() == (game.view < 0).sum()


@pytest.mark.parametrize("has_safe_cell", [False, True])
def test_every_form_of_an_estimate_says_so(has_safe_cell, tmp_path):
    view, mines = uncountable()
    if has_safe_cell:
        view = np.hstack([view, np.full((21, 3), HIDDEN, np.int8)])
        view[0, -1] = 0
    analysis = analyze(view, mines)
    assert (analysis.exact, bool(analysis.safe)) == (False, has_safe_cell)
    np.save(tmp_path / "view.npy", view)
    printed = command("analyze", tmp_path / "view.npy", "--mines", mines).stdout
    for form in (str(analysis), analysis.__rich__().plain, analysis._repr_html_(), printed):
        assert "its risks are estimates" in form
    assert "estimate" not in str(analyze([[1, HIDDEN, HIDDEN]], 1))

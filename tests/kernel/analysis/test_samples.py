"""Counts and samples of the layouts that fit, with a total and without."""

import json
import math
import pickle
from collections import Counter

import numpy as np
import pytest

from fastmines import (
    EXPLODED,
    FLAG,
    HIDDEN,
    ImpossiblePosition,
    Spec,
    analyze,
    count_adjacent,
    deal,
)
from tests.positions import guess_views, small_positions, uncountable, view_of
from tests.reference.conflicts import is_least_conflict
from tests.reference.lookahead import number_at
from tests.reference.solver import layouts_fitting
from tests.support import assert_one_line_error, command

pytestmark = pytest.mark.every_backend


def weighed_layouts(view, mines, density=None):
    """Each layout that fits, with its chance."""
    totals = range((view < 0).sum() + 1) if mines is None else [mines]
    odds = density / (1 - density) if density else 1
    fitting = [one for total in totals for one in layouts_fitting(view.tolist(), total)[1]]
    whole = sum(odds ** len(one) for one in fitting)
    return {one: odds ** len(one) / whole for one in fitting}


def assert_fit(stack, view):
    assert ((count_adjacent(stack) == view) & ~stack)[:, view >= 0].all()


def assert_marginals(analysis, stack):
    chances = np.nan_to_num(analysis.probabilities)
    spread = np.sqrt(chances * (1 - chances) / len(stack))
    assert (abs(stack.mean(axis=0) - chances) <= 5.5 * spread + (spread > 0) * 3 / len(stack)).all()


@pytest.mark.parametrize(("has_total", "density"), [(True, None), (False, None), (False, 0.3)])
def test_counts_and_samples_match_enumeration(has_total, density):
    misfit = freedom = 0
    for seed, (view, mines) in enumerate(small_positions(40, [(1, 12), (2, 6), (3, 4)], 0.4)):
        total = mines if has_total else None
        analysis, expected = (
            analyze(view, total, density=density),
            weighed_layouts(view, total, density),
        )
        assert analysis.count == len(expected)
        masks = analysis.sample(4000, seed=seed).reshape(4000, -1) @ (1 << np.arange(12))
        seen = Counter(masks.tolist())
        for layout, chance in expected.items():
            found = seen.pop(sum(1 << (row * view.shape[1] + col) for row, col in layout), 0)
            if chance > 0.001:
                misfit += (found - 4000 * chance) ** 2 / (4000 * chance)
                freedom += 1 - chance
        assert not seen
    assert abs(misfit - freedom) < 4 * math.sqrt(2 * freedom)  # Pearson's test


def test_samples_of_real_positions_fit_and_have_their_probabilities():
    for seed, view in enumerate(guess_views("expert", 6)):
        analysis = analyze(view, 99)
        stack = analysis.sample(1500, seed=seed)
        assert (stack.sum(axis=(1, 2)) == 99).all()
        assert_fit(stack, view)
        assert_marginals(analysis, stack)


@pytest.mark.parametrize("mines", [900, None])
def test_a_count_beyond_a_double_is_sampled_too(mines):
    layout = deal(Spec(60, 70, 900), seed=1)
    view = view_of(layout, np.random.default_rng(1).random(layout.shape) < 0.15)
    analysis = analyze(view, mines)
    stack = analysis.sample(500, seed=0)
    assert analysis.count > 2**1100
    assert mines is None or (stack.sum(axis=(1, 2)) == mines).all()
    assert_fit(stack, view)
    assert_marginals(analysis, stack)


def test_a_total_far_in_the_tail_is_met():
    stack = analyze([[HIDDEN, 1, HIDDEN, 1, HIDDEN] * 1500], 1501).sample(20, seed=0)
    assert (stack[:, 0, ::5].sum(axis=1) == 1).all()


@pytest.mark.parametrize(
    ("rows", "cols", "mines"), [(5, 9, 14), (6, 7, 21), (1, 2**20, 2), (9, 9, 10), (500, 500, 9000)]
)
def test_the_count_of_a_blank_view_is_a_binomial(rows, cols, mines):
    found, exact = (
        analyze(np.full((rows, cols), HIDDEN), mines).count,
        math.comb(rows * cols, mines),
    )
    assert type(found) is int
    assert abs(found - exact) <= (exact // 10**11 if exact > 2**40 else 0)


def test_a_seed_gives_the_same_samples_and_more_of_them_extend_it():
    analysis = analyze([[FLAG, 1, HIDDEN, EXPLODED] + [HIDDEN] * 60], 30, trust_flags=True)
    stack = analysis.sample(5, seed=7)
    assert (stack.shape, stack.dtype) == ((5, 1, 64), bool)
    assert (stack[:, 0, :4] == [True, False, False, True]).all()
    assert (pickle.loads(pickle.dumps(analysis)).sample(9, seed=7)[:5] == stack).all()
    assert (analysis.sample(5) != analysis.sample(5)).any()
    assert analysis.sample(0).shape == (0, 1, 64)


def test_what_needs_an_exact_count_refuses_an_estimate():
    analysis = analyze(*uncountable())
    for purpose, ask in {
        "the number of layouts": lambda: analysis.count,
        "a sample": lambda: analysis.sample(1),
        "a rollout": lambda: analysis.rollouts([(0, 0)], 1),
        "perfect play": analysis.optimal,
    }.items():
        with pytest.raises(ValueError, match=f"{purpose} needs an exact count"):
            ask()


@pytest.mark.parametrize("density", [None, 0.2, 1e-9])
def test_with_no_total_chances_outcomes_and_proofs_match_enumeration(density):
    for view, _ in small_positions(25, [(1, 9), (2, 5), (3, 4)]):
        analysis, layouts = (
            analyze(view, None, density=density),
            weighed_layouts(view, None, density),
        )
        for cell in map(tuple, np.argwhere(view < 0).tolist()):
            outcomes = np.zeros(10)
            for one, chance in layouts.items():
                outcomes[9 if cell in one else number_at(view.shape, one, cell)] += chance
            found = [*analysis.outcomes(cell), analysis.probabilities[cell]]
            np.testing.assert_allclose(found, outcomes, rtol=1e-9)
            assert (cell in analysis.safe) == (outcomes[9] == 0)
            assert (cell in analysis.mines) == (not outcomes[:9].any())
        for cell in analysis.safe[:2]:
            proof = analysis.proof(cell)
            assert not proof.total
            assert is_least_conflict(view.tolist(), proof.numbers, None, {cell: 1})
        assert not analysis.candidates or analysis.candidates[0].cell == analysis.best


def test_an_estimate_with_no_total_meets_the_numbers():
    view, _ = uncountable()
    analysis = analyze(view, None, density=0.3)
    padded = np.pad(np.nan_to_num(analysis.probabilities), 1)
    sums = sum(padded[row : row + 21, col : col + 21] for row, col in np.ndindex(3, 3))
    assert not analysis.exact
    assert sums[view >= 0] == pytest.approx(view[view >= 0], abs=0.05)


def test_no_total_is_forgotten_by_the_next_question():
    view = [[HIDDEN, 1, HIDDEN, HIDDEN]]
    loose = analyze(view, None, density=0.1)
    assert analyze(view, 1).safe == [(0, 3)]
    assert pickle.loads(pickle.dumps(loose)).outcomes((0, 2))[:2] == pytest.approx([0.45, 0.05])
    with pytest.raises(ImpossiblePosition) as caught:
        analyze([[1, HIDDEN, 0]], None)
    assert (caught.value.cells, caught.value.total) == ([(0, 0), (0, 2)], False)


@pytest.mark.parametrize(
    ("ask", "error", "message"),
    [
        (lambda view: analyze(view), TypeError, "mines"),
        (lambda view: analyze(view, 1, density=0.2), ValueError, "not both"),
        (lambda view: analyze(view, None, density=1), ValueError, "above 0 and below 1"),
        (lambda view: analyze(view, None, density=0), ValueError, "above 0 and below 1"),
        (lambda view: analyze(view, None, density=1e-40), ValueError, "at least 1e-30"),
        (lambda view: analyze(view, None, density=math.nan), ValueError, "not nan"),
        (lambda view: analyze(view, None, density="0.2"), TypeError, "must be a number"),
        (
            lambda view: analyze(view, None, strategy="deep"),
            ValueError,
            "deep needs the mine total",
        ),
        (lambda view: analyze(view, None).optimal(), ValueError, "needs the mine total"),
        (lambda view: analyze(view, None).rollouts([(0, 0)], 1), ValueError, "the mine total"),
        (lambda view: analyze(view, 1).sample(-1), ValueError, "n must be at least 0"),
        (lambda view: analyze(view, 1).sample(1, seed=0.5), TypeError, "seed"),
    ],
)
def test_what_cannot_be_answered_says_why(ask, error, message):
    with pytest.raises(error, match=message):
        ask([[HIDDEN, 1, HIDDEN]])


def test_the_command_does_without_a_total_only_when_asked():
    def analysed(*words, stdin="H1HH"):
        return command("analyze", "-", "--json", *words, stdin=stdin)

    assert_one_line_error(analysed(), "--mines", "--no-total")
    for words, stdin, last in [
        (["--no-total"], "H1HH", 0.5),
        (["--no-total"], "4x1x1\nH1HH", 0.5),
        (["--density", 0.25], "H1HH", 0.25),
    ]:
        chances = json.loads(analysed(*words, stdin=stdin).stdout)["probabilities"]
        assert chances == [[0.5, None, 0.5, pytest.approx(last)]]
    assert_one_line_error(analysed("--no-total", "--mines", 1), "--mines cannot go with")
    assert_one_line_error(analysed("--no-total", "--optimal"), "needs the mine total")
    assert_one_line_error(analysed("--density", 20), "above 0 and below 1")
    assert_one_line_error(
        analysed("--no-total", stdin="1H0HH"), "the 1 at (0, 0) and the 0 at (0, 2) contradict"
    )

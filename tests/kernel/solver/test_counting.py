"""A small frontier is listed and a large one is walked as a graph. Nobody can tell which it was."""

import numpy as np
import pytest

from fastmines import (
    EXPLODED,
    HIDDEN,
    ImpossiblePosition,
    Positions,
    Spec,
    analyze,
    deal,
    guesser,
    probabilities,
    simulate,
)
from fastmines._kernel.analysis.fitting import Shortlister
from tests.positions import guess_views, small_positions, view_of
from tests.reference import solver as reference

pytestmark = pytest.mark.every_backend

MOST_CELLS = 63
"""In a frontier that is listed."""


def padded(layout, opened, pairs):
    """A position among shown mines, and its total. Below it are some 50/50s, walled off.

    They add two cells each to the frontier, and change no other cell's chance.
    """
    rows, cols = layout.shape
    whole = np.ones((rows + 5, max(cols, 4 * MOST_CELLS // 2 + 4)), bool)
    is_open, is_wall = np.zeros_like(whole), np.ones_like(whole)
    whole[:rows, :cols], is_open[:rows, :cols], is_wall[:rows, :cols] = layout, opened, False
    for col in range(0, 4 * pairs, 4):
        is_wall[-2, col : col + 3] = whole[-2, col + 1 : col + 3] = False
        is_open[-2, col + 1] = True
    return np.where(is_wall, np.int8(EXPLODED), view_of(whole, is_open)), int(whole.sum())


def random_positions(count):
    """From a few numbers far apart, whose lists grow too long, to many that touch."""
    for seed in range(count):
        rng = np.random.default_rng(seed)
        spec = Spec.from_density(*rng.integers(3, 9, 2).tolist(), rng.uniform(0.15, 0.45))
        layout = deal(spec, seed=seed, first_click="any")
        yield layout, rng.random(spec.shape) < rng.uniform(0.05, 0.5)


def assert_same_chances(ours, theirs):
    np.testing.assert_allclose(ours, theirs, rtol=1e-12)
    assert ((ours == 1) == (theirs == 1)).all()


def test_chances_and_counts_are_the_same_on_both_sides_of_the_switch():
    for layout, opened in random_positions(300):
        core = np.s_[: layout.shape[0], : layout.shape[1]]
        small, large = (analyze(*padded(layout, opened, pairs)) for pairs in (0, 32))
        assert_same_chances(small.probabilities[core], large.probabilities[core])
        assert small.count << 32 == pytest.approx(large.count, rel=1e-11)


def test_every_size_up_to_the_switch_and_past_it_gives_the_same_chances():
    for layout, opened in random_positions(12):
        core = np.s_[: layout.shape[0], : layout.shape[1]]
        first, *others = (probabilities(*padded(layout, opened, pairs)) for pairs in range(33))
        for pairs, chances in enumerate(others, 1):
            assert_same_chances(chances[core], first[core])
            assert (chances[-2, : 4 * pairs : 2] == 0.5).all()


def test_a_trial_is_the_same_as_a_fresh_count_on_both_sides_of_the_switch():
    for at, (layout, opened) in enumerate(random_positions(60)):
        # Between the two ends, it is often the trial's own cells that pass the switch.
        views, totals = zip(
            *(padded(layout, opened, n) for n in (0, 12 + at // 3, 32)), strict=True
        )
        closed = np.flatnonzero(views[0] == HIDDEN)
        outlook = Positions.from_views(views, totals).outlook(np.tile(closed, (3, 1)))
        for other in (1, 2):
            assert_same_chances(outlook.chances[other], outlook.chances[0])
            assert (outlook.safe[other] == outlook.safe[0]).all()
        for place, number in np.argwhere(outlook.chances[0] > 0)[at % 7 :: 7]:
            after = views[0].copy()
            after.flat[closed[place]] = number
            chances = probabilities(after, totals[0])[after == HIDDEN]
            assert outlook.safe[0, place, number] == (chances == 0).sum()
            lowest = chances.min(initial=1) % 1
            assert outlook.risk[0, place, number] == pytest.approx(lowest, rel=1e-12)


def test_both_sides_of_the_switch_refuse_the_same_positions():
    refused = 0
    for at, (layout, opened) in enumerate(random_positions(200)):
        outcomes = []
        for pairs in (0, 32):
            view, mines = padded(layout, opened, pairs)
            for cell in np.argwhere(opened & ~layout)[:1]:
                view[tuple(cell)] = min(view[tuple(cell)] + at % 2, 8)
            try:
                outcomes.append(analyze(view, mines + at % 5 - 2).exact)
            except ImpossiblePosition as error:
                outcomes.append("the total" if error.cell is None else "a number")
        assert outcomes[0] == outcomes[1]
        refused += outcomes[0] is not True
    assert 30 < refused < 170


def test_chances_are_equal_floats_just_where_they_are_equal_fractions():
    reported = [
        [0, 1, -1, -1, -1],
        [0, 1, 2, -1, -1],
        [1, 1, 1, -1, -1],
        [-1, -1, 1, -1, -1],
        [-1, -1, -1, -1, -1],
    ]
    for view, mines in [(np.array(reported), 6), *small_positions(150, share=0.3)]:
        chances = probabilities(view, mines)
        exact = reference.probabilities(view.tolist(), mines)
        pairs = {(fraction, chances[cell]) for cell, fraction in exact.items()}
        assert len(pairs) == len(set(exact.values())) == len({chance for _, chance in pairs})


def assert_no_near_ties(chances):
    for one in chances:
        values = np.unique(one[(one > 0) & (one < 1)])
        assert (np.diff(values) > 5e-14 * values[1:]).all()


def test_no_tie_in_an_expert_game_is_split_by_rounding():
    assert_no_near_ties(probabilities(guess_views("expert", 300), 99))

    @guesser
    def checking(positions):
        assert_no_near_ties(positions.probabilities)
        return positions.best()

    assert simulate("expert", 300, strategy=checking, seed=2).guesses > 500


def test_mirrored_cells_of_a_large_board_have_equal_floats():
    half = deal(Spec(60, 30, 360), seed=1, first_click="any")
    opened = np.random.default_rng(1).random(half.shape) < 0.15
    layout = np.hstack([half, half[:, ::-1]])
    chances = probabilities(view_of(layout, np.hstack([opened, opened[:, ::-1]])), 720)
    np.testing.assert_array_equal(chances, chances[:, ::-1])


def padded_with_triples(layout, opened, count):
    """Each 50/50 gets a third cell and a second mine, so that it is no forced guess."""
    view, mines = padded(layout, opened, count)
    for col in range(0, 4 * count, 4):
        view[-2, col], view[-1, col], view[-3, col] = EXPLODED, HIDDEN, HIDDEN
    return view, mines


def scores_of_lookahead(view, mines):
    weighed = analyze(view, mines, strategy="lookahead").candidates
    return {guess.cell: guess.score for guess in weighed if guess.basis == "two moves"}


def first_scores_of_deep(view, mines):
    """Without the networks, which see the size of the frontier."""
    shortlister = Shortlister(*view.shape)
    return {
        (cell, length): score
        for length in (1, 3)
        for cell, (score, _, _) in shortlister.outlooks(view, mines, length).items()
    }


@pytest.mark.parametrize("scores_of", [scores_of_lookahead, first_scores_of_deep])
def test_a_strategy_scores_alike_on_both_sides_of_the_switch(scores_of):
    """The triples are silent, so they count for nothing."""
    gaps = []
    for seed in range(300):
        layout = deal(Spec(9, 9, 18), seed=seed, first_click="any")
        opened = np.random.default_rng(seed).random(layout.shape) < 0.05
        chances = probabilities(*padded(layout, opened, 0))
        if ((chances >= 0.5) & (chances < 1)).any():
            continue  # the triples would push such cells out of the few dozen that `deep` looks at
        small, large = (scores_of(*padded_with_triples(layout, opened, count)) for count in (0, 22))
        gaps += [abs(small[guess] - large[guess]) for guess in small.keys() & large.keys()]
    assert len(gaps) > 200
    assert max(gaps) < 1e-9

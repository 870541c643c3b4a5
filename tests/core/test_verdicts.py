from collections import Counter
from functools import cache

import numpy as np
import pytest

from fastmines import HIDDEN, Spec, analyze, count_adjacent, deal, simulate
from fastmines._core.verdicts import is_forced, verdict_of
from tests.reference.reveal import neighbours
from tests.reference.solver import layouts_fitting


def view_of(*rows):
    return np.array([[HIDDEN if mark == "#" else int(mark) for mark in row] for row in rows])


def judged(view, mines, cell, strategy="deep"):
    return verdict_of(analyze(view, mines, strategy=strategy), cell, mines)


def most_won(shape, layouts, first=None):
    """The layouts that perfect play wins, perhaps with its first cell given."""
    cells = list(np.ndindex(shape))

    def won_after(cell, layouts):
        parts = {}
        for layout in layouts:
            if cell not in layout:
                parts.setdefault(len(layout & set(neighbours(*shape, *cell))), set()).add(layout)
        parts = list(map(frozenset, parts.values()))
        return 0 if parts == [layouts] else sum(map(won, parts))

    @cache
    def won(layouts):
        return 1 if len(layouts) == 1 else max(won_after(cell, layouts) for cell in cells)

    return won_after(first, frozenset(layouts)) if first else won(frozenset(layouts))


def test_a_forced_guess_loses_nothing_against_perfect_play():
    met = Counter()
    for seed in range(400):
        rng = np.random.default_rng(seed)
        shape, mines = [((2, 7), 4), ((4, 4), 5), ((3, 6), 5)][seed % 3]
        layout = deal(Spec(*shape, mines), seed=seed, first_click="any")
        view = np.where(
            ~layout & (rng.random(shape) < 0.7), count_adjacent(layout), np.int8(HIDDEN)
        )
        hidden, layouts = layouts_fitting(view.tolist(), mines)
        if len(layouts) > 12:
            continue
        analysis = analyze(view, mines, strategy="deep")
        for cell in hidden:
            if is_forced(analysis, cell, mines):
                assert most_won(shape, layouts, cell) == most_won(shape, layouts)
                assert verdict_of(analysis, cell, mines) == "sound"
                met[bool(analysis.safe), analysis.probabilities[cell] < 0.499] += 1
            elif analysis.safe and analysis.probabilities[cell]:
                assert verdict_of(analysis, cell, mines) == "needless"
    assert len(met) == 4, "with and without a safe cell, at a risk of a half and of less"


def test_a_guess_that_the_strategies_know_as_forced_is_forced_here_too():
    result, forced = simulate("expert", 25, seed=5, strategy="lookahead"), 0
    for replay in map(result.replay, range(25)):
        for at in (at for at, move in enumerate(replay.moves) if move.guess):
            analysis = replay.analysis(at)
            for candidate in (one for one in analysis.candidates if one.forced):
                assert is_forced(analysis, candidate.cell, 99)
                forced += 1
    assert forced > 10


# On two rows a pair in one column is a 50/50 for good. The 0 leaves two safe cells waiting.
WAITING = view_of("#100#", "#100#")


def test_a_forced_50_50_is_sound_while_a_safe_cell_waits():
    assert judged(WAITING, 1, (0, 0)) == "sound"


def test_a_50_50_that_a_safe_cell_would_settle_is_needless():
    assert judged(view_of("#1##"), 1, (0, 0)) == "needless"


def test_a_chain_of_cells_that_can_only_change_together_is_forced():
    analysis = analyze(view_of("#1#1#1#"), 2)
    assert all(is_forced(analysis, (0, col), 2) for col in (0, 2, 4, 6))


def test_a_proved_mine_is_needless_and_a_proved_safe_cell_is_sound():
    view = view_of("#100#")
    assert [judged(view, 1, (0, col)) for col in (0, 4)] == ["needless", "sound"]


@pytest.mark.parametrize("strategy", ["greedy", "lookahead", "deep"])
def test_a_riskier_guess_is_worse(strategy):
    view = np.full((16, 16), HIDDEN)
    view[0, 0] = 2
    assert judged(view, 40, (0, 1), strategy) == "worse"
    assert judged(view, 40, (15, 15), strategy) == "sound"


def test_a_forced_guess_elsewhere_does_not_excuse_a_risk():
    view = np.full((2, 40), HIDDEN)
    view[:, 1:4], view[0, 20] = [1, 0, 0], 2
    view[:, 4] = 1
    analysis = analyze(view, 8, strategy="lookahead")
    assert analysis.candidates[0].forced
    assert verdict_of(analysis, (0, 21), 8) == "worse"

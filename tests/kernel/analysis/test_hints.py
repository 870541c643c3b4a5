"""The safe cell that is easiest to see."""

import numpy as np
import pytest

from fastmines import FLAG, HIDDEN, Spec, analyze, simulate
from tests.positions import small_positions

pytestmark = pytest.mark.every_backend


def easiest(analysis):
    def length(cell):
        proof = analysis.proof(cell)
        return len(proof.numbers), proof.total

    return min(analysis.safe, key=length, default=analysis.best)


def test_the_hint_is_the_first_safe_cell_of_those_with_the_shortest_proof():
    kinds = set()
    for view, mines in small_positions(600, share=0.3):
        for total in (mines, None):
            analysis = analyze(view, total)
            assert analysis.hint == easiest(analysis)
            if analysis.hint != analysis.best:
                proof = analysis.proof(analysis.hint)
                kinds.add((len(proof.numbers), proof.total))
    assert kinds >= {(1, False), (1, True), (2, False), (3, False)}


@pytest.mark.parametrize("spec", ["expert", Spec(5, 70, 60)], ids=str)
def test_in_real_games_the_hint_is_often_not_the_first_safe_cell(spec):
    replays = map(simulate(spec, 12, seed=2, first_click="opening").replay, range(12))
    analyses = [one.analysis(at) for one in replays for at in range(0, len(one.moves), 5)]
    assert [one.hint for one in analyses] == [easiest(one) for one in analyses]
    assert np.mean([one.hint != one.best for one in analyses]) > 0.1


def test_with_no_safe_cell_the_hint_is_the_strategys_move():
    blank = np.full((4, 4), HIDDEN)
    assert [analyze(blank, 4, strategy=name).hint for name in ("greedy", "deep")] == [
        analyze(blank, 4, strategy=name).best for name in ("greedy", "deep")
    ]
    assert analyze([[HIDDEN, 1]], 1).hint is None


def test_trusted_flags_shorten_a_proof():
    view = [[HIDDEN, 1, HIDDEN, 1, HIDDEN, HIDDEN, 1, FLAG, 1]]
    assert analyze(view, None, trust_flags=True).hint == (0, 5)
    assert analyze([[0, HIDDEN, HIDDEN, FLAG]], 1, trust_flags=True).hint == (0, 2)


def test_a_huge_safe_interior_leaves_the_budget_for_the_cells_after_it():
    view = np.full((1000, 1000), HIDDEN)
    view[500, 1:900:100] = view[999, :2] = 1
    analysis = analyze(view, 10)
    assert (analysis.best, analysis.hint) == ((0, 0), (998, 2))

"""`Analysis.outcomes` and `Analysis.candidates`."""

import json
from collections import Counter

import numpy as np
import pytest

from fastmines import EXPLODED, FLAG, HIDDEN, Spec, analyze, deal
from fastmines._kernel.strategy.choice import SOLVER_STRATEGIES
from tests.positions import guesses, lattice, view_of
from tests.reference import lookahead as reference
from tests.reference.solver import layouts_fitting
from tests.support import command, first

pytestmark = pytest.mark.every_backend

BASES = {"greedy": {"safety"}, "efficient": {"safety"}}
BASES["lookahead"] = BASES["greedy"] | {"endgame", "forced guess", "two moves"}
BASES["deep"] = BASES["lookahead"] | {"narrow search", "four moves"}


def test_outcomes_match_enumeration():
    kinds = Counter()
    for seed in range(150):
        rng = np.random.default_rng(seed)
        shape = [(1, 9), (3, 4), (4, 4), (2, 7)][seed % 4]
        layout = deal(Spec(*shape, rng.integers(7)), seed=seed, first_click="any")
        view = view_of(layout, rng.random(shape) < 0.45)
        hidden, layouts = layouts_fitting(view.tolist(), layout.sum())
        analysis = analyze(view, layout.sum(), strategy=SOLVER_STRATEGIES[seed % 3])
        for cell in hidden:
            shown = [reference.number_at(shape, one, cell) for one in layouts if cell not in one]
            expected = np.bincount(shown, minlength=9) / len(layouts)
            np.testing.assert_allclose(analysis.outcomes(cell), expected, atol=1e-12)
            kinds[len(shown) == 0, len(shown) == len(layouts)] += 1
    assert len(kinds) == 3, "proved mines, proved safe cells and guesses are all met"


def test_outcomes_count_exploded_mines_and_flags_as_the_analysis_did():
    view = [[EXPLODED, HIDDEN, FLAG, HIDDEN]]
    assert analyze(view, 2).outcomes((0, 1))[:3] == pytest.approx([0, 1 / 3, 1 / 3])
    trusted = analyze(view, 2, trust_flags=True)
    assert trusted.outcomes((0, 1))[:3] == pytest.approx([0, 0, 1])
    assert not trusted.outcomes((0, 2)).any()


@pytest.mark.parametrize(("side", "seed", "exact"), [(15, 4, True), (41, 0, False)])
def test_outcomes_and_risk_sum_to_one_on_tangled_frontiers(side, seed, exact):
    layout, view = lattice(side, seed)
    analysis = analyze(view, layout.sum())
    assert analysis.exact == exact
    for cell in [(0, 0), (6, 6), (side - 1, 4)]:
        assert analysis.outcomes(cell).sum() + analysis.probabilities[cell] == pytest.approx(1)


@pytest.mark.parametrize(
    ("cell", "error", "message"),
    [((0, 1), ValueError, "open"), ((1, 0), IndexError, "1, 0"), ((0.5, 0), TypeError, "integer")],
)
def test_outcomes_refuse_a_bad_cell(cell, error, message):
    with pytest.raises(error, match=message):
        analyze([[HIDDEN, 1, HIDDEN]], 1).outcomes(cell)


@pytest.mark.parametrize("strategy", SOLVER_STRATEGIES)
def test_candidates_are_ranked_and_lead_with_the_move(strategy):
    bases = set()
    for analysis in first(300, guesses(Spec(16, 30, 99), "risk", strategy)):
        candidates = analysis.candidates
        assert candidates[0].cell == analysis.best
        assert len({one.cell for one in candidates}) == len(candidates)
        assert min(one.risk for one in candidates) == pytest.approx(
            np.nanmin(analysis.probabilities)
        )
        bases |= {one.basis for one in candidates}
        for basis in bases:
            scores = [one.score for one in candidates if one.basis == basis]
            assert (np.diff(scores) < 1e-8).all()
        for one in candidates:
            assert one.risk == pytest.approx(analysis.probabilities[one.cell])
            assert one.silent == ((analysis.outcomes(one.cell) > 1e-12).sum() == 1)
    assert bases == BASES[strategy]


def test_endgame_scores_are_the_chances_to_win():
    spec = Spec(4, 4, 5)
    small = (one for one in guesses(spec, "full search") if (one.view == HIDDEN).sum() <= 10)
    for analysis in first(15, small):
        hidden, layouts = layouts_fitting(analysis.view.tolist(), spec.mines)
        for one in analysis.candidates:
            parts = reference.parts_by_number(spec.shape, layouts, one.cell)
            wins = sum(reference.most_wins(spec.shape, hidden, part) for part in parts)
            assert (one.basis, one.score) == ("endgame", pytest.approx(wins / len(layouts)))


def test_there_are_no_candidates_unless_a_guess_is_due():
    assert analyze([[HIDDEN, 1, HIDDEN, HIDDEN]], 1, strategy="deep").candidates == []
    assert analyze([[HIDDEN, 1]], 1, strategy="deep").candidates == []


def test_past_the_budget_candidates_go_by_safety():
    analysis = analyze([[HIDDEN, 1, HIDDEN, 1, HIDDEN] * 40_000], 50_000, strategy="deep")
    best = analysis.candidates[0]
    assert (best.cell, best.basis, best.progress) == (analysis.best, "safety", None)
    assert best.score == pytest.approx(0.75, abs=1e-3)


def test_the_command_prints_the_top_few_and_marks_a_fifty_fifty():
    rows = ["H3F" + "H" * 6, "H6F" + "H" * 6, "FFF" + "H" * 6, *["H" * 9] * 6]
    words = ["analyze", "-", "--strategy", "deep", "--trust-flags"]
    position = "\n".join(["9x9x20", *rows])
    header, *lines = command(*words, stdin=position).stdout.split("\n\n")[1].splitlines()
    assert header.split() == ["guess", "basis", "score", "risk", "progress", "note"]
    assert len(lines) == 5
    assert lines[0].endswith("forced 50/50, tells nothing")
    assert lines[1].endswith("-")
    best = json.loads(command(*words, "--json", stdin=position).stdout)["candidates"][0]
    assert (best["risk"], best["forced"], best["silent"]) == (0.5, True, True)

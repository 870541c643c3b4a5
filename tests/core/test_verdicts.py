import re
from collections import Counter

import numpy as np
import pytest

from fastmines import EXPLODED, HIDDEN, Spec, analyze, deal
from fastmines._core.verdicts import Judgement, judge
from fastmines._core.wording import judgement_told, percent
from fastmines._kernel.analysis.analyst import Analyst
from tests import positions
from tests.support import corpus, first

pytestmark = pytest.mark.every_backend


def view_of(*rows):
    values = {"#": HIDDEN, "*": EXPLODED} | {str(number): number for number in range(9)}
    return np.int8([[values[mark] for mark in row] for row in rows])


def judged(view, mines, cell, strategy="deep"):
    return judge(Analyst(*view.shape), np.int8(view), mines, cell, strategy)


def verdict(*case):
    return judged(*case).verdict


def closed_cells(view):
    return [(row, col) for row, col in np.argwhere(view == HIDDEN).tolist()]


def small_analyses(count):
    """Shown mines wall many of their cells in, which makes for 50/50s of every kind."""
    for seed in range(count):
        rng = np.random.default_rng(seed)
        shape = [(1, 14), (2, 9), (3, 6), (4, 5), (5, 5), (3, 9)][seed % 6]
        layout = deal(Spec.from_density(*shape, rng.uniform(0.15, 0.6)), seed=seed)
        view = positions.view_of(layout, rng.random(shape) < rng.uniform(0.3, 0.9))
        view[layout & (rng.random(shape) < seed % 5 / 8)] = EXPLODED
        analysis = analyze(view, mines := int(layout.sum()))
        if 1 < analysis.count <= 100:
            yield analysis, mines


@pytest.mark.parametrize("strategy", ["lookahead", "deep"])
def test_verdicts_and_their_reasons_agree_with_perfect_play(strategy):
    met = Counter()
    for analysis, mines in small_analyses(700):
        wins, risks = analysis.optimal().wins, analysis.probabilities
        for cell in closed_cells(analysis.view):
            judgement = judged(analysis.view, mines, cell, strategy)
            reason, rival = judgement_told(judgement), judgement.rival
            assert judgement.risk == pytest.approx(risks[cell])
            if wins[cell] == wins.max():
                assert judgement.verdict == "sound"
                assert ("the cell that was proved safe" in reason) <= bool(analysis.safe)
                assert ("nothing was proved safe" in reason) <= (not analysis.safe)
            elif risks[cell] == 1:
                assert reason.startswith("Needless: it was proved a mine")
            elif analysis.safe:
                assert reason == f"Needless: {analysis.hint} was proved safe."
            else:
                best, own = (percent(wins[at] / analysis.count) for at in (rival, cell))
                risk = percent(risks[rival])
                told = (
                    f"{rival}, at {risk} risk, had the better chance to win: {best} against {own}"
                )
                assert reason == f"Worse: {told}."
            assert wins[rival] == wins.max()
            met[re.sub(r"\(.*?\)|[\d.]+%", "", reason)] += 1
    assert len(met) == 9, "every reason that a search can give"


def test_a_forced_guess_loses_nothing_against_perfect_play():
    """`greedy` has no search, so only the theorem can excuse its risks."""
    met = Counter()
    for analysis, mines in small_analyses(2500):
        wins = analysis.optimal().wins
        for cell in closed_cells(analysis.view):
            judgement = judged(analysis.view, mines, cell, "greedy")
            if judgement.basis == "forced guess":
                assert (judgement.verdict, wins[cell]) == ("sound", wins.max())
                met[bool(analysis.safe), judgement.risk == 0.5] += 1
            elif analysis.safe and judgement.risk:
                assert judgement.verdict == "needless"
    assert len(met) == 4, "with and without a safe cell, at a risk of a half and of less"
    assert min(met.values()) > 50


def test_no_perfect_move_of_a_real_endgame_is_called_worse():
    """Most of these positions have more layouts than a strategy searches in full."""
    analyses = (analyze(view, 99) for view in positions.guess_views("expert", 1500))
    for analysis in first(12, (one for one in analyses if 700 < one.count < 4000)):
        wins = analysis.optimal().wins
        for cell in np.argwhere(wins == wins.max())[:3].tolist():
            assert verdict(analysis.view, 99, tuple(cell)) == "sound"


@pytest.mark.parametrize(("strategy", "basis"), [("lookahead", "two moves"), ("deep", "outlook")])
def test_past_the_search_a_cell_has_the_score_that_the_strategy_gave_it(strategy, basis):
    compared = 0
    for view in positions.guess_views("expert", 25):
        analysis = analyze(view, 99, strategy=strategy)
        best, *others = analysis.candidates
        if analysis.count > 10**6 and best.basis.endswith("moves"):
            for other in (one for one in others if one.basis == best.basis):
                judgement = judged(view, 99, other.cell, strategy)
                assert (judgement.basis, judgement.rival) == (basis, best.cell)
                values = judgement.value, judgement.rival_value
                assert values == pytest.approx((other.score, best.score))
                assert (judgement.verdict == "worse") == (other.score < 0.99 * best.score)
                compared += 1
    assert compared > 50


@pytest.mark.parametrize("strategy", ["lookahead", "deep"])
def test_a_cell_that_the_strategy_did_not_weigh_is_not_judged_by_its_risk(strategy):
    view = np.full((16, 30), HIDDEN)
    view[0, 0] = 1
    assert (8, 15) not in [one.cell for one in analyze(view, 99, strategy=strategy).candidates]
    middle = judged(view, 99, (8, 15), strategy)
    assert middle.risk == middle.rival_risk
    assert judgement_told(middle).endswith("had the better outlook.")
    assert verdict(view, 99, (8, 15), "greedy") == "sound"


# On two rows a pair in one column is a 50/50 for good. The 0 leaves two safe cells waiting.
WAITING = view_of("#100#", "#100#")


@pytest.mark.parametrize("strategy", ["greedy", "deep"])
def test_a_forced_50_50_is_sound_while_a_safe_cell_waits(strategy):
    assert verdict(WAITING, 1, (0, 0), strategy) == "sound"


def test_a_50_50_that_a_safe_cell_would_settle_is_needless():
    assert verdict(view_of("#1##"), 1, (0, 0)) == "needless"


def test_a_chain_of_cells_that_can_only_change_together_is_forced():
    assert {judged(view_of("#1#1#1#"), 2, (0, col)).basis for col in (0, 2, 4, 6)} == {
        "forced guess"
    }


def test_a_guess_that_no_number_can_settle_may_still_be_the_wrong_one():
    view = view_of("112##", "2#3##", "#3#2#")
    assert [verdict(view, 5, cell) for cell in [(1, 4), (0, 4)]] == ["worse", "sound"]
    assert not any(one.forced for one in analyze(view, 5, strategy="deep").candidates)


@pytest.mark.parametrize("strategy", ["lookahead", "deep"])
def test_a_strategy_is_not_misled_by_such_a_guess_past_its_search(strategy):
    """The 50/50s at the right leave too many layouts for a search."""
    case = corpus("false_forced.json")
    analysis = analyze(case["view"], case["mines"], strategy=strategy)
    wins = analysis.optimal().wins
    assert wins[analysis.best] == wins.max() == 2 * wins[0, 0]
    assert judged(analysis.view, case["mines"], (0, 0), "greedy").basis != "forced guess"


def test_chances_to_win_that_round_alike_are_told_by_their_ratio():
    judgement = Judgement("worse", "endgame", True, 0.3, 0.0002, (0, 6), 0.5, 0.0003)
    assert judgement_told(judgement) == "Worse: (0, 6), at 50.0% risk, would win 50% more often."


@pytest.mark.parametrize("strategy", ["greedy", "lookahead", "deep"])
def test_a_riskier_guess_is_worse(strategy):
    view = np.full((16, 16), HIDDEN)
    view[0, 0] = 2
    assert judgement_told(judged(view, 40, (0, 1), strategy)).endswith("was safer.")
    assert verdict(view, 40, (15, 15), strategy) == "sound"


@pytest.mark.parametrize("strategy", ["lookahead", "deep"])
def test_a_forced_guess_elsewhere_neither_excuses_a_risk_nor_condemns_a_good_one(strategy):
    view = np.full((2, 40), HIDDEN)
    view[:, 1:5], view[0, 20] = [1, 0, 0, 1], 2
    assert analyze(view, 8, strategy=strategy).candidates[0].forced
    risky = judged(view, 8, (0, 21), strategy)
    assert (risky.verdict, risky.rival_risk < 0.2) == ("worse", True)
    assert verdict(view, 8, risky.rival, strategy) == "sound"


def test_a_verdict_does_not_depend_on_what_was_judged_before():
    analyst = Analyst(16, 30)
    for view in positions.guess_views("expert", 20):
        cell = closed_cells(view)[-1]
        for strategy in ("deep", "lookahead"):
            assert judge(analyst, view, 99, cell, strategy) == judged(view, 99, cell, strategy)

from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from fastmines import Game, Spec, Status, analyze, simulate
from fastmines._kernel.analysis.fitting import Shortlister
from fastmines._kernel.strategy import network
from fastmines._kernel.strategy.outlook import WEIGHTS
from tests.positions import guesses
from tests.reference import deep as reference
from tests.reference.lookahead import number_at, parts_by_number
from tests.reference.solver import layouts_fitting
from tests.support import first

pytestmark = pytest.mark.every_backend


def look_deep(view, mines):
    return analyze(view, mines, strategy="deep")


def outlooks_in(view, mines, length):
    return Shortlister(*view.shape).outlooks(view, mines, length)


def terms_in(view, mines, length):
    return {cell: terms for cell, (_, terms, _) in outlooks_in(view, mines, length).items()}


@pytest.mark.parametrize(
    ("spec", "first_click", "games"),
    [
        (Spec(5, 5, 9), "any", 40),
        (Spec(1, 40, 6), "safe", 20),
        (Spec(16, 30, 99), "safe", 80),
        (Spec(16, 30, 98), "safe", 20),  # has the same openings but for the total
        (Spec(45, 66, 620), "opening", 3),
    ],
)
def test_games_follow_the_view_alone_though_openings_are_remembered(spec, first_click, games):
    options = {"seed": 1, "first_click": first_click}
    result = simulate(spec, games, strategy="deep", records=True, **options)
    assert result == simulate(spec, games, strategy="deep", records=True, workers=1, **options)
    for index, won, _, opened, _ in result.records.tolist():
        game = Game(spec, index=index, start=result.start, **options)
        while game.status is Status.PLAYING:
            analysis = look_deep(game.view, spec.mines)
            for cell in analysis.safe or [analysis.best]:
                game.reveal(cell)
        assert (game.status is Status.WON, (game.view >= 0).sum()) == (won, opened)


def test_every_back_end_makes_the_same_moves():
    result = simulate("expert", 300, strategy="deep", seed=4, records=True)
    assert (result.wins, result.guesses, result.records["opened"].sum()) == (135, 854, 82755)


@pytest.mark.parametrize(("length", "most_width"), [(1, 0), (2, 0.02), (3, 0.03)])
def test_the_score_of_a_guess_matches_a_search_over_every_layout(length, most_width):
    """Longer lines meet ties between cells, so the reference can give only a range for them."""
    spec, weights, widths = Spec(4, 5, 6), list(WEIGHTS.values()), []
    later = slice(list(WEIGHTS).index("reply risk"), None)
    for analysis in first(4 - length, guesses(spec, "narrow search")):
        position = reference.Position.of(analysis.view.tolist(), spec.mines)
        found = terms_in(analysis.view, spec.mines, length)
        for cell, terms in found.items():
            low, high = reference.score_range(position, cell, WEIGHTS, length)
            assert low - 1e-9 < np.dot(terms[later], weights[later]) < high + 1e-9
            assert terms[0] == pytest.approx(np.log(1 - position.risks[cell]))
            widths.append(high - low)
    assert min(widths) <= most_width


def test_the_stakes_in_forced_guesses_match_enumeration():
    spec, largest = Spec(4, 5, 6), 0
    for analysis in first(4, guesses(spec, "narrow search")):
        position = reference.Position.of(analysis.view.tolist(), spec.mines)
        found = terms_in(analysis.view, spec.mines, 1)
        for cell, terms in found.items():
            named, safety = dict(zip(WEIGHTS, terms, strict=True)), 1 - position.risks[cell]
            # The strategy may overlook the rarest guesses.
            shared, spared, slack = reference.stakes(position, cell, least_share=0.003)
            found_shared = np.expm1(named["shared risk"]) * safety
            assert shared - 1e-9 < found_shared < shared + slack + 1e-9
            assert named["spared risk"] * safety == pytest.approx(spared, abs=slack + 1e-9)
            largest = max(largest, shared / max(slack, 1e-9))
    assert largest > 2


@pytest.mark.parametrize("spec", [Spec(16, 30, 99), Spec(5, 70, 70), Spec(40, 31, 250)], ids=str)
def test_the_networks_see_the_cells_around_a_guess_turned_some_way(spec):
    for analysis in first(12, guesses(spec, "outlook")):
        view, chances = analysis.view, analysis.probabilities
        risks = {cell: chances[cell] for cell in np.ndindex(spec.shape) if chances[cell] < 1}
        density = (spec.mines - len(analysis.mines)) / len(risks)
        for cell, (_, terms, sight) in outlooks_in(view, spec.mines, 1).items():
            patch, rest = np.split(np.frombuffer(sight, np.float32), [3 * 49])
            plain = np.array(reference.patch_around(view.tolist(), risks, density, cell))
            turns = [np.rot90(side, turn) for side in (plain, plain[::-1]) for turn in range(4)]
            seen = patch.reshape(3, 7, 7).transpose(1, 2, 0)
            assert any(np.allclose(seen, turned, atol=1e-6) for turned in turns)
            assert rest[:2] == pytest.approx([np.log(min(len(risks), 720)), density])
            assert rest[4:] == pytest.approx([*terms, *[0] * 9])


def test_a_score_is_the_first_score_and_a_plain_networks_correction():
    spec, met = Spec(16, 30, 99), set()
    both = np.fromfile(network.FILE, "<f4").reshape(2, -1).tolist()
    weights = dict(zip(["two moves", "four moves"], both, strict=True))
    for analysis in first(8, guesses(spec, "outlook")):
        for candidate in analysis.candidates:
            if candidate.basis in weights:
                length = 1 if candidate.basis == "two moves" else 3
                score, _, sight = outlooks_in(analysis.view, spec.mines, length)[candidate.cell]
                inputs = np.frombuffer(sight, np.float32).tolist()
                score += reference.correction(weights[candidate.basis], inputs)
                assert np.log(candidate.score) == pytest.approx(score, abs=1e-6)
                met.add(candidate.basis)
    assert met == set(weights)


def test_a_narrow_search_states_what_its_way_of_playing_wins():
    spec = Spec(4, 5, 6)

    def wins(view, layouts):
        if len(layouts) == 1:
            return 1
        cell, total = look_deep(view, spec.mines).best, 0
        for part in parts_by_number(spec.shape, layouts, cell):
            later = view.copy()
            later[cell] = number_at(spec.shape, next(iter(part)), cell)
            total += wins(later, part)
        return total

    (analysis,) = first(1, guesses(spec, "narrow search"))
    _, layouts = layouts_fitting(analysis.view.tolist(), spec.mines)
    stated = analysis.candidates[0].score
    assert f"at least {stated:.1%}" in analysis.reason
    assert "best" not in analysis.reason
    # Once few layouts are left, `deep` searches in full, so it does a little better.
    assert stated <= wins(analysis.view, layouts) / len(layouts) < stated + 0.02


def test_threads_agree():
    views = [one.view for one in first(30, guesses(Spec(16, 16, 50), "risk"))]
    with ThreadPoolExecutor(3) as pool:
        moves = list(pool.map(lambda view: look_deep(view, 50).best, views))
    assert moves == [look_deep(view, 50).best for view in views]

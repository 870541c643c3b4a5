import re

import numpy as np
import pytest

from fastmines import FLAG, HIDDEN, Game, Spec, Status, analyze, deal, simulate
from tests.positions import assert_sound, lattice, view_of
from tests.reference import lookahead as reference
from tests.reference.solver import layouts_fitting
from tests.support import first

pytestmark = pytest.mark.every_backend


def look_ahead(view, mines):
    return analyze(view, mines, strategy="lookahead")


def guesses(spec, phrase):
    """Analyses from real games, whose reason holds a phrase."""
    for index in range(5000):
        game = Game(spec, seed=2, index=index, start=(0, index % spec.cols))
        while game.status is Status.PLAYING:
            analysis = look_ahead(game.view, spec.mines)
            if phrase in analysis.reason:
                yield analysis
            game.reveal(analysis.best)


def is_won(view, mines):
    layout = np.zeros(view.shape, bool)
    layout[tuple(np.transpose(list(mines)))] = True
    game = Game.from_layout(layout)
    for cell in np.argwhere(view >= 0):
        game.reveal(cell)
    while game.status is Status.PLAYING:
        game.reveal(look_ahead(game.view, len(mines)).best)
    return game.status is Status.WON


def assert_optimal(view, mines):
    hidden, layouts = layouts_fitting(view.tolist(), mines)
    most = reference.most_wins(view.shape, hidden, layouts)
    assert sum(is_won(view, layout) for layout in layouts) == most
    assert f"win, {most / len(layouts):.1%}," in look_ahead(view, mines).reason


@pytest.mark.parametrize("size", [(2, 2, 1), (1, 8, 3), (2, 5, 3), (3, 3, 2), (3, 3, 5), (3, 4, 3)])
def test_a_small_board_is_played_as_well_as_by_brute_force(size):
    assert_optimal(np.full(size[:2], HIDDEN), size[2])


@pytest.mark.parametrize("spec", [Spec(4, 4, 5), Spec(3, 7, 6), Spec(2, 10, 6), Spec(5, 5, 6)])
def test_an_endgame_is_played_as_well_as_by_brute_force(spec):
    small = (one for one in guesses(spec, "endgame") if (one.view == HIDDEN).sum() <= 11)
    for analysis in first(25, small):
        assert_optimal(analysis.view, spec.mines)


def test_the_chance_of_progress_is_borne_out_by_brute_force():
    spec, tight = Spec(4, 5, 6), 0
    for analysis in first(8, guesses(spec, "two moves")):
        hidden, layouts = layouts_fitting(analysis.view.tolist(), spec.mines)
        parts = reference.parts_by_number(spec.shape, layouts, analysis.best)
        assert len(parts) > 1, "a silent cell was chosen"
        # A safe cell that can show only one number may or may not be counted.
        any_safe = telling = 0
        for part in parts:
            safe = set(hidden) - {analysis.best} - set().union(*part)
            splits = [reference.parts_by_number(spec.shape, part, cell) for cell in safe]
            any_safe += len(part) * bool(safe) / len(layouts)
            telling += len(part) * any(len(split) > 1 for split in splits) / len(layouts)
        stated = float(re.search(r"([\d.]+)% chance", analysis.reason)[1]) / 100
        assert telling - 0.0006 < stated < any_safe + 0.0006
        tight += telling == any_safe > 0
    assert tight >= 4


def test_a_forced_guess_is_one_that_nothing_could_settle():
    spec = Spec(2, 14, 7)
    small = (one for one in guesses(spec, "settle") if (one.view == HIDDEN).sum() <= 22)
    for analysis in first(2, small):
        hidden, layouts = layouts_fitting(analysis.view.tolist(), spec.mines)
        row, col = analysis.best
        for layout in layouts:
            if analysis.best in layout:
                twin = layout - {analysis.best} | {(1 - row, col)}
                assert len(twin) == spec.mines
                assert reference.look_alike(spec.shape, hidden, layout, twin)


def test_a_forced_guess_comes_before_a_safer_one():
    view = np.full((9, 9), HIDDEN)
    view[:2, 1], view[:3, 2], view[2, :2] = [3, 6], FLAG, FLAG
    greedy, ahead = (
        analyze(view, 20, strategy=name, trust_flags=True) for name in ("greedy", "lookahead")
    )
    assert greedy.probabilities[greedy.best] < 0.2
    assert ahead.best in [(0, 0), (1, 0)]
    assert ahead.reason.startswith("Its 50.0% risk is a guess that no number can ever settle")


@pytest.mark.parametrize("strategy", ["lookahead", "deep"])
def test_only_the_move_differs_from_greedy(strategy):
    for seed in range(200):
        layout = deal(Spec(8, 8, 16), seed=seed)
        view = view_of(layout, np.random.default_rng(seed).random(layout.shape) < seed / 300)
        greedy, ahead = analyze(view, 16), analyze(view, 16, strategy=strategy)
        np.testing.assert_allclose(ahead.probabilities, greedy.probabilities, atol=1e-12)
        assert (ahead.safe, ahead.mines) == (greedy.safe, greedy.mines)
        assert ahead.best == greedy.best if ahead.safe else ahead.probabilities[ahead.best] < 1


@pytest.mark.parametrize("strategy", ["lookahead", "deep"])
def test_tangled_and_huge_positions_stay_within_the_budget(strategy):
    layout, view = lattice(21, 4)
    assert_sound(analyze(view, layout.sum(), strategy=strategy), layout)
    chain = analyze([[HIDDEN, 1, HIDDEN, 1, HIDDEN] * 1500], 1900, strategy=strategy)
    assert chain.probabilities[chain.best] < 1
    assert analyze(np.full((1024, 1024), HIDDEN), 200_000, strategy=strategy).best == (0, 0)


@pytest.mark.parametrize(
    ("view", "mines", "reason"),
    [
        (
            [[HIDDEN, 1, HIDDEN, HIDDEN]],
            1,
            "It is proved safe by the 1 at (0, 1) and the mine total.",
        ),
        ([[HIDDEN, 1]], 1, "Every closed cell is a mine."),
        ([[HIDDEN] * 4], 1, "It has the lowest risk, 25.0%."),
        ([[HIDDEN] * 4000], 1, "It has the lowest risk, under 0.1%."),
    ],
)
def test_greedy_gives_its_reason_too(view, mines, reason):
    analysis = analyze(view, mines)
    assert analysis.reason == reason
    assert str(analysis).endswith(reason)


def test_it_wins_more_of_the_same_expert_games_than_greedy():
    ahead, greedy = (
        simulate("expert", 6000, strategy=name, seed=0, records=True).records["won"].astype(int)
        for name in ("lookahead", "greedy")
    )
    assert (ahead - greedy).mean() > 2 * (ahead - greedy).std() / np.sqrt(6000)

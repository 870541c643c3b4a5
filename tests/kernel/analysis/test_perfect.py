"""Perfect play."""

import json
import pickle
import signal
import time

import numpy as np
import pytest

from fastmines import EXPLODED, FLAG, HIDDEN, Spec, analyze
from tests.positions import guess_views, small_positions
from tests.reference.lookahead import most_wins, parts_by_number
from tests.reference.solver import layouts_fitting
from tests.support import assert_one_line_error, command, corpus, needs_posix

pytestmark = pytest.mark.every_backend


def blank(rows, cols, mines):
    return analyze(np.full((rows, cols), HIDDEN), mines)


def assert_as_by_brute_force(view, mines):
    hidden, layouts = layouts_fitting(view.tolist(), mines)
    expected = np.full(view.shape, -1)
    for cell in hidden:
        parts = parts_by_number(view.shape, layouts, cell)
        expected[cell] = sum(most_wins(view.shape, hidden, part) for part in parts)
    optimum = analyze(view, mines).optimal()
    np.testing.assert_array_equal(optimum.wins, expected)
    assert optimum.chance == most_wins(view.shape, hidden, layouts) / len(layouts)
    assert optimum.best is None or expected[optimum.best] == expected.max()


def test_every_first_move_wins_what_a_plain_search_finds():
    for view, mines in small_positions(70, [(1, 9), (2, 5), (3, 3), (3, 4)], 0.3):
        if analyze(view, mines).count < 60:
            assert_as_by_brute_force(view, mines)


@pytest.mark.parametrize(
    ("rows", "mines"),
    [
        (["###", "###", "###"], 2),
        (["####", "####"], 3),
        (["###", "#3#", "###"], 3),
        (["1##", "###", "##1"], 3),
        (["1##", "###", "##2"], 3),  # only one diagonal is a mirror
        (["#2##2#", "#2##2#"], 4),
    ],
)
def test_symmetry_and_fifty_fifties_change_no_answer(rows, mines):
    view = np.array([[HIDDEN if cell == "#" else int(cell) for cell in row] for row in rows])
    assert_as_by_brute_force(view, mines)


def test_public_cases():
    for case in corpus("optimal.json"):
        analysis = blank(case["rows"], case["cols"], case["mines"])
        assert (analysis.count, analysis.optimal().wins.tolist()) == (case["layouts"], case["wins"])


def test_the_default_budget_covers_a_board_of_more_than_32_cells():
    optimum = blank(6, 6, 4).optimal()
    assert (optimum.best, optimum.wins[0, 0], optimum.chance) == ((0, 0), 50_088, 50_088 / 58_905)


def test_it_agrees_with_a_full_search_of_real_endgames_from_every_side():
    analyses = [analyze(view, 50, strategy="deep") for view in guess_views(Spec(16, 16, 50), 100)]
    searched = [one for one in analyses if one.count < 300 and "full search" in one.reason]
    assert len(searched) > 20
    for analysis in searched:
        optimum = analysis.optimal()
        assert optimum.chance == pytest.approx(analysis.candidates[0].score)
        assert optimum.wins[analysis.best] == optimum.wins.max()
        assert (analyze(analysis.view.T, 50).optimal().wins == optimum.wins.T).all()


@pytest.mark.parametrize("strategy", ["lookahead", "deep"])
def test_of_moves_that_win_equally_often_a_strategy_takes_the_safest(strategy):
    view = [[1, HIDDEN, HIDDEN, HIDDEN], [HIDDEN] * 4]
    analysis = analyze(view, 2, strategy=strategy)
    optimum = analysis.optimal()
    assert optimum.wins[0, 1] == optimum.wins[0, 2] == optimum.wins.max()
    assert analysis.best == optimum.best == (0, 2)


def test_deep_finds_the_best_move_beside_a_corner_one():
    view = np.full((5, 5), HIDDEN)
    view[0, 0] = 1
    analysis = analyze(view, 3, strategy="deep")
    wins = analysis.optimal().wins
    assert (analysis.count, wins[0, 4], wins[1, 4], wins[analysis.best]) == (630, 513, 523, 523)
    assert "best chance to win, 83.0%" in analysis.reason


def test_proved_cells_count_towards_no_limit():
    safe = analyze([[HIDDEN, 1, HIDDEN] + [HIDDEN] * 100], 1).optimal()
    assert (safe.wins[0, :5].tolist(), safe.best, safe.chance) == ([1, -1, 1, 2, 2], (0, 3), 1)
    mined = analyze([[HIDDEN, 1, HIDDEN] + [HIDDEN] * 100], 101).optimal()
    assert (mined.wins[0, :5].tolist(), mined.best, mined.chance) == ([1, -1, 1, 0, 0], (0, 0), 0.5)


def test_flags_explosions_and_a_won_game():
    view = [[FLAG, 1, HIDDEN, EXPLODED]]
    assert analyze(view, 2).optimal().wins.tolist() == [[1, -1, 1, -1]]
    assert analyze(view, 2, trust_flags=True).optimal().wins.tolist() == [[0, -1, 1, -1]]
    won = pickle.loads(pickle.dumps(analyze([[1, HIDDEN]], 1).optimal()))
    assert (won.wins.tolist(), won.best, won.chance) == ([[-1, 0]], None, 1)


@pytest.mark.parametrize(
    ("spec", "budget", "error", "message"),
    [
        ((4, 5, 5), 10**7, ValueError, "15,504 layouts needs a budget of more than 10,000,000"),
        ((5, 5, 10), 10**9, ValueError, "needs a budget of more than 1,000,000,000"),
        ((16, 30, 99), 10**30, ValueError, r"past any budget .* over 2\*\*347 layouts"),
        ((9, 9, 1), 10**9, ValueError, "past any budget .* 81 such cells"),
        ((3, 3, 1), 0, ValueError, "budget must be at least 1"),
        ((3, 3, 1), 1e9, TypeError, "budget must be an integer"),
    ],
)
def test_what_is_out_of_reach_is_refused(spec, budget, error, message):
    with pytest.raises(error, match=message):
        blank(*spec).optimal(budget=budget)


@needs_posix
def test_a_signal_ends_a_long_search():
    previous = signal.signal(signal.SIGVTALRM, signal.default_int_handler)
    started = time.process_time()
    try:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0.1)
        with pytest.raises(KeyboardInterrupt):
            blank(5, 5, 6).optimal(budget=10**10)
    finally:
        signal.signal(signal.SIGVTALRM, previous)
    assert time.process_time() - started < 5


def test_the_command_prints_every_first_move():
    words, position = ["analyze", "-", "--optimal"], "3x3x2\nHHH\nHHH\nHHH"
    sentence, *table = command(*words, stdin=position).stdout.split("\n\n")[-1].splitlines()
    assert "(0, 1) wins 24 of 36 layouts, 66.67%" in sentence
    assert table[2].split() == ["1", "24", "17", "24"]
    found = json.loads(command(*words, "--json", stdin=position).stdout)["optimal"]
    assert (found["best"], found["layouts"], found["wins"][1]) == ([0, 1], 36, [24, 17, 24])
    assert_one_line_error(command(*words, "--budget", 10, stdin=position), "budget of more than 10")
    assert_one_line_error(command("analyze", "-", "--budget", 10, stdin=position), "--optimal")

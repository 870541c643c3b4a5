import re

import numpy as np
import pytest

from fastmines import (
    Game,
    Spec,
    Status,
    deal,
    fewest_clicks,
    measure,
    read_layouts,
    shortest_game,
    zini,
)
from tests.reference import clicks as reference
from tests.support import board_of, corpus

pytestmark = pytest.mark.every_backend


def random_stack(shape, densities):
    rng = np.random.default_rng(shape)
    return rng.random((len(densities), *shape)) < np.array(densities)[:, None, None]


def bounds_in(error):
    found = re.search(r"at least ([\d,]+) and at most ([\d,]+)", str(error.value))
    return [int(bound.replace(",", "")) for bound in found.groups()]


@pytest.mark.parametrize("shape", [(1, 1), (1, 9), (2, 5), (3, 3), (4, 3)])
def test_it_matches_a_search_over_every_click(shape):
    stack = random_stack(shape, [0, 1, *[0.1, 0.2, 0.3] * 4])
    assert fewest_clicks(stack).tolist() == list(map(reference.fewest_by_search, stack))


@pytest.mark.parametrize("shape", [(40, 1), (30, 2), (25, 3), (20, 4), (8, 5)])
def test_it_matches_a_plain_sweep_whichever_way_the_layout_is_turned(shape):
    stack = random_stack(shape, [0.05, 0.1, 0.15, 0.2, 0.25, 0.3, 0.45])
    expected = list(map(reference.fewest_by_rows, stack))
    assert (np.array(expected) <= zini(stack)).all()
    for turned in (stack, stack[:, ::-1], stack.transpose(0, 2, 1)):
        assert fewest_clicks(turned).tolist() == expected


def test_it_matches_the_published_minima(tmp_path):
    cases = corpus("fewest_clicks.json")
    (tmp_path / "links.txt").write_text("\n".join(case["link"] for case in cases), "utf-8")
    stack = np.array(read_layouts(tmp_path / "links.txt"))
    assert fewest_clicks(stack).tolist() == [case["fewest_clicks"] for case in cases]


def test_turning_an_expert_layout_changes_the_sweep_but_not_the_minimum():
    stack = deal("expert", 20, seed=3)
    fewest = fewest_clicks(stack)
    for turned in (stack[:, ::-1], stack[:, :, ::-1], stack.transpose(0, 2, 1)):
        assert (fewest_clicks(turned) == fewest).all()


def test_a_large_layout_takes_the_sum_over_its_walled_rooms():
    walled = np.pad(
        random_stack((7, 7), [0.15] * 400), [(0, 0), (1, 1), (1, 1)], constant_values=True
    )
    whole = np.block([[*walled[row : row + 20]] for row in range(0, 400, 20)])
    assert fewest_clicks(whole) == fewest_clicks(walled).sum()


@pytest.mark.parametrize(
    "spec",
    [
        Spec(1, 1, 0),
        Spec(9, 9, 10),
        Spec(16, 30, 99),
        Spec(16, 30, 170),
        Spec(200, 6, 220),
        Spec(60, 60, 200),
    ],
    ids=str,
)
def test_the_shortest_game_wins_in_the_fewest_clicks(spec):
    for layout in deal(spec, 3, seed=2):
        clicks, game = shortest_game(layout), Game.from_layout(layout)
        assert len(clicks) == fewest_clicks(layout)
        assert reference.wins_with(layout, clicks)
        for seconds, kind, cell, _ in clicks:
            assert (seconds, game.status) == (0, Status.PLAYING)
            {"open": game.reveal, "flag": game.toggle_flag, "chord": game.chord}[kind](cell)
        assert game.status is Status.WON


def test_a_layout_may_be_given_in_any_form():
    board = board_of("EEEEE", "EEMEE", "EEEEE")
    assert fewest_clicks(board) == len(shortest_game(board)) == 4
    assert type(fewest_clicks(board)) is int
    assert fewest_clicks([board, board]).tolist() == [4, 4]
    assert shortest_game([[1]]) == []
    assert fewest_clicks(np.zeros((0, 3, 3), bool)).shape == (0,)


def test_workers_change_nothing():
    stack = deal("intermediate", 100, seed=4)
    alone = [fewest_clicks(layout) for layout in stack]
    for workers in (1, 3, None):
        assert fewest_clicks(stack, workers=workers).tolist() == alone


@pytest.mark.parametrize("budget", [1, 30_000, 200_000])
def test_past_the_budget_the_error_has_true_bounds(budget):
    for layout in deal("expert", 8, seed=6):
        with pytest.raises(ValueError, match=f"a larger budget than {budget:,}") as error:
            fewest_clicks(layout, budget=budget)
        least, most = bounds_in(error)
        assert measure(layout).bbbv / 5 < least <= fewest_clicks(layout) <= most <= zini(layout)


def test_bounds_hold_at_every_point_where_the_sweep_can_stop():
    for layout in random_stack((6, 7), [0.1, 0.15, 0.2, 0.3] * 5):
        fewest = fewest_clicks(layout)
        for budget in range(1, 12_000, 300):
            try:
                clicks = shortest_game(layout, budget=budget)
            except ValueError as error:
                least, most = map(int, re.findall(r"\d+", str(error))[:2])
                assert least <= fewest <= most
            else:
                assert len(clicks) == fewest


@pytest.mark.parametrize("workers", [1, 2])
def test_the_first_layout_past_the_budget_is_named(workers):
    stack = np.zeros((40, 16, 30), bool)
    stack[[23, 31]] = deal("expert", 2, seed=1)
    with pytest.raises(ValueError, match=r"^layout 23: the fewest clicks are at least"):
        fewest_clicks(stack, budget=10_000, workers=workers)


@pytest.mark.parametrize("solve", [fewest_clicks, shortest_game])
def test_a_hopeless_layout_is_refused_whatever_the_budget(solve):
    layout = deal(Spec(200, 200, 8000), seed=1)
    with pytest.raises(ValueError, match="too large for any budget") as error:
        solve(layout, budget=10**30)
    least, most = bounds_in(error)
    assert most / 4 < least < most == zini(layout)
    with pytest.raises(ValueError, match="fewest clicks takes at most 1048576 cells"):
        solve(np.zeros((1025, 1024), bool))


def test_a_side_of_30_always_fits_the_front():
    """The bent orders of these layouts need more than 64 coupons."""
    for layout in deal(Spec(30, 30, 300), 6, seed=2):
        with pytest.raises(ValueError, match="a larger budget"):
            fewest_clicks(layout, budget=1)


@pytest.mark.parametrize(
    ("options", "kind"),
    [({"budget": 0}, ValueError), ({"budget": 1.5}, TypeError), ({"workers": 0}, ValueError)],
)
def test_a_bad_option_is_named(options, kind):
    with pytest.raises(kind, match=next(iter(options))):
        fewest_clicks([[0, 1]], **options)


def test_the_shortest_game_is_of_one_layout():
    with pytest.raises(ValueError, match="expected one layout"):
        shortest_game(deal("beginner", 2, seed=1))

"""The `efficient` strategy."""

import json
import math
import pickle

import numpy as np
import pytest

from fastmines import (
    Game,
    Spec,
    Status,
    analyze,
    compare,
    count_adjacent,
    deal,
    fewest_clicks,
    simulate,
    solve,
)
from fastmines._runs.statistics import ratio_interval, ratio_sums
from tests.positions import guess_views
from tests.reference import efficient as reference
from tests.reference.clicks import wins_with

pytestmark = pytest.mark.every_backend
SHARED = ["index", "won", "guesses", "opened", "bbbv"]


def efficient(spec, games, **options):
    return simulate(spec, games, strategy="efficient", seed=8, records=True, **options)


@pytest.mark.parametrize(
    ("spec", "games"),
    [(Spec(9, 9, 10), 25), (Spec(12, 13, 28), 10), (Spec(4, 70, 40), 4), (Spec(40, 3, 16), 4)],
    ids=str,
)
def test_it_clicks_as_a_plain_player_does_who_has_only_the_view(spec, games):
    result = efficient(spec, games, first_click="opening")
    for replay in map(result.replay, range(games)):
        made = [(click.kind, click.cell) for click in replay.clicks]
        assert made == reference.clicks_of(replay.layout, replay.start)


@pytest.mark.parametrize(
    ("spec", "games", "options"),
    [
        ("expert", 500, {}),
        ("beginner", 2000, {"first_click": "any", "start": (4, 4)}),
        ("intermediate", 100, {"no_guess": True}),
        (Spec(70, 131, 1300), 6, {"first_click": "opening"}),
        (Spec(1, 300, 30), 50, {}),
        (Spec(1, 1, 0), 2, {}),
    ],
)
def test_it_wins_and_loses_the_games_that_greedy_does(spec, games, options):
    greedy = simulate(spec, games, seed=8, records=True, **options)
    records = efficient(spec, games, **options).records
    assert records[SHARED].tolist() == greedy.records.tolist()


@pytest.mark.parametrize("spec", ["beginner", "expert", Spec(40, 50, 250)], ids=str)
def test_a_game_ends_alike_with_a_replays_clicks(spec):
    result = efficient(spec, 8, first_click="any", start=(3, 3))
    for record in result.records:
        replay = result.replay(record["index"])
        game = Game.from_layout(replay.layout)
        for seconds, kind, cell, _ in replay.clicks:
            assert (seconds, game.status) == (0, Status.PLAYING)
            {"open": game.reveal, "flag": game.toggle_flag, "chord": game.chord}[kind](cell)
        assert game.status is (Status.WON if record["won"] else Status.LOST)
        assert (np.maximum(game.view, -1) == np.maximum(replay.view(), -1)).all()
        assert len(replay.clicks) == record["clicks"]
        assert wins_with(replay.layout, replay.clicks) == record["won"]


@pytest.mark.parametrize(
    ("spec", "games", "floor"),
    [("beginner", 3000, 1.062), ("intermediate", 1000, 1.143), ("expert", 1500, 1.17)],
)
def test_its_efficiency_is_above_the_floor_and_below_the_known_layouts(spec, games, floor):
    result = efficient(spec, games)
    won = result.records[result.records["won"]]
    ratios = won["bbbv"] / won["clicks"]
    low, high = result.efficiency_interval
    assert result.efficiency == pytest.approx(ratios.mean(), rel=1e-12)
    assert (high - low) / 2 == pytest.approx(1.96 * ratios.std() / len(won) ** 0.5, rel=0.01)
    assert low > floor
    assert (fewest_clicks(deal(spec, 60, seed=8)[won["index"][:10]]) <= won["clicks"][:10]).all()


@pytest.mark.parametrize(("count", "t"), [(2, 12.706), (5, 2.776), (6, 2.571), (31, 2.042)])
def test_the_interval_is_students(count, t):
    values = np.arange(count)
    low, high = ratio_interval(ratio_sums(values.tolist(), [1] * count), count)
    assert (high - low) / 2 == pytest.approx(t * values.std(ddof=1) / count**0.5, rel=1e-3)


def test_the_efficiency_is_the_same_to_the_last_bit_however_a_run_is_cut():
    whole = efficient("beginner", 3000, workers=1)
    parts = efficient("beginner", 1001, workers=3) + efficient("beginner", 1999, index=1001)
    bare = simulate("beginner", 3000, strategy="efficient", seed=8)
    compared = compare("beginner", 3000, ["greedy", "efficient"], seed=8, records=True)
    for other in (parts, bare, compared.results["efficient"], pickle.loads(pickle.dumps(whole))):
        assert other == whole
        assert other.efficiency_interval == whole.efficiency_interval
    assert (parts.records == whole.records).all()
    assert (compared.results["efficient"].records == whole.records).all()
    assert f"{whole.efficiency:.2%}" in str(compared)
    assert f"an efficiency of {whole.efficiency:.2%} (95% interval" in str(whole)
    assert whole.to_row()["efficiency_low"] == whole.to_dict()["efficiency_interval"][0]


def test_other_strategies_have_no_clicks():
    result = simulate("beginner", 5, seed=8, records=True)
    assert result.efficiency is result.efficiency_interval is result.replay(0).clicks is None
    assert result.records.dtype.names == tuple(SHARED)
    compared = compare("beginner", 5, ["greedy", "simple"])
    assert "ficiency" not in f"{result} {result.to_dict()} {result.to_row()} {compared}"


@pytest.mark.parametrize("games", [0, 1])
def test_too_few_wins_give_no_figure(games):
    result = efficient(Spec(3, 3, 0), games)
    assert result.efficiency == 1 if games else math.isnan(result.efficiency)
    assert np.isnan(result.efficiency_interval).all()
    values = json.loads(json.dumps(result.to_dict(), allow_nan=False))
    assert (values["efficiency"], values["efficiency_interval"]) == (games or None, None)
    assert "nan" not in str(result).partition("games")[2].partition(")")[2]


def test_it_solves_given_layouts_and_goes_on_from_a_view():
    stack = deal("intermediate", 30, seed=8)
    records = solve(stack, (0, 0), strategy="efficient")
    assert (records == efficient("intermediate", 30).records).all()
    layout = stack[records["won"]][0]
    game = Game.from_layout(layout)
    game.reveal((0, 0))
    (later,) = solve(layout, None, strategy="efficient", view=game.view)
    assert (later["won"], later["clicks"]) == (True, records[records["won"]]["clicks"][0] - 1)
    won = np.where(layout, -1, count_adjacent(layout))
    assert solve(layout, None, strategy="efficient", view=won)["clicks"].tolist() == [0]


@pytest.mark.parametrize("total", [99, None])
def test_it_weighs_a_position_as_greedy_does(total):
    for view in guess_views("expert", 20):
        assert analyze(view, total, strategy="efficient").best == analyze(view, total).best

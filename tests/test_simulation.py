import json
import math
import pickle
import signal
import threading
import time
import tracemalloc
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from fastmines import (
    Game,
    Spec,
    Status,
    analyze,
    deal,
    fewest_clicks,
    measure,
    simulate,
    survey,
    zini,
)
from fastmines._runs import chunks
from fastmines._runs.statistics import wilson_interval
from tests.reference.dealing import stream
from tests.reference.game import play_simply
from tests.support import IS_FREE_THREADED, ROOT


@pytest.mark.every_backend
@pytest.mark.parametrize(
    ("spec", "first_click"),
    [
        (Spec(9, 9, 10), "any"),
        (Spec(16, 31, 70), "opening"),
        (Spec(1, 80, 6), "safe"),
        (Spec(45, 4, 20), "safe"),
        (Spec(31, 63, 230), "opening"),
    ],
)
def test_simple_matches_the_reference_game_by_game(spec, first_click):
    options = {"seed": 3, "index": 5, "first_click": first_click}
    result = simulate(spec, 25, strategy="simple", records=True, **options)
    for record, layout in zip(result.records.tolist(), deal(spec, 25, **options), strict=True):
        expected = play_simply(layout, result.start, stream(3, record[0], 1))
        assert record[1:] == (*expected, measure(layout).bbbv)


def replay(result, index):
    """Plays through Game and analyze, which see only the view. Returns won, guesses, opened."""
    options = {"seed": result.seed, "first_click": result.first_click, "start": result.start}
    game, guesses = Game(result.spec, index=index, **options), 0
    while game.status is Status.PLAYING:
        analysis = analyze(game.view, result.spec.mines, strategy=result.strategy)
        assert not any(game.layout[cell] for cell in analysis.safe)
        guesses += not analysis.safe
        for cell in analysis.safe or [analysis.best]:
            game.reveal(cell)
    return game.status is Status.WON, guesses, (game.view >= 0).sum()


@pytest.mark.every_backend
@pytest.mark.parametrize("strategy", ["greedy", "lookahead"])
@pytest.mark.parametrize(
    ("spec", "first_click", "games"),
    [
        (Spec(5, 5, 9), "any", 200),
        (Spec(1, 40, 6), "safe", 50),
        ("expert", "safe", 120),
        ("expert", "opening", 40),
        (Spec(45, 66, 620), "opening", 8),
    ],
)
def test_replaying_from_the_view_gives_the_same_game(strategy, spec, first_click, games):
    result = simulate(spec, games, strategy=strategy, seed=1, first_click=first_click, records=True)
    for index, won, guesses, opened, _ in result.records.tolist():
        assert replay(result, index) == (won, guesses, opened)


@pytest.mark.parametrize(
    ("preset", "published", "margin"),
    [("beginner", 0.713, 0.005), ("intermediate", 0.385, 0.01), ("expert", 0.0091, 0.0013)],
)
def test_simple_wins_as_often_as_minesweeperprobs_single_cell_player(preset, published, margin):
    low, high = simulate(preset, 200_000, strategy="simple", seed=0).interval
    assert low - margin < published < high + margin


def test_greedy_is_the_default_and_wins_over_38_percent_of_expert_games():
    result = simulate("expert", 40_000, seed=0)
    assert (result.strategy, result.inexact_games) == ("greedy", 0)
    assert 0.38 < result.win_rate < 0.395


def test_any_workers_or_executor_give_the_same_games():
    with ThreadPoolExecutor(3) as pool:
        ways = [{"workers": 1}, {"workers": 5}, {"executor": pool}]
        first, *others = (simulate("beginner", 9000, seed=4, records=True, **way) for way in ways)
        assert pool.submit(int).result() == 0
    assert first.records["index"].tolist() == list(range(9000))
    assert (first.wins, first.guesses) == (
        first.records["won"].sum(),
        first.records["guesses"].sum(),
    )
    for other in others:
        assert other == first
        assert (other.records == first.records).all()


@pytest.mark.parametrize(
    ("spec", "games"), [("expert", 1), (Spec(600, 600, 9), 1), ("beginner", 40)]
)
def test_a_short_run_starts_no_thread_and_plays_the_same_games(spec, games, monkeypatch):
    with ThreadPoolExecutor(2) as pool:
        expected = simulate(spec, games, seed=1, records=True, executor=pool)
    monkeypatch.setattr(chunks, "SHORT_SECONDS", math.inf)
    monkeypatch.delattr(threading.Thread, "start")
    assert simulate(spec, games, seed=1, records=True).records.tolist() == expected.records.tolist()


def test_a_short_run_that_turns_out_slow_goes_on_in_threads(monkeypatch):
    expected, counts = simulate("beginner", 40, seed=1, records=True), []
    monkeypatch.setattr(chunks, "SHORT_SECONDS", 0)

    def count_threads(_):
        counts.append(threading.active_count())

    result = simulate("beginner", 40, seed=1, records=True, progress=count_threads)
    assert result.records.tolist() == expected.records.tolist()
    assert counts[-1] > counts[0]


@pytest.mark.parametrize("run", [simulate, survey])
def test_a_stopped_run_goes_on_from_its_progress(run):
    seen = []

    def stop_soon(so_far):
        seen.append(so_far)
        if len(seen) == 9:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        run("beginner", 10**12, index=7, progress=stop_soon)
    head = seen[-1]
    done = head.games if run is simulate else head.boards
    tail = run("beginner", 100, seed=head.seed, index=7 + done)
    assert head + tail == tail + head == sum([head, tail])
    assert head + tail == run("beginner", done + 100, seed=head.seed, index=7)
    assert json.loads(json.dumps(head.to_dict()))["seed"] == head.seed


@pytest.mark.parametrize(
    ("other", "message"),
    [({"index": 9}, "adjacent"), ({"seed": 2}, "seed"), ({"strategy": "simple"}, "strategy")],
)
def test_runs_that_do_not_join_are_refused(other, message):
    with pytest.raises(ValueError, match=message):
        simulate("beginner", 10, seed=1) + simulate(
            "beginner", 10, **{"seed": 1, "index": 10} | other
        )


def test_a_function_takes_the_records_in_order_and_in_step_with_the_progress():
    blocks = []

    def check(so_far):
        assert (so_far.games, so_far.records) == (sum(map(len, blocks)), None)

    options = {"seed": 4, "index": 3}
    streamed = simulate("beginner", 9000, records=blocks.append, progress=check, **options)
    kept = simulate("beginner", 9000, records=True, **options)
    assert (streamed, streamed.records) == (kept, None)
    assert len(blocks) > 1
    assert np.concatenate(blocks).tolist() == kept.records.tolist()


def test_streamed_records_need_no_room_for_the_whole_run():
    def refuse(records):
        raise OSError(f"no room for game {records['index'][0]}")

    with pytest.raises(OSError, match="no room for game 0"):
        simulate("beginner", 10**15, records=refuse)


def test_the_interval_is_wilsons():
    assert wilson_interval(81, 263) == pytest.approx((0.2553, 0.3662), abs=5e-5)
    assert (wilson_interval(0, 10)[0], wilson_interval(10, 10)[1]) == (0, 1)


def test_memory_does_not_grow_with_the_games():
    def peak_for(games):
        tracemalloc.start()
        simulate("beginner", games, strategy="simple")
        peak = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return peak

    # Without the GIL, Python itself takes some hundreds of kilobytes for each thread.
    for_threads = peak_for(10_000) if IS_FREE_THREADED else 0
    assert peak_for(1_000_000) < for_threads + 500_000


@pytest.mark.parametrize(
    "work",
    [
        lambda: simulate(
            Spec(8192, 8192, 5_000_000), 10**6, strategy="simple", first_click="opening"
        ),
        lambda: simulate(Spec(1000, 1000, 230_000), 10, no_guess=True, first_click="opening"),
        lambda: simulate(Spec(1000, 1000, 200_000), 10**6, strategy="lookahead"),
        lambda: simulate(Spec(1000, 1000, 230_000), 1, no_guess=True, first_click="opening"),
        lambda: deal("expert", 100_000, no_guess=True),
        lambda: survey(Spec(8192, 8192, 13_000_000), 10**6),
        lambda: zini(np.zeros((3, 8192, 8192), bool)),
        lambda: fewest_clicks(deal(Spec(30, 3000, 22_000), seed=1), budget=10**15),
        lambda: fewest_clicks(deal(Spec(30, 3000, 22_000), 4, seed=1), budget=10**15),
    ],
)
def test_ctrl_c_stops_the_work_and_its_threads(work):
    threads, started = set(threading.enumerate()), time.monotonic()
    timer = threading.Timer(0.3, signal.raise_signal, [signal.SIGINT])
    previous = signal.signal(signal.SIGINT, signal.default_int_handler)
    timer.start()
    with pytest.raises(KeyboardInterrupt):
        work()
    timer.join()
    signal.signal(signal.SIGINT, previous)
    # A pool does not wait for a thread whose start was interrupted, but that one must end too.
    for thread in set(threading.enumerate()) - threads:
        thread.join(10)
        assert not thread.is_alive()
    assert time.monotonic() - started < 10


@pytest.mark.parametrize(
    ("options", "error"),
    [
        ({"games": -1}, ValueError),
        ({"games": 1e6}, TypeError),
        ({"strategy": "best"}, ValueError),
        ({"workers": 0}, ValueError),
        ({"executor": 4}, TypeError),
        ({"progress": True}, TypeError),
        ({"records": "games.csv"}, TypeError),
    ],
)
def test_bad_arguments_are_refused(options, error):
    with pytest.raises(error, match=next(iter(options))):
        simulate("beginner", **{"games": 1} | options)


def test_a_survey_measures_the_layouts_that_deal_gives():
    found = survey("intermediate", 3000, seed=8, index=2, first_click="opening")
    metrics = measure(deal("intermediate", 3000, seed=8, index=2, first_click="opening"))
    for name, values in metrics._asdict().items():
        distribution = getattr(found, name)
        assert distribution.counts.tolist() == np.bincount(values).tolist()
        assert (distribution.mean, distribution.std) == pytest.approx((values.mean(), values.std()))


@pytest.mark.parametrize(
    ("preset", "means", "spread"),
    [
        ("beginner", (15.60, 2.741, 3.454), 5.12),
        ("intermediate", (64.92, 7.204, 8.031), 11.68),
        ("expert", (173.56, 13.338, 10.309), 19.44),
    ],
)
def test_survey_means_match_those_of_a_separate_program(preset, means, spread):
    found = survey(preset, 500_000, seed=0, first_click="any")
    for distribution, mean in zip((found.bbbv, found.openings, found.islands), means, strict=True):
        assert distribution.mean == pytest.approx(mean, abs=0.008 * distribution.std)
    assert found.bbbv.std == pytest.approx(spread, rel=0.005)


def test_a_stored_result_is_refused_once_a_release_has_changed_its_strategy():
    old = pickle.loads((ROOT / "tests" / "pickles" / "format-2-lookahead.pickle").read_bytes())
    new = simulate("beginner", 5, strategy="lookahead", seed=1, index=20)
    with pytest.raises(ValueError, match="changed lookahead's moves"):
        old + new
    with pytest.raises(ValueError, match="changed lookahead's moves"):
        old.replay(3)
    fresh = pickle.loads(pickle.dumps(simulate("beginner", 20, strategy="lookahead", seed=1)))
    assert (old.games, (fresh + new).replay(3).index) == (20, 3)

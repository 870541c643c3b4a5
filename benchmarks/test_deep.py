"""What `deep` costs, and how soon the solver reaches an estimate."""

import itertools
import time

import numpy as np

import fastmines
from benchmarks.jobs import Job


def fresh_games(strategy, games):
    """Each run plays new layouts, so that `deep` remembers no more than it would in real use."""
    starts = itertools.count(0, games)

    def run():
        options = {"strategy": strategy, "seed": 1, "index": next(starts), "workers": 1}
        return fastmines.simulate("expert", games, **options).wins

    return Job(run, games)


def test_deep(compare):
    greedy = {"greedy": fresh_games("greedy", 20_000)}
    compare("deep, expert", fresh_games("deep", 600), greedy, within=200, rounds=9)


def seconds_for(call, *arguments, tries=1, **options):
    """Timing a call again tells a slow one from a pause of the machine."""
    times = []
    for _ in range(tries):
        started = time.process_time()
        call(*arguments, **options)
        times.append(time.process_time() - started)
    return min(times)


def slowest_move_in(index):
    game, slowest = fastmines.Game("expert", seed=1, index=index, start=(0, 0)), 0
    while game.status is fastmines.Status.PLAYING:
        seconds = seconds_for(fastmines.analyze, game.view, 99, strategy="deep", tries=3)
        slowest = max(slowest, seconds)
        analysis = fastmines.analyze(game.view, 99, strategy="deep")
        for cell in analysis.safe or [analysis.best]:
            game.reveal(cell)
    return slowest


def test_slowest_move(report):
    options = {"strategy": "deep", "seed": 1, "workers": 1}
    seconds = [
        seconds_for(fastmines.simulate, "expert", 1, index=index, **options)
        for index in range(100_000)
    ]
    slowest = 0
    for index in np.argsort(seconds)[::-1].tolist():
        if seconds[index] < slowest:  # and no move takes longer than its game
            break
        slowest = max(slowest, slowest_move_in(index))
    verdict = "target 100 ms" + " MISSED" * (slowest > 0.1)
    report("deep, the slowest move in 100,000 expert games", f"{slowest * 1e3:.0f} ms, {verdict}")


def test_estimate(report):
    layout = fastmines.deal(fastmines.Spec(316, 316, 29_100), seed=82)
    view = np.full(layout.shape, fastmines.HIDDEN)
    numbers = np.where(layout, fastmines.HIDDEN, fastmines.count_adjacent(layout))
    view[1::2, 1::2] = numbers[1::2, 1::2]
    seconds = seconds_for(fastmines.analyze, view, 29_100, tries=3)
    report("analyze, 316×316 with every fourth cell open", f"{seconds:.2f} s")

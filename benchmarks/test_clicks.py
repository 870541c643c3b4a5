"""The fewest clicks, and the `efficient` strategy. These seeds were not used for tuning."""

import time
from functools import partial

import numpy as np
import pytest

import fastmines
from benchmarks import workloads
from benchmarks.jobs import Job
from benchmarks.test_deep import fresh_games
from fastmines import Spec

SEED = 21


def proving(spec, count, workers=1):
    stack = fastmines.deal(spec, count, seed=SEED)
    return Job(partial(fastmines.fewest_clicks, stack, workers=workers), count)


def test_fewest_clicks(compare):
    """DOMS publishes 15 ms, which is the time of about 2,700 `zini`."""
    zini = {"zini": workloads.on_stack(fastmines.zini, "expert", 20_000)}
    compare("fewest_clicks, expert", proving("expert", 1000), zini, within=2700, rounds=3)


@pytest.mark.parametrize(
    ("spec", "count"), [("beginner", 5000), ("intermediate", 2000), (Spec(24, 30, 148), 100)]
)
def test_fewest_clicks_on_other_boards(compare, spec, count):
    zini = {"zini": workloads.on_stack(fastmines.zini, spec, 20_000)}
    compare(f"fewest_clicks, {spec}", proving(spec, count), zini, rounds=3)


def test_fewest_clicks_on_two_cores(compare):
    one, two = (proving("expert", 1000, workers) for workers in (1, 2))
    compare("fewest_clicks, two workers", two, {"one": one}, rounds=3)


def test_shortest_game(compare):
    stack = fastmines.deal("expert", 300, seed=SEED)
    job = Job(lambda: list(map(fastmines.shortest_game, stack)), len(stack))
    compare("shortest_game, expert", job, {"fewest_clicks": proving("expert", 300)}, rounds=3)


def test_the_slowest_proof(report):
    stack, seconds, fewest = fastmines.deal("expert", 20_000, seed=SEED), [], []
    for layout in stack:
        started = time.process_time()
        fewest.append(fastmines.fewest_clicks(layout))
        seconds.append(time.process_time() - started)
    mean, median, most = (1000 * figure(seconds) for figure in (np.mean, np.median, np.max))
    report(
        "fewest_clicks, 20,000 expert layouts",
        f"mean {mean:.1f} ms, median {median:.1f} ms, slowest {most:.0f} ms; "
        f"{np.mean(fastmines.zini(stack) - fewest):.1f} below ZiNi",
    )


def test_an_efficient_game(compare):
    greedy = {"greedy": fresh_games("greedy", 20_000)}
    compare("efficient, expert", fresh_games("efficient", 1000), greedy, within=200, rounds=9)


@pytest.mark.parametrize(
    ("spec", "floor"), [("beginner", 1.062), ("intermediate", 1.143), ("expert", 1.17)]
)
def test_efficiency(report, spec, floor):
    result = fastmines.simulate(spec, 200_000, strategy="efficient", seed=SEED)
    report(
        f"efficient, {spec}, 200,000 games",
        "{:.2%} ({:.2%} to {:.2%})".format(result.efficiency, *result.efficiency_interval)
        + f", target {floor:.1%}"
        + " MISSED" * (result.efficiency < floor),
    )
    stack = fastmines.deal(spec, 5000, seed=SEED)
    best = fastmines.measure(stack).bbbv / fastmines.fewest_clicks(stack)
    report(f"with the layout known, {spec}, 5,000 layouts", f"{best.mean():.1%}")

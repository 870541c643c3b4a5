import signal
import time
from dataclasses import replace

import numpy as np
import pytest

import fastmines
from benchmarks import play_baselines as baselines
from benchmarks import workloads
from benchmarks.jobs import Job
from benchmarks.workloads import WORKLOADS
from fastmines import Spec
from fastmines._core.deck import make_deck
from fastmines._core.presets import PRESETS
from fastmines._kernel.play.playout import play_range

SPECS = {**PRESETS, "100×100": Spec(100, 100, 2000)}
EACH_SPEC = pytest.mark.parametrize("name", SPECS, ids=lambda name: name.replace("×", "x"))


def target(name, ratio):
    return ratio if name == "expert" else None


def count_for(name, workload):
    """As many cells as the expert workload has."""
    return WORKLOADS[workload]().units * PRESETS["expert"].cells // SPECS[name].cells


@EACH_SPEC
def test_deal(compare, name):
    job = workloads.dealing(SPECS[name], count_for(name, "deal"))
    peer = {"laymine": baselines.laymine(SPECS[name])}
    compare(f"deal, {name}", job, peer, at_least=target(name, 40))


@EACH_SPEC
def test_survey(compare, name):
    job = workloads.surveying(SPECS[name], count_for(name, "survey"))
    peer = {"laymine, cal_bbbv": baselines.laymine_and_bbbv(SPECS[name])}
    compare(f"survey, {name}", job, peer, at_least=target(name, 20), rounds=11)


@pytest.mark.parametrize("spec", [Spec(24, 30, 148), Spec(100, 100, 2000)], ids=str)
def test_survey_past_a_tile(compare, spec):
    def by_cell(spec):
        job = workloads.surveying(spec, 40_000_000 // spec.cells)
        return replace(job, units=job.units * spec.cells)

    expert = {"a cell of expert": by_cell(PRESETS["expert"])}
    compare(f"survey, a cell of {spec}", by_cell(spec), expert, within=3.5, rounds=11)


def test_starting_a_large_game(compare):
    batch = Job(lambda: fastmines.Batch(Spec(2000, 2000, 10), 1, seed=1, start=(0, 0)).views)
    compare("Game, a start on 2000×2000", workloads.large_game(), {"Batch": batch}, within=3)


@pytest.mark.parametrize("name", workloads.SMALL_CALLS)
def test_one_small_call(report, name):
    job = WORKLOADS[f"one-{name}"]()
    seconds = np.median([job.seconds_a_unit() for _ in range(201)])
    report(f"{name}, one expert layout", f"{seconds * 1e6:.2f} µs")


@EACH_SPEC
def test_zini(compare, name):
    job = workloads.on_stack(fastmines.zini, SPECS[name], count_for(name, "zini"))
    peer = {"cal_zini": baselines.cal_zini(SPECS[name])}
    compare(f"zini, {name}", job, peer, at_least=target(name, 22), rounds=11)


@pytest.mark.parametrize("density", [0, 0.01, 0.2])
def test_zini_heeds_ctrl_c(report, density):
    layout = fastmines.deal(Spec.from_density(8192, 8192, density), seed=1)
    heeded = [time.perf_counter()]
    before = signal.signal(signal.SIGALRM, lambda *_: heeded.append(time.perf_counter()))
    signal.setitimer(signal.ITIMER_REAL, 0.005, 0.005)
    fastmines.zini(layout)
    signal.setitimer(signal.ITIMER_REAL, 0)
    signal.signal(signal.SIGALRM, before)
    wait = np.diff([*heeded, time.perf_counter()]).max()
    verdict = "target 0.5 s" + " MISSED" * bool(wait > 0.5)
    report(f"zini, 8192×8192 at {density:.0%}, a signal's longest wait", f"{wait:.2f} s, {verdict}")


@EACH_SPEC
def test_simple(compare, name):
    job = workloads.playing(SPECS[name], count_for(name, "simple"), "simple")
    peer = {"laymine, cal_bbbv": baselines.laymine_and_bbbv(SPECS[name])}
    compare(f"simple, {name}", job, peer, at_least=target(name, 25), rounds=11)


@pytest.mark.parametrize(("strategy", "games"), [("simple", 1_500_000), ("greedy", 100_000)])
def test_two_workers(compare, strategy, games):
    one, two = (workloads.playing("expert", games, strategy, workers=n) for n in (1, 2))
    compare(f"{strategy}, two workers", two, {"one worker": one}, at_least=1.8, rounds=5)


def metrics_by_cell(function, side):
    job = workloads.on_stack(function, Spec.from_density(side, side, 0.2), 2_000_000 // side**2)
    return replace(job, units=2_000_000)


def play_by_cell(strategy, side):
    """Sparse boards, so that games open most of their cells. The unit is a cell opened."""
    spec, games = Spec.from_density(side, side, 0.1), 10_000_000 // side**2
    options = {"first_click": "opening"}
    played = fastmines.simulate(spec, games, strategy=strategy, seed=1, records=True, **options)
    job = workloads.playing(spec, games, strategy, **options)
    return replace(job, units=int(played.records["opened"].sum()))


@pytest.mark.parametrize("name", ["measure", "zini", "simple", "greedy"])
def test_large_boards_scale(compare, name):
    function = getattr(fastmines, name, None)
    large, small = (
        metrics_by_cell(function, side) if function else play_by_cell(name, side)
        for side in (1000, 100)
    )
    compare(f"{name}, 1000×1000, a cell", large, {"100×100": small}, within=3, rounds=7)


def test_greedy(compare):
    peer = {"ms_toollib player": baselines.player()}
    compare("greedy, expert", WORKLOADS["greedy"](), peer, at_least=800, rounds=7)


def test_lookahead(compare):
    peer = {"ms_toollib player": baselines.player()}
    compare("lookahead, expert", WORKLOADS["lookahead"](), peer, at_least=5, rounds=7)


def test_analyze(compare):
    peer = {"cal_probability_onboard": baselines.cal_probability(workloads.guess_positions(500))}
    compare("analyze, a guess is due", WORKLOADS["analyze"](), peer, at_least=20, rounds=11)


def test_no_guess(compare):
    peer = {"laymine_solvable": baselines.laymine_solvable()}
    compare("deal, no_guess", WORKLOADS["deal-no-guess"](), peer, at_least=25, rounds=7)


def test_greedy_on_a_large_board(report):
    seconds = min(WORKLOADS["greedy-large"]().seconds_a_unit() for _ in range(5))
    report("greedy, 100×100 with 2,000 mines", f"{1 / seconds:,.0f} games a second")


@pytest.mark.parametrize(("strategy", "games"), [("greedy", 1_000_000), ("lookahead", 100_000)])
def test_slowest_game(report, strategy, games):
    dealer = make_deck("expert", 1, "safe", None, False).dealer()

    def play(index):
        started = time.perf_counter()
        wins, _, inexact = play_range(dealer, strategy, index, 1, None, None)
        return time.perf_counter() - started, wins, inexact

    seconds, wins, inexact = np.array([play(index) for index in range(games)]).T
    # Timing the slowest again tells a slow game from a pause of the machine.
    slowest = max(min(play(i)[0] for _ in range(3)) for i in np.argsort(seconds)[-200:].tolist())
    report(
        f"{strategy}, {games:,} expert games",
        f"{wins.mean():.2%} won, {inexact.sum():.0f} inexact, slowest {slowest * 1000:.1f} ms",
    )
    assert wins.mean() >= 0.384
    assert inexact.sum() < games / 100_000

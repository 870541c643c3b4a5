"""What researchers ask of the solver: samples, rollouts, proofs, outlooks and perfect play."""

import itertools
import runpy
import time

import numpy as np
import pytest

import fastmines
from benchmarks import workloads
from benchmarks.jobs import Job
from fastmines import HIDDEN
from tests.positions import guess_views, spread_numbers
from tests.support import ROOT


def greedy_games():
    return {"a greedy game": workloads.playing("expert", 4096, "greedy")}


def guesses(games):
    """Every position in which `greedy` has to guess, in some expert games."""
    return [fastmines.analyze(view, 99) for view in guess_views("expert", games)]


@fastmines.guesser
def two_moves_deep(positions):
    """Of the 8 safest cells, the one likeliest to survive this move and the next."""
    risks = np.fmin(positions.probabilities.reshape(len(positions), -1), 1)
    cells, games = np.argpartition(risks, 7, axis=1)[:, :8], np.arange(len(positions))
    outlook = positions.outlook(np.where(risks[games[:, None], cells] < 1, cells, -1))
    return cells[games, np.nansum(outlook.chances * (1 - outlook.risk), axis=2).argmax(axis=1)]


def test_outlook(compare):
    """The aim is 0.8×, but `lookahead` skips most of the numbers that an outlook must count."""
    job = workloads.playing("expert", 1024, two_moves_deep)
    lookahead = {"lookahead": workloads.playing("expert", 1024, "lookahead")}
    compare("a guesser that weighs 8 cells two moves deep", job, lookahead, at_least=0.4, rounds=5)


@pytest.mark.parametrize(("size", "target"), [(1000, 5), (1, None)])
def test_sample(compare, size, target):
    analyses = guesses(30)
    job = Job(lambda: [len(one.sample(size, seed=1)) for one in analyses], size * len(analyses))
    compare(f"a sampled layout, {size:,} a call", job, greedy_games(), at_least=target, rounds=7)


@pytest.mark.parametrize(("size", "target"), [(100, 0.3), (4, None)])
def test_rollouts(compare, size, target):
    """The aim is 0.7×, but a rollout plays to the end, where most games are lost early."""
    analyses = guesses(30)

    def run():
        return [one.rollouts([one.best], size, seed=1) for one in analyses]

    job, work = Job(run, size * len(analyses)), f"a rollout of greedy, {size} a call"
    compare(work, job, greedy_games(), at_least=target, rounds=7)


def test_proof(compare):
    replay = fastmines.simulate("expert", 1, seed=1).replay(0)
    views = [replay.view(at) for at, move in enumerate(replay.moves) if not move.guess]
    analyses = [fastmines.analyze(view, 99) for view in views]
    job = Job(lambda: [one.proof(one.best) for one in analyses], len(views))
    solving = Job(lambda: [fastmines.analyze(view, 99) for view in views], len(views))
    compare("a proof", job, {"analyze": solving}, rounds=7)


def test_hint(compare):
    replay = fastmines.simulate("expert", 1, seed=1).replay(0)
    views = [replay.view(at) for at, move in enumerate(replay.moves) if not move.guess]
    job = Job(lambda: [fastmines.analyze(view, 99).hint for view in views], len(views))
    solving = Job(lambda: [fastmines.analyze(view, 99) for view in views], len(views))
    compare("analyze and its hint", job, {"analyze": solving}, rounds=7)


def test_numbers_all_over_the_board(compare):
    """It should not matter which way up a position lies."""
    views = [spread_numbers(seed) for seed in range(40)]
    upright, transposed = (
        Job(lambda turned=turned: [fastmines.analyze(view, 99) for view in turned], len(views))
        for turned in (views, [view.T for view in views])
    )
    assert all(analysis.exact for analysis in upright.run() + transposed.run())
    work = "analyze, a number at each odd row and column"
    compare(work, upright, {"transposed": transposed}, within=1.5, rounds=5)


def test_pseq(report):
    pseq, started = runpy.run_path(str(ROOT / "examples" / "pseq.py"))["pseq"], time.process_time()
    result = fastmines.simulate("expert", 300_000, strategy=pseq, seed=1)
    speed = result.games / (time.process_time() - started)
    low, high = result.interval
    figures = f"{result.win_rate:.2%} ({low:.2%} to {high:.2%}), {speed:,.0f} games a second"
    report("PSEQ, expert; published as 39.62%", figures + " MISSED" * (not low < 0.3962 < high))


SMALL = [(4, 3), (4, 4), (5, 3), (5, 4), (5, 5), (6, 3), (6, 4), (6, 5), (7, 4), (8, 3)]


def blank(side, mines):
    return fastmines.analyze(np.full((side, side), HIDDEN), mines)


def remembering(strategy):
    """The strategy as a guesser that thinks only once about each view."""
    moves = {}

    @fastmines.guesser
    def guess(positions):
        new = {view.tobytes(): view for view in positions.views if view.tobytes() not in moves}
        if new:
            found = fastmines.Positions.from_views(list(new.values()), positions.mines)
            moves.update(zip(new, found.best(strategy), strict=True))
        return [moves[view.tobytes()] for view in positions.views]

    return guess


@pytest.mark.parametrize(("side", "mines"), SMALL)
def test_optimal(report, side, mines):
    started = time.process_time()
    optimum = blank(side, mines).optimal(budget=10**10)
    seconds = time.process_time() - started
    verdict = f", target 10 s{' MISSED' * (seconds > 10)}" if mines == 5 else ""
    figures = f"{optimum.wins[0, 0]:,} from a corner, {optimum.wins.max():,} from {optimum.best}"
    report(f"perfect play, {side}×{side}/{mines}", f"{figures}, in {seconds:.2f} s{verdict}")


@pytest.mark.parametrize(("side", "mines"), SMALL)
def test_strategies_on_every_layout(report, side, mines):
    places = np.array(list(itertools.combinations(range(1, side * side), mines)))
    layouts = np.zeros((len(places), side * side), bool)
    np.put_along_axis(layouts, places, True, axis=1)
    layouts = layouts.reshape(-1, side, side)
    wins = [
        f"{name} {fastmines.solve(layouts, (0, 0), strategy=remembering(name))['won'].sum():,}"
        for name in ("deep", "lookahead", "greedy")
    ]
    report(f"of {len(layouts):,} with a safe corner, {side}×{side}/{mines}", ", ".join(wins))

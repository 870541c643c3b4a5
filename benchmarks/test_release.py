"""The solver and the strategies beside an earlier release, in turns.

Set FASTMINES_RELEASE_PYTHON to a Python that has that release. The targets are for 1b57db4.
"""

import itertools
import json
import os
import subprocess

import numpy as np
import pytest

import fastmines
from benchmarks import release_jobs
from benchmarks.jobs import Job
from benchmarks.release_jobs import seconds_for
from benchmarks.workloads import guess_positions


@pytest.fixture(scope="module")
def release():
    """As `seconds_for`, in the other Python."""
    python = os.environ.get("FASTMINES_RELEASE_PYTHON")
    if not python:
        pytest.skip("set FASTMINES_RELEASE_PYTHON to a Python that has the earlier release")
    command = [python, "-I", release_jobs.__file__]  # isolated, so that it cannot import ours
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as it:

        def ask(*call):
            print(json.dumps(call), file=it.stdin, flush=True)
            answer = it.stdout.readline()
            assert answer, f"{python} ended early: has it fastmines installed?"
            return float(answer)

        yield ask


def fresh_games(side, size, strategy, games):
    """Each run plays new layouts, so that no more is remembered than in real use."""
    starts = itertools.count(0, games)
    return Job(lambda: side("play", size, strategy, next(starts), games), games)


@pytest.mark.parametrize(
    ("strategy", "size", "games", "target"),
    [
        ("greedy", (16, 30, 99), 20_000, 1.2),
        ("greedy", (50, 50, 500), 5000, 1.2),
        ("lookahead", (16, 30, 99), 600, 1),
        ("deep", (16, 30, 99), 1000, 0.8),
        ("greedy", (9, 9, 10), 50_000, 1),
        ("greedy", (24, 30, 180), 2000, 1),
        ("greedy", (100, 100, 2000), 1000, 1),
        ("lookahead", (100, 100, 2000), 30, 1),
    ],
    ids=lambda value: "x".join(map(str, value)) if isinstance(value, tuple) else None,
)
def test_games(compare, release, strategy, size, games, target):
    ours, theirs = (fresh_games(side, size, strategy, games) for side in (seconds_for, release))
    work = "{}, {}×{} with {} mines".format(strategy, *size)
    compare(work, ours, {"the release": theirs}, at_least=target, rounds=9)


def test_probabilities(compare, release, tmp_path):
    path = str(tmp_path / "views.npy")
    np.save(path, guess_positions(2000))
    ours, theirs = (
        Job(lambda side=side: side("weigh", path, 99, 5), 10_000) for side in (seconds_for, release)
    )
    compare("probabilities, expert guesses", ours, {"the release": theirs}, at_least=1, rounds=9)


def patches(count):
    """Views with a patch of numbers, and their totals. Some are just too large to be listed."""
    shapes = itertools.cycle([(4, 4), (9, 9), (16, 30), (3, 20), (1, 60), (8, 12), (40, 40)])
    rng = np.random.default_rng(0)
    for seed, shape in zip(range(count), shapes, strict=False):
        spec = fastmines.Spec.from_density(*shape, rng.uniform(0.1, 0.5))
        layout = fastmines.deal(spec, seed=seed, first_click="any")
        opened = ~layout & (rng.random(shape) < rng.uniform(0.05, 0.6))
        opened[rng.integers(2, 12) :] = opened[:, rng.integers(2, 16) :] = False
        numbers = fastmines.count_adjacent(layout).astype(np.int8)
        yield np.where(opened, numbers, np.int8(fastmines.HIDDEN)), spec.mines


def test_the_position_that_loses_most(report, release, tmp_path):
    def ratio(job, rounds):
        turns = [[side(*job) for side in (seconds_for, release)] for _ in range(rounds)]
        return np.divide(*np.min(turns, axis=0))

    jobs = []
    for at, (view, mines) in enumerate(patches(700)):
        path = str(tmp_path / f"{at}.npy")
        np.save(path, [view] * 100)
        jobs.append(("weigh", path, mines, 1))
    ratios = [ratio(job, 5) for job in jobs]
    # Timing the worst again tells a slow position from a pause of the machine.
    worst = max(ratio(jobs[at], 30) for at in np.argsort(ratios)[-50:])
    verdict = "target 1.5×" + " MISSED" * bool(worst > 1.5)
    report(
        "probabilities on 700 positions, time over the release's",
        f"median {np.median(ratios):.2f}×, worst {worst:.2f}×, {verdict}",
    )

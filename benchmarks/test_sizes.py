"""No cliffs: one more row or column never multiplies the cost of a cell."""

from dataclasses import replace

import numpy as np
import pytest

import fastmines
from benchmarks import workloads
from benchmarks.jobs import Job
from fastmines import Spec

SIDES, OTHER_SIDES, CELLS, DENSITY, STEEPEST = range(1, 131), [9, 30], 200_000, 0.15, 3
STEEPER = {
    # Up to 16×31, a board stays in vector registers, where a cell costs a third as much or less.
    "measure": 5,
    # A game on two columns needs five times the guesses for each cell that it opens.
    "greedy": 5,
}


def playing(strategy):
    """The unit is a cell opened, as games on some shapes end early."""

    def job(spec, count):
        played = fastmines.simulate(spec, count, strategy=strategy, seed=1, records=True)
        opened = int(played.records["opened"].sum())
        return replace(workloads.playing(spec, count, strategy), units=opened / spec.cells)

    return job


def revealing(spec, count):
    boards = np.full((min(count, 100), *spec.shape), ord("E"), np.uint8)
    return Job(
        lambda: [fastmines.reveal(board, (0, 0)) for board in boards],
        len(boards),
        lambda: boards.fill(ord("E")),
    )


def starting(spec, count):
    return Job(lambda: fastmines.Batch(spec, count, seed=1, start=(0, 0)), count)


def weighing(spec, count):
    return Job(starting(spec, count).run().probabilities, count)


def on_stack(function):
    return lambda spec, count: workloads.on_stack(function, spec, count)


ROUTINES = {
    "reveal": revealing,
    "count_adjacent": on_stack(fastmines.count_adjacent),
    "measure": on_stack(fastmines.measure),
    "zini": on_stack(fastmines.zini),
    "deal": workloads.dealing,
    "survey": workloads.surveying,
    "simple": playing("simple"),
    "greedy": playing("greedy"),
    "efficient": playing("efficient"),
    "Batch": starting,
    "probabilities": weighing,
}


def steps():
    for other in OTHER_SIDES:
        for side in SIDES[:-1]:
            yield (side, other), (side + 1, other)
            yield (other, side), (other, side + 1)


def step_between(routine, shapes, rounds):
    """The dearer shape's time for a cell, over the cheaper one's."""
    specs = [Spec.from_density(*shape, DENSITY) for shape in shapes]
    jobs = [routine(spec, CELLS // spec.cells) for spec in specs]
    seconds = np.min([[job.seconds_a_unit() for job in jobs] for _ in range(rounds)], axis=0)
    seconds /= [spec.cells for spec in specs]
    return seconds.max() / seconds.min()


@pytest.mark.parametrize("name", ROUTINES)
def test_sweep(report, name):
    suspects = sorted(steps(), key=lambda shapes: step_between(ROUTINES[name], shapes, 2))[-12:]
    step, shapes = max((step_between(ROUTINES[name], one, 15), one) for one in suspects)
    where = " to ".join(f"{rows}×{cols}" for rows, cols in shapes)
    target = STEEPER.get(name, STEEPEST)
    verdict = f"target {target}×" + " MISSED" * bool(step > target)
    report(f"{name}, the steepest step", f"{step:.2f}×, from {where}, {verdict}")

"""Guessers on two threads. Run it under free-threaded Python too, to see what the GIL costs."""

import math

import pytest

import fastmines
from benchmarks import workloads
from tests.support import IS_FREE_THREADED


def safest_in_python(positions):
    guesses = []
    for board in positions.probabilities:
        chances = board.ravel().tolist()
        closed = [cell for cell, chance in enumerate(chances) if not math.isnan(chance)]
        guesses.append(min(closed, key=chances.__getitem__))
    return guesses


@pytest.mark.parametrize(
    ("function", "games"), [(safest_in_python, 10_000), (workloads.safest, 200_000)]
)
def test_a_guesser_on_two_threads(compare, function, games):
    strategy = fastmines.guesser(function)
    one, two = (workloads.playing("expert", games, strategy, workers=n) for n in (1, 2))
    target = 1.5 if IS_FREE_THREADED else None
    compare(f"{function.__name__}, two workers", two, {"one": one}, at_least=target, rounds=5)

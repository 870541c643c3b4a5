"""Digests of fixed work, which every platform, compiler and back end must give.

A layout's digest never changes. A strategy's changes only with a change to that strategy.
"""

import hashlib

import numpy as np
import pytest

from fastmines import (
    Spec,
    count_adjacent,
    deal,
    measure,
    probabilities,
    shortest_game,
    simulate,
    zini,
)
from tests.positions import guess_views

pytestmark = pytest.mark.every_backend
WIDE = Spec(70, 131, 1500)


def digest(*arrays):
    """Of the values alone, whatever their width and byte order."""
    data = b"".join(np.ascontiguousarray(array, "<f8").tobytes() for array in arrays)
    return hashlib.sha256(data).hexdigest()[:16]


@pytest.mark.parametrize(
    ("spec", "options", "expected"),
    [
        ("expert", {}, "4404fc9cfad6fff8"),
        (WIDE, {"first_click": "opening"}, "19abdc0f0404481e"),
        ("intermediate", {"no_guess": True}, "a145e4c9c7010680"),
        (Spec(16, 30, 170), {"no_guess": "repair", "first_click": "opening"}, "84a3233bb3621b46"),
    ],
    ids=["safe", "opening", "no_guess", "repair"],
)
def test_layouts_and_their_metrics_are_the_same_everywhere(spec, options, expected):
    stack = deal(spec, 40, seed=5, **options)
    assert digest(stack, count_adjacent(stack), *measure(stack), zini(stack)) == expected


@pytest.mark.parametrize(
    ("strategy", "spec", "games", "expected"),
    [
        ("simple", "expert", 2000, "82434898be7e81e8"),
        ("greedy", "expert", 2000, "48d532595fb8e417"),
        ("greedy", WIDE, 20, "51f9b7e0612a48b1"),
        ("lookahead", "expert", 300, "659adb9c68df7848"),
        ("deep", "expert", 60, "85008d606acc189d"),
        ("deep", "beginner", 500, "28d69ca7b387c3c4"),
        ("efficient", "expert", 300, "b201d23cd577bd9f"),
    ],
    ids=["simple", "greedy", "greedy-wide", "lookahead", "deep", "deep-beginner", "efficient"],
)
def test_every_strategy_plays_the_same_games_everywhere(strategy, spec, games, expected):
    records = simulate(spec, games, strategy=strategy, seed=5, records=True).records
    assert digest(*(records[name] for name in records.dtype.names)) == expected


def test_the_shortest_games_are_the_same_everywhere():
    games = map(shortest_game, deal("expert", 20, seed=5))
    assert digest([click.cell for game in games for click in game]) == "be45a4867e51d752"


def test_probabilities_are_the_same_everywhere_to_the_last_bit():
    views = guess_views("expert", 100)
    assert digest(np.nan_to_num(probabilities(views, 99), nan=-1)) == "447aa97db8ecfa9d"

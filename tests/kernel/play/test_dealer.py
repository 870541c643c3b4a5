import hashlib
import math
import random
from collections import Counter
from itertools import combinations

import numpy as np
import pytest

from fastmines import Game, Spec, deal, simulate
from tests.reference import dealing as reference
from tests.reference.solver import needs_no_guess

pytestmark = pytest.mark.every_backend


def assert_uniform(stack, layouts):
    counts = Counter(map(bytes, stack))
    assert len(counts) == layouts
    expected = len(stack) / layouts
    chi_squared = sum((count - expected) ** 2 / expected for count in counts.values())
    assert abs(chi_squared - (layouts - 1)) < 4.5 * math.sqrt(2 * (layouts - 1))


def test_matches_the_documented_method():
    rng = random.Random(0)
    for _ in range(150):
        rows, cols = rng.randint(1, 18), rng.choice([1, 2, 9, 30, 31, 32, 33, 70])
        first_click = rng.choice(["safe", "opening", "any"])
        start, seed = (rng.randrange(rows), rng.randrange(cols)), rng.choice([0, 7, 2**64 - 1])
        mines, index = rng.randint(0, max(rows * cols - 9, 0)), rng.choice([0, 1, 2**62])
        options = {"seed": seed, "index": index, "first_click": first_click, "start": start}
        draw = reference.stream(seed, index, 0)
        expected = reference.deal(rows, cols, mines, first_click, start, draw)
        assert deal(Spec(rows, cols, mines), **options).tolist() == expected


@pytest.mark.parametrize(
    ("spec", "options", "digest"),
    [
        ("beginner", {}, "827794e0856e9ce8"),
        ("expert", {"first_click": "opening"}, "305d57def1e4321d"),
        (Spec(40, 70, 2000), {"first_click": "any"}, "cb70aea76067814b"),
        ("expert", {"no_guess": True}, "a0de686f0ea2e538"),
        (Spec(30, 40, 250), {"no_guess": True, "first_click": "opening"}, "c3ae065ee57de5b2"),
    ],
)
def test_a_seeds_layouts_never_change(spec, options, digest):
    assert hashlib.sha256(deal(spec, 200, seed=0, **options)).hexdigest()[:16] == digest


@pytest.mark.parametrize(("first_click", "free"), [("any", 12), ("safe", 11), ("opening", 8)])
@pytest.mark.parametrize("mines", [1, 2, 4, 6, 7])
def test_every_permitted_layout_is_equally_likely(first_click, free, mines):
    stack = deal(Spec(3, 4, mines), 40_000, seed=mines, first_click=first_click, start=(0, 0))
    assert (stack.sum(axis=(1, 2)) == mines).all()
    assert_uniform(stack, math.comb(free, mines))


def test_a_full_board_leaves_only_the_first_click_clear():
    layout = deal(Spec(300, 300, 300 * 300 - 9), first_click="opening")
    assert np.argwhere(~layout).tolist() == [[r, c] for r in (2, 3, 4) for c in (2, 3, 4)]


def test_a_layout_depends_on_its_number_and_not_on_the_call():
    stack = deal("beginner", 10, seed=0)
    assert (deal("beginner", 4, seed=0, index=6) == stack[6:]).all()
    assert (deal("beginner", seed=0, index=3) == stack[3]).all()
    assert deal("beginner", 0).shape == (0, 9, 9)
    assert (deal("expert") != deal("expert")).any()


def test_no_guess_is_uniform_over_the_layouts_that_proof_clears():
    layouts = [np.isin(range(12), mines).reshape(3, 4) for mines in combinations(range(1, 12), 3)]
    clearable = {bytes(layout) for layout in layouts if needs_no_guess(layout, (0, 0))}
    stack = deal(Spec(3, 4, 3), 10_000, seed=1, no_guess=True)
    assert set(map(bytes, stack)) == clearable
    assert_uniform(stack, len(clearable))


def test_no_guess_takes_the_first_attempt_that_proof_clears():
    for index in range(20):
        draws = (reference.stream(5, index, 2 + attempt) for attempt in range(10_000))
        attempts = (reference.deal(4, 4, 3, "safe", (1, 0), draw) for draw in draws)
        expected = next(layout for layout in attempts if needs_no_guess(layout, (1, 0)))
        options = {"seed": 5, "index": index, "start": (1, 0), "no_guess": True}
        assert deal(Spec(4, 4, 3), first_click="any", **options).tolist() == expected
        assert Game(Spec(4, 4, 3), **options).layout.tolist() == expected


def test_greedy_clears_no_guess_layouts_without_a_guess():
    result = simulate("expert", 300, seed=2, first_click="opening", no_guess=True)
    assert (result.wins, result.guesses) == (300, 0)


def test_the_search_for_a_no_guess_layout_ends():
    with pytest.raises(ValueError, match="too rare"):
        deal(Spec(2, 2, 1), no_guess=True)


@pytest.mark.parametrize(
    ("options", "error", "message"),
    [
        ({"spec": Spec(9, 9, 73), "first_click": "opening"}, ValueError, "at most 72 fit"),
        ({"seed": -1}, ValueError, "seed"),
        ({"seed": 2**64}, ValueError, "seed"),
        ({"seed": 1.0}, TypeError, "seed"),
        ({"index": -1}, ValueError, "index"),
        ({"index": 2**63}, ValueError, "index"),
        ({"count": -1}, ValueError, "count"),
        ({"first_click": "corner"}, ValueError, "'opening'"),
        ({"start": (9, 0)}, IndexError, "outside"),
        ({"no_guess": "no"}, TypeError, "no_guess"),
        ({"spec": Spec(1025, 1024, 9), "no_guess": True}, ValueError, "solver"),
    ],
)
def test_bad_arguments_are_refused(options, error, message):
    with pytest.raises(error, match=message):
        deal(**{"spec": "beginner"} | options)

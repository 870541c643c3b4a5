import hashlib
import pickle
import random
import signal
from itertools import combinations, product

import numpy as np
import pytest

from fastmines import Batch, Game, Spec, deal, measure, simulate, survey
from fastmines._core.deck import room_beside_opening
from tests.reference import repair as reference
from tests.reference.solver import needs_no_guess
from tests.support import assert_one_line_error, command

pytestmark = pytest.mark.every_backend


def test_matches_the_documented_method_and_needs_no_guess_at_any_density():
    rng = random.Random(0)
    for _ in range(70):
        rows, cols = rng.choice([1, 3, 4, 9, 18]), rng.choice([1, 3, 5, 9, 31, 32, 33])
        start, seed = (rng.randrange(rows), rng.randrange(cols)), rng.choice([0, 2**64 - 1])
        mines = rng.randint(0, room_beside_opening(Spec(rows, cols, 0), start))
        options = {"seed": seed, "index": rng.choice([0, 1, 2**62]), "start": start}
        layout = deal(Spec(rows, cols, mines), no_guess="repair", **options).tolist()
        assert layout == reference.deal(rows, cols, mines, **options, attempts=100)
        assert np.sum(layout) == mines
        assert reference.cleared_by_numbers(layout, start)


def test_the_reference_player_does_not_guess():
    for layout in deal(Spec(4, 4, 3), 60, seed=0, first_click="opening", start=(0, 0)).tolist():
        assert reference.cleared_by_numbers(layout, (0, 0)) <= needs_no_guess(layout, (0, 0))
    assert not reference.cleared_by_numbers([[0, 0, 1], [0, 0, 0]], (0, 0))


@pytest.mark.parametrize(
    ("spec", "count", "digest"),
    [
        (Spec(9, 9, 35), 200, "6bf79df985900d53"),
        (Spec(16, 30, 170), 200, "d6408d7492885895"),
        (Spec(16, 30, 400), 200, "fa42a6fba7e98702"),
        (Spec(100, 100, 3000), 3, "0305b44480498bb0"),
    ],
)
def test_a_seeds_layouts_never_change_and_the_solver_clears_them(spec, count, digest):
    options = {"seed": 0, "first_click": "opening", "no_guess": "repair"}
    stack, result = deal(spec, count, **options), simulate(spec, count, **options)
    assert hashlib.sha256(stack).hexdigest()[:16] == digest
    assert (stack.sum(axis=(1, 2)) == spec.mines).all()
    assert (result.wins, result.guesses) == (count, 0)


@pytest.mark.parametrize("shape", [(1, 5), (2, 2), (2, 4), (3, 3)])
def test_a_small_spec_is_refused_only_if_it_has_no_such_layout(shape):
    cells = shape[0] * shape[1]
    for start, mines in product([(0, 0), (0, 1), (shape[0] // 2, 1)], range(cells)):
        layouts = (
            np.isin(range(cells), at).reshape(shape) for at in combinations(range(cells), mines)
        )
        options = {"seed": 0, "start": start, "no_guess": "repair"}
        if any(needs_no_guess(layout, start) for layout in layouts):
            assert needs_no_guess(deal(Spec(*shape, mines), **options), start)
        else:
            with pytest.raises(ValueError, match="found no layout"):
                deal(Spec(*shape, mines), **options)


@pytest.mark.parametrize(
    ("spec", "reason"),
    [(Spec(100, 100, 9998), "leaves room for 9996"), (Spec(2, 5000, 1001), "one mine more")],
)
def test_a_refusal_says_what_to_change(spec, reason):
    with pytest.raises(ValueError, match=reason):
        deal(spec, no_guess="repair")


def test_the_mines_are_spread_evenly():
    stack = deal(Spec(16, 30, 170), 500, seed=0, no_guess="repair")
    shares = [part.mean() for part in np.split(stack[:, :, 5:], 5, axis=2)]
    assert shares == pytest.approx([170 / 480] * 5, abs=0.02)


def test_everything_that_deals_meets_the_same_layouts():
    spec, options = Spec(9, 9, 35), {"seed": 3, "start": (4, 4), "no_guess": "repair"}
    stack = deal(spec, 50, **options)
    game = pickle.loads(pickle.dumps(Game(spec, seed=3, index=7, no_guess="repair")))
    game.reveal((4, 4))
    assert game.no_guess == "repair"
    assert (game.layout == stack[7]).all()
    assert (Batch(spec, 50, **options).layouts == stack).all()
    surveyed = survey(spec, 50, workers=2, **options)
    assert surveyed.bbbv.mean == pytest.approx(measure(stack).bbbv.mean())
    assert surveyed.to_dict()["no_guess"] == "repair"


def test_repaired_and_uniform_runs_do_not_add():
    first = survey("beginner", 1, seed=0, no_guess=True)
    with pytest.raises(ValueError, match="differ in no_guess"):
        first + survey("beginner", 1, seed=0, index=1, no_guess="repair")


def test_the_command_repairs_only_when_asked():
    options = ["deal", "--rows", 9, "--cols", 9, "--mines", 70, "--seed", 0]
    assert_one_line_error(command(*options, "--no-guess"), "--repair", "no_guess='repair'")
    done = command(*options, "--repair")
    assert done.stdout.count("*") == 70
    assert "repaired" in done.stderr


@pytest.mark.skipif(not hasattr(signal, "setitimer"), reason="needs a POSIX timer")
def test_ctrl_c_stops_a_repair_midway():
    layout = np.zeros((1024, 1024), bool)
    dealer = Game(Spec(1024, 1024, 400_000), seed=0, no_guess="repair")._deck.dealer()
    previous = signal.signal(signal.SIGVTALRM, signal.default_int_handler)
    try:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0.02)
        with pytest.raises(KeyboardInterrupt):
            dealer.deal_stack(layout, 0, 1)
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)
        signal.signal(signal.SIGVTALRM, previous)
    assert not layout.any()

import copy
import pickle

import numpy as np
import pytest

from fastmines import (
    EXPLODED,
    FLAG,
    HIDDEN,
    Batch,
    Game,
    Spec,
    Status,
    analyze,
    deal,
    measure,
    one_hot,
    simulate,
)
from tests.strategies import first_hidden
from tests.support import together


@pytest.mark.every_backend
@pytest.mark.parametrize("spec", [Spec(4, 5, 3), Spec(16, 30, 40), Spec(150, 2, 9)])
@pytest.mark.parametrize("first_click", ["any", "opening"])
@pytest.mark.parametrize("start", [None, (1, 1)])
def test_each_slot_plays_as_a_game_does(spec, first_click, start):
    rng, options = np.random.default_rng(0), {"seed": 2, "first_click": first_click, "start": start}
    batch, unused = Batch(spec, 7, index=3, **options), iter(range(3, 999))
    games = [Game(spec, index=next(unused), **options) for _ in range(7)]
    for turn in range(60):
        moves = rng.integers(spec.cells, size=7)
        cells = [[divmod(move, spec.cols)] for move in moves]
        if turn % 3 == 0:
            moves = rng.random((7, *spec.shape)) < 2 / spec.cells
            cells = [np.argwhere(mask) for mask in moves]
        expected = [
            sum(game.view[changed] >= 0 for cell in chosen for changed in game.reveal(cell))
            for game, chosen in zip(games, cells, strict=True)
        ]
        assert batch.step(moves).tolist() == expected
        for slot, game in enumerate(games):
            assert (batch.views[slot] == game.view).all()
            assert (batch.layouts[slot] == (False if game.layout is None else game.layout)).all()
            assert (batch.status[slot], batch.indices[slot]) == (game.status, game.index)
        mask = rng.random(7) < 0.2
        batch.reset(mask)
        for slot in np.flatnonzero(mask):
            games[slot] = Game(spec, index=next(unused), **options)


def test_probabilities_are_those_of_analyze():
    batch = Batch("beginner", 30, seed=1)
    batch.step(np.arange(30))
    batch.step(np.full(30, 80))
    assert Status.LOST in batch.status
    expected = [analyze(view, 10).probabilities for view in batch.views]
    np.testing.assert_array_equal(batch.probabilities(), expected)


@pytest.mark.parametrize(
    ("moves", "error", "message"),
    [
        ([0, 81], IndexError, "81 for game 1"),
        ([0, -1], IndexError, "-1 for game 1"),
        ([0, 2**70], IndexError, "game 1"),
        ([0.0, 1.0], TypeError, "integers"),
        ([0], ValueError, "shape"),
        ([True, False], ValueError, "shape"),
        (np.ones((2, 9, 9), int), ValueError, "booleans"),
    ],
)
def test_bad_moves_are_refused_before_any_game_moves(moves, error, message):
    batch = Batch("beginner", 2)
    with pytest.raises(error, match=message):
        batch.step(moves)
    assert (batch.views == HIDDEN).all()
    assert not batch.layouts.any()


def test_a_failed_deal_moves_no_game():
    batch = Batch(Spec(1, 3, 1), 2, seed=0, no_guess=True)
    with pytest.raises(ValueError, match="too rare"):
        batch.step([0, 1])
    assert (batch.views == HIDDEN).all()
    assert not batch.layouts.any()


def test_threads_on_one_batch_open_each_cell_once():
    batch = Batch("expert", 50, start=(0, 0))
    hidden_safe = ((batch.views == HIDDEN) & ~batch.layouts).sum()
    assert sum(together(*[lambda: batch.step(~batch.layouts).sum()] * 3)) == hidden_safe


def as_greedy(views, indices):
    masks = np.zeros(views.shape, bool)
    for mask, view in zip(masks, views, strict=True):
        analysis = analyze(view, 10)
        mask[tuple(np.transpose(analysis.safe or [analysis.best]))] = True
    return masks


def test_a_policy_pairs_up_with_the_built_in_strategies():
    options = {"seed": 6, "index": 40, "first_click": "any", "records": True}
    ours, greedy = (simulate("beginner", 150, strategy=s, **options) for s in (as_greedy, "greedy"))
    fields = ["index", "won", "opened", "bbbv"]
    assert ours.records[fields].tolist() == greedy.records[fields].tolist()
    assert (ours.wins, ours.guesses, set(ours.records["guesses"])) == (greedy.wins, None, {-1})
    assert ours.strategy == "tests.test_batch.as_greedy"


def test_a_policy_is_told_the_layout_numbers():
    stack = deal("beginner", 5000, seed=1)
    result = simulate("beginner", 5000, seed=1, strategy=lambda _, at: ~stack[at], records=True)
    assert result.wins == 5000
    assert (result.records["bbbv"] == measure(stack).bbbv).all()


def test_a_policy_sees_the_same_groups_on_any_number_of_workers():
    def groups(workers):
        seen = []

        def policy(views, indices):
            seen.append(tuple(indices))
            return first_hidden(views, indices)

        return simulate("beginner", 7000, seed=1, strategy=policy, workers=workers), sorted(seen)

    assert groups(None) == groups(3)


@pytest.mark.parametrize(
    ("policy", "error", "message"),
    [
        (lambda views, _: np.zeros(len(views), int), ValueError, "no hidden cell for game 70"),
        (lambda views, _: np.zeros(views.shape, bool), ValueError, "no hidden cell for game 70"),
        (lambda views, _: None, ValueError, "game 70.*shape"),
        (lambda _, indices: indices + 10, IndexError, "81 for game 71"),
        (lambda views, _: 1 / 0, ZeroDivisionError, "division"),
    ],
)
def test_a_faulty_policy_gets_an_error_that_names_the_game(policy, error, message):
    with pytest.raises(error, match=message):
        simulate("beginner", 5, seed=1, index=70, strategy=policy)


@pytest.mark.parametrize("start", [None, (2, 2)])
@pytest.mark.parametrize(
    "clone", [Batch.copy, copy.copy, copy.deepcopy, lambda batch: pickle.loads(pickle.dumps(batch))]
)
def test_a_copy_plays_on_alike_and_apart(clone, start):
    def play(batch, seed):
        seen = []
        for moves in np.random.default_rng(seed).integers(16, size=(9, 40)):
            seen += [batch.step(moves), batch.views.copy(), batch.status.copy()]
            batch.reset((batch.status != Status.PLAYING) & (moves > 5))
        return [*seen, batch.indices]

    batch = Batch(Spec(4, 4, 2), 40, index=3, start=start)
    play(batch, 0)
    batch.label = "mine"
    twin = clone(batch)
    np.testing.assert_equal(play(twin, 1), play(batch, 1))
    assert (twin.seed, twin.index, twin.start, twin.label) == (batch.seed, 3, start, "mine")


@pytest.mark.every_backend
@pytest.mark.parametrize("shape", [(1, 1), (9, 9), (3, 5, 33), (0, 4, 4), (1025, 1024)])
def test_one_hot_has_a_channel_for_each_value_and_takes_flags_for_hidden(shape):
    views = np.random.default_rng(0).integers(-3, 9, shape, np.int8)
    values = np.reshape([*range(9), HIDDEN, EXPLODED], (11, 1, 1))
    expected = np.where(views == FLAG, HIDDEN, views)[..., None, :, :] == values
    for form in (views, views.astype(float), np.asfortranarray(views)):
        np.testing.assert_array_equal(one_hot(form), expected.astype(np.uint8), strict=True)


@pytest.mark.parametrize(
    ("views", "error", "message"),
    [
        (np.int8([[[0, 0]], [[0, 9]]]), ValueError, r"view 1: cell \(0, 1\) is 9"),
        ([[-4]], ValueError, r"cell \(0, 0\) is -4"),
        ([[256]], ValueError, "is 256"),
        ([1, 2], ValueError, "shape"),
        ([[True]], TypeError, "whole numbers"),
    ],
)
def test_one_hot_names_what_is_no_view(views, error, message):
    with pytest.raises(error, match=message):
        one_hot(views)

import multiprocessing
import pickle
import tracemalloc
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from functools import partial

import numpy as np
import pytest

from fastmines import (
    HIDDEN,
    Batch,
    ImpossiblePosition,
    Spec,
    analyze,
    count_adjacent,
    deal,
    guesser,
    probabilities,
    simulate,
)
from tests.reference.dealing import stream
from tests.strategies import as_greedy, at_random, broken, first_hidden, noisy, safest
from tests.support import python


@pytest.mark.every_backend
@pytest.mark.parametrize(
    ("spec", "games", "options"),
    [
        ("beginner", 700, {"first_click": "any"}),
        ("expert", 300, {}),
        (Spec(35, 61, 380), 40, {"first_click": "opening"}),
        (Spec(200, 2, 30), 30, {"start": (9, 1)}),
    ],
)
def test_a_guesser_that_copies_greedy_has_its_records(spec, games, options):
    ours, greedy = (
        simulate(spec, games, strategy=one, seed=4, index=9, records=True, **options)
        for one in (as_greedy, "greedy")
    )
    assert ours.records.tolist() == greedy.records.tolist()
    assert ours.to_dict() == greedy.to_dict() | {"strategy": "tests.strategies.as_greedy"}


@pytest.mark.every_backend
@pytest.mark.parametrize("spec", [Spec(16, 30, 99), Spec(33, 31, 190), Spec(3, 91, 45)])
def test_positions_are_true_views_where_a_guess_is_due_and_stay_as_they_were(spec):
    kept = []

    @guesser
    def keeping(positions):
        kept.append(positions)
        return safest(positions)

    result, layouts = simulate(spec, 40, strategy=keeping, seed=1), deal(spec, 40, seed=1)
    assert sum(map(len, kept)) == result.guesses > 0
    for positions in kept:
        assert "noise" not in vars(positions)  # it costs nothing until it is asked for
        numbers = np.where(layouts, HIDDEN, count_adjacent(layouts))[positions.indices]
        assert ((positions.views == HIDDEN) | (positions.views == numbers)).all()
        expected = [analyze(view, spec.mines).probabilities for view in positions.views]
        np.testing.assert_allclose(positions.probabilities, expected, rtol=1e-12)
        assert np.nanmin(positions.probabilities) > 0


def test_a_guesser_may_spoil_its_arrays():
    @guesser
    def spoiling(positions):
        answer = safest(positions)
        positions.views[:] = positions.probabilities[:] = positions.indices[:] = 0
        return answer

    ours, plain = (simulate("beginner", 500, strategy=one, seed=1) for one in (spoiling, safest))
    assert (ours.wins, ours.replay(7).moves) == (plain.wins, plain.replay(7).moves)


def test_calls_stay_full_and_are_the_same_on_any_number_of_workers():
    def calls(workers):
        seen = []

        @guesser
        def noting(positions):
            seen.append(tuple(positions.indices))
            return at_random(positions)

        return simulate("beginner", 9000, strategy=noting, seed=1, workers=workers), sorted(seen)

    result, seen = calls(None)
    assert (result.to_dict(), seen) == (calls(3)[0].to_dict(), calls(2)[1])
    assert sum(len(call) for call in seen if len(call) == 256) > 0.8 * result.guesses


def unmarked(positions):
    return at_random(positions)


def test_a_process_pool_gives_the_local_result_and_the_guessers_own_error():
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        run = partial(simulate, "beginner", 5000, seed=1)
        for strategy in (at_random, guesser(unmarked), partial(at_random)):
            assert run(strategy=strategy, executor=pool).wins == run(strategy=at_random).wins
        with pytest.raises(ValueError, match="my own mistake") as caught:
            run(strategy=broken, executor=pool)
    assert "in broken" in str(caught.value.__cause__)


def test_methods_and_callable_objects_can_be_guessers():
    class Model:
        @guesser
        def __call__(self, positions):
            return safest(positions)

        def choose(self, positions):
            return safest(positions)

    kinds = [safest, Model(), guesser(Model().choose)]
    assert len({simulate("beginner", 300, strategy=one, seed=1).wins for one in kinds}) == 1


@pytest.mark.parametrize(
    ("function", "error", "message"),
    [
        (lambda p: np.zeros(len(p), int), ValueError, r"game 70 is cell \(0, 0\), which is open"),
        (lambda p: np.full(len(p), 480), IndexError, "480 for game 70 is outside"),
        (lambda p: np.full(len(p), -1), IndexError, "-1 for game 70 is outside"),
        (lambda p: np.ones((len(p), 2), int), ValueError, r"game 70 .* the shape \(5, 2\)"),
        (lambda p: np.ones(len(p)), TypeError, "game 70 .* integers"),
        (lambda p: None, ValueError, "game 70 .* not None"),
        (broken, ValueError, "my own mistake\nraised by .*broken, for game 70 to game 74"),
    ],
)
def test_a_faulty_guesser_gets_an_error_that_names_the_game(function, error, message):
    with pytest.raises(error, match=message):
        simulate(Spec(16, 30, 150), 5, strategy=guesser(function), seed=1, index=70)


def test_memory_does_not_grow_with_the_games():
    def peak(games):
        tracemalloc.start()
        simulate("beginner", games, strategy=safest, seed=1)
        _, most = tracemalloc.get_traced_memory()
        tracemalloc.stop()
        return most

    assert peak(60_000) < 1.2 * peak(9000)


def scaled(factor):
    return lambda views, indices: first_hidden(views, factor * indices)


def with_option(views, indices, option):
    return first_hidden(views, indices)


@pytest.mark.parametrize(
    "make",
    [
        scaled,
        lambda value: partial(with_option, option=value),
        lambda value: [lambda v, i: first_hidden(v, i), lambda v, i: first_hidden(v, -i)][value],
    ],
)
@pytest.mark.parametrize("carry", [lambda result: result, lambda r: pickle.loads(pickle.dumps(r))])
def test_only_runs_of_the_same_function_add_up(make, carry):
    def run(value, index):
        return carry(simulate("beginner", 5, strategy=make(value), seed=1, index=index))

    both = run(0, 0) + run(0, 5)
    assert both.games == 10
    with pytest.raises(ValueError, match="different functions"):
        both + run(1, 10)


@pytest.mark.every_backend
def test_probabilities_of_a_stack_are_those_of_analyze():
    batch = Batch(Spec(5, 33, 25), 40, seed=1)
    for moves in np.random.default_rng(0).integers(165, size=(4, 40)):
        batch.step(moves)
    views = np.where(batch.layouts & (np.arange(33) == 3), -2, batch.views)
    expected = [analyze(view, 25).probabilities for view in views]
    np.testing.assert_array_equal(probabilities(views, 25), expected)
    np.testing.assert_array_equal(probabilities(views[3].tolist(), 25), expected[3])
    assert np.isnan(probabilities(batch.views, 25)[batch.views == -3]).all()
    assert probabilities(views[:0], 25).shape == (0, 5, 33)


@pytest.mark.parametrize(
    ("views", "error", "message"),
    [
        ([[[1, -1]], [[2, -1]]], ImpossiblePosition, r"view 1: no layout fits the 2 at \(0, 0\)"),
        ([[[1, -1]], [[-1, 9]]], ValueError, r"view 1: cell \(0, 1\) is 9"),
        (np.array([[[1, -1]], [[-1, 9]]], "i1"), ValueError, r"view 1: cell \(0, 1\) is 9"),
        ([1, -1], ValueError, "shape"),
    ],
)
def test_probabilities_name_the_view_at_fault(views, error, message):
    with pytest.raises(error, match=message):
        probabilities(views, 1)


@pytest.mark.every_backend
def test_noise_comes_from_a_stream_for_the_seed_the_game_and_the_guess():
    made = Counter()

    @guesser
    def checking(positions):
        indices = positions.indices.tolist()
        positions.indices[:] = 0
        for index, noise in zip(indices, positions.noise, strict=True):
            draw = stream(5, index, 2**64 - 1 - made[index])
            assert noise.ravel().tolist() == [(draw() >> 11) / 2**53 for _ in noise.flat]
            made[index] += 1
        return safest(positions)

    result = simulate(Spec(4, 5, 5), 30, strategy=checking, seed=5, index=9)
    assert result.guesses == made.total() > len(made)


def test_with_noise_a_run_is_the_same_however_it_is_split():
    whole, head, tail = (
        simulate("beginner", games, strategy=noisy, seed=1, index=index, records=True)
        for games, index in [(600, 0), (77, 0), (523, 77)]
    )
    assert (head + tail).records.tolist() == whole.records.tolist()


def test_a_functions_identity_is_the_same_in_every_process():
    script = (
        "from fastmines._runs.own_code import Identity;"
        "print(Identity(lambda word, held={'x', 'y', 'z'}: word in {'a', 'b', 'c'}).digest)"
    )
    digests = {python("-c", script, env={"PYTHONHASHSEED": seed}).stdout for seed in "123"}
    assert [len(digest.strip()) for digest in digests] == [64]


@dataclass
class Leaning:
    slope: np.ndarray

    @guesser
    def __call__(self, positions):
        return np.nanargmin((positions.probabilities + self.slope).reshape(len(positions), -1), 1)


def leaning(slope, index=0):
    strategy = Leaning(slope * np.arange(9))
    return simulate("beginner", 5, strategy=strategy, seed=1, index=index)


def test_objects_that_hold_arrays_are_told_apart_by_their_values():
    assert (leaning(0.01) + leaning(0.01, index=5)).games == 10
    with pytest.raises(ValueError, match="different functions, or hold different values"):
        leaning(0.01) + leaning(-0.01, index=5)


def test_a_pickled_result_is_replayed_only_by_the_function_that_played_it():
    stored = pickle.loads(pickle.dumps(result := leaning(0.01)))
    assert stored.replay(3, Leaning(0.01 * np.arange(9))).moves == result.replay(3).moves
    with pytest.raises(ValueError, match="has changed since the run"):
        stored.replay(3, Leaning(-0.01 * np.arange(9)))

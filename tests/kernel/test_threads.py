"""Threads that change one thing at once may get an error or any order of moves, but no crash.

These bite on free-threaded Python, where `.ci/release` runs them. With a GIL they run briefly.
"""

import copy
import random
import sys
import threading
from contextlib import suppress

import numpy as np
import pytest

import fastmines
from fastmines import FLAG, Batch, Game, Spec
from tests.support import IS_FREE_THREADED, ROOT, python, together

ROUNDS = 4000 if IS_FREE_THREADED else 100
SIDE = 70


@pytest.mark.skipif(not IS_FREE_THREADED, reason="needs free-threaded Python")
@pytest.mark.every_backend
def test_no_module_turns_the_gil_on():
    sources = (ROOT / "src" / "fastmines" / "_kernel").glob("*/*.pyx")
    modules = ", ".join(f"fastmines._kernel.{path.parent.name}.{path.stem}" for path in sources)
    done = python(
        "-c", f"from fastmines import *; import sys, {modules}; print(sys._is_gil_enabled())"
    )
    assert (done.stdout, done.stderr) == ("False\n", "")
    assert not sys._is_gil_enabled()


def repeated(work, errors=(), rounds=ROUNDS):
    """Gives a thread's work, which returns how many of its rounds went through."""

    def run():
        rng, done = random.Random(), 0
        for _ in range(rounds):
            with suppress(*errors):
                work(rng)
                done += 1
        return done

    return run


def any_cell(rng):
    return rng.randrange(SIDE), rng.randrange(SIDE)


class Letter(str):
    """Unlike a plain letter, it is freed once no row holds it."""


def fresh_letters(rng):
    return [rng.choice([str, Letter])("E")] * SIDE


def fresh_numbers(rng):
    return [rng.choice([0, float("0"), float("0")])] * (SIDE - 1) + [int("999")]


LIST_CALLS = {
    "update_board": (fresh_letters, fastmines.update_board),
    "to_cells": (fresh_letters, lambda grid, _: fastmines.to_cells(grid)),
    "count_adjacent": (
        lambda _: [float("1")] * SIDE,
        lambda grid, _: fastmines.count_adjacent(grid),
    ),
    "flood": (fresh_numbers, lambda grid, cell: fastmines.flood(grid, grid, cell, 999)),
    "fill_counts": (fresh_numbers, lambda grid, _: fastmines.fill_counts(grid, {999, "*"})),
}


@pytest.mark.parametrize("name", LIST_CALLS)
def test_threads_may_rewrite_and_resize_the_lists_of_a_call(name):
    fresh_row, call = LIST_CALLS[name]
    grid, click = [fresh_row(random) for _ in range(SIDE)], [0, 0]
    is_calm = threading.Event()

    def use(rng):
        """Tries until the call goes through, as it must once the lists are left alone."""
        while not is_calm.is_set():
            with suppress(IndexError, RuntimeError, TypeError, ValueError):
                click[:] = any_cell(rng)
                return call(grid, click)
        return call(grid, any_cell(rng))

    def meddle(rng):
        for row in rng.sample(range(SIDE), 5):
            grid[row].extend([None] * 1000)
            grid[row].clear()
            grid[row][:] = fresh_row(rng)
            grid[row - 1] = fresh_row(rng)
        grid.extend([None] * 1000)
        del grid[SIDE:]
        click.clear()
        click.extend(any_cell(rng))

    def meddle_and_leave():
        try:
            repeated(meddle)()
        finally:
            is_calm.set()

    together(repeated(use), repeated(use), meddle_and_leave)
    assert [len(row) for row in grid] == [SIDE] * SIDE


def test_threads_may_share_an_array_of_objects():
    grid = np.zeros((SIDE, SIDE), object)
    grid[0, 0] = "*"
    fill = repeated(lambda _: fastmines.fill_counts(grid, "*", [float(n) for n in range(9)]))
    together(fill, fill, fill)
    assert grid[:2, :3].tolist() == [["*", 1, 0], [1, 1, 0]]


def test_threads_on_one_game_keep_its_counts_true():
    def move(rng):
        cell = any_cell(rng)
        if game.layout is None or not game.layout[cell]:
            opened.append(
                game.reveal(cell, returns="count") if cell[0] % 2 else len(game.reveal(cell))
            )
        game.toggle_flag(any_cell(rng))
        twin = copy.copy(game)
        assert twin.mines_left == 300 - (twin.view == FLAG).sum()

    for seed in range(20):
        game, opened = Game(Spec(SIDE, SIDE, 300), seed=seed), []
        together(*[repeated(move, rounds=ROUNDS // 20)] * 3)
        assert sum(opened) == np.isin(game.view, [*range(9), fastmines.EXPLODED]).sum()


def test_threads_on_one_batch_leave_views_that_fit_its_layouts():
    batch = Batch("beginner", 16, seed=1)

    def move(rng):
        batch.step(rng.choices(range(81), k=16))
        batch.reset(batch.status != 0)
        batch.copy().probabilities()

    together(*[repeated(move, rounds=ROUNDS // 4)] * 3)
    is_open = batch.views >= 0
    assert (batch.views == fastmines.count_adjacent(batch.layouts))[is_open].all()
    assert batch.indices.max() > 16


def test_threads_on_one_analysis_get_the_same_answers():
    game = Game("intermediate", seed=1, first_click="opening", start=(3, 3))
    analysis, alone = (fastmines.analyze(game.view, 40, strategy="deep") for _ in range(2))
    cell, drawn = alone.safe[0], alone.sample(3, seed=1)

    def ask(rng):
        analysis.view[:], analysis.probabilities[:] = rng.randrange(9), rng.random()
        assert (analysis.count, analysis.proof(cell)) == (alone.count, alone.proof(cell))
        assert (analysis.sample(3, seed=1) == drawn).all()

    together(*[repeated(ask, rounds=ROUNDS // 10)] * 3)


def test_a_thread_is_refused_an_environment_that_another_is_using():
    make = pytest.importorskip("fastmines.env").MinesweeperVectorEnv
    env, alone = (make(64, "expert", start=(0, 0)) for _ in range(2))
    env.reset(seed=1)

    def step(rng):
        env.step(np.array(rng.choices(range(480), k=64)))

    assert sum(together(*[repeated(step, (RuntimeError,))] * 3))
    assert (env.reset(seed=2)[0] == alone.reset(seed=2)[0]).all()

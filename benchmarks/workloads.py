"""The fixed workloads. The regression gate and pytest-benchmark both run these."""

import copy
import os
import tempfile
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

import fastmines
from benchmarks import boards, recorded
from benchmarks.jobs import Job
from fastmines import Spec

SpecLike = Spec | str


def adjacency() -> Job:
    layout = boards.random_cells(2000, 2000, 800_000) == boards.MINE
    out = np.zeros(layout.shape, np.uint8)
    return Job(lambda: fastmines.count_adjacent(layout, out=out), layout.size)


def stack_adjacency(preset: str) -> Job:
    """Four megabytes, as `adjacency` has."""
    stack = fastmines.deal(preset, 4_000_000 // fastmines.deal(preset, seed=1).size, seed=1)
    out = np.zeros(stack.shape, np.uint8)
    return Job(lambda: fastmines.count_adjacent(stack, out=out), stack.size)


def large_game() -> Job:
    return Job(lambda: fastmines.Game(Spec(2000, 2000, 10), seed=1, start=(0, 0)).view)


def small_calls(function: Callable[[Any], object]) -> Job:
    layouts = list(fastmines.deal("expert", 200, seed=1))
    return Job(lambda: [function(layout) for layout in layouts][-1], len(layouts))


SMALL_CALLS: dict[str, Callable[[Any], object]] = {
    "count_adjacent": lambda layout: fastmines.count_adjacent(layout),
    "measure": lambda layout: fastmines.measure(layout),
    "deal": lambda _: fastmines.deal("expert", seed=1),
    "from_layout": lambda layout: fastmines.Game.from_layout(layout).spec.mines,
}


def lists(scene: boards.Scene, copies: int) -> Job:
    return boards.list_clicks(fastmines.update_board, scene, copies)


def buffer(scene: boards.Scene) -> Job:
    return boards.buffer_click(fastmines.reveal, scene)


def dealing(spec: SpecLike, count: int, **options: Any) -> Job:
    return Job(lambda: fastmines.deal(spec, count, seed=1, **options), count)


def surveying(spec: SpecLike, count: int) -> Job:
    return Job(lambda: fastmines.survey(spec, count, seed=1, **bulk()).bbbv.counts, count)


def on_stack(function: Callable[[Any], object], spec: SpecLike, count: int) -> Job:
    stack = fastmines.deal(spec, count, seed=1)
    return Job(lambda: function(stack), count)


def playing(spec: SpecLike, games: int, strategy: Any, **options: Any) -> Job:
    def run() -> object:
        result = fastmines.simulate(spec, games, strategy=strategy, seed=1, **bulk() | options)
        return result.wins, result.guesses or 0

    return Job(run, games)


def bulk() -> dict[str, Any]:
    return {"workers": int(os.environ.get("FASTMINES_BENCH_WORKERS", "1"))}


def guess_positions(count: int) -> list[np.ndarray]:
    """Views of expert games at the moments when `greedy` has to guess."""
    views: list[np.ndarray] = []
    for index in range(count):
        game = fastmines.Game("expert", seed=1, index=index, start=(0, 0))
        while not game.status and len(views) < count:
            analysis = fastmines.analyze(game.view, 99)
            if not analysis.safe:
                views.append(analysis.view)
            for cell in analysis.safe or [analysis.best]:
                game.reveal(cell)
    return views


def analysing(views: list[np.ndarray], mines: int) -> Job:
    return Job(lambda: [fastmines.analyze(view, mines).probabilities for view in views], len(views))


def scattered_position(side: int) -> Job:
    """Too many layouts for a double to count."""
    layout = fastmines.deal(Spec.from_density(side, side, 0.2), seed=1)
    opened = fastmines.deal(Spec.from_density(side, side, 0.1), seed=2) & ~layout
    view = np.where(opened, fastmines.count_adjacent(layout), np.int8(-1))
    return analysing([view], int(layout.sum()))


def game_moves() -> Job:
    layouts = fastmines.deal("expert", 20, seed=1)
    cells = [np.argwhere(~layout).tolist() for layout in layouts]

    def run() -> object:
        games = map(fastmines.Game.from_layout, layouts)
        return [sum(map(len, map(g.reveal, safe))) for g, safe in zip(games, cells, strict=True)]

    return Job(run, sum(map(len, cells)))


def random_moves() -> np.ndarray:
    return np.random.RandomState(1).randint(480, size=(50, 1024))


def batch_steps() -> Job:
    turns = random_moves()

    def run() -> object:
        batch = fastmines.Batch("expert", 1024, seed=1)
        for moves in turns:
            batch.step(moves)
            batch.reset(batch.status != 0)
        return batch.views

    return Job(run, turns.size)


def vector_steps() -> Job:
    from fastmines.env import MinesweeperVectorEnv

    envs, turns = MinesweeperVectorEnv(1024, "expert"), random_moves()
    return Job(
        lambda: [envs.step(moves)[1] for moves in turns], turns.size, lambda: envs.reset(seed=1)
    )


def environment_steps(make: Callable[[], Any], size: int = 0) -> Job:
    """Random actions with resets, in one environment or in a vector of `size`."""
    env = make()
    space = env.single_action_space if size else env.action_space
    actions = list(np.random.RandomState(1).randint(space.n, size=(2000, size) if size else 2000))

    def run() -> object:
        total = 0
        for action in actions:
            _, reward, terminated, truncated, _ = env.step(action)
            if not size and (terminated or truncated):
                env.reset()
                total += 1
        return total, np.asarray(reward)

    return Job(run, len(actions) * max(size, 1), lambda: env.reset(seed=1))


def own_environment(size: int = 0) -> Job:
    from fastmines.env import MinesweeperEnv, MinesweeperVectorEnv

    make = partial(MinesweeperVectorEnv, size) if size else MinesweeperEnv
    return environment_steps(lambda: make("expert"), size)


def weighing(views: list[np.ndarray]) -> Job:
    stack = np.stack(views)
    return Job(lambda: fastmines.probabilities(stack, 99), len(stack))


def safest(positions: Any) -> np.ndarray:
    return np.nanargmin(positions.probabilities.reshape(len(positions), -1), axis=1)


def batch_probabilities() -> Job:
    batch = fastmines.Batch("expert", 1024, seed=1, first_click="opening", start=(3, 3))
    return Job(batch.probabilities, len(batch))


def first_hidden(views: np.ndarray, indices: np.ndarray) -> np.ndarray:
    return (views == -1).reshape(len(views), -1).argmax(axis=1)


def single_games(spec: SpecLike, count: int) -> Job:
    def run() -> object:
        calls = (fastmines.simulate(spec, 1, seed=1, index=at, workers=1) for at in range(count))
        return [result.guesses for result in calls]

    return Job(run, count)


def survivals(count: int) -> Job:
    result = fastmines.simulate("expert", count, seed=1)
    return Job(lambda: [result.replay(index).survival for index in range(count)], count)


def replaying(result: Any, step: int = 1) -> Job:
    games = range(0, result.games, step)
    return Job(lambda: [result.replay(index).view() for index in games], len(games))


def replaying_own(strategy: Any) -> Job:
    return replaying(
        fastmines.simulate("expert", 4096, strategy=strategy, seed=1, records=True), 41
    )


def alternating(specs: list[SpecLike], strategy: Any) -> Job:
    stacks = [fastmines.deal(spec, 1000, seed=1) for spec in specs]
    layouts = [layout for turn in zip(*stacks, strict=True) for layout in turn]
    return Job(lambda: fastmines.solve(layouts, (0, 0), strategy=strategy)["opened"], len(layouts))


def reading(suffix: str) -> Job:
    folder = tempfile.TemporaryDirectory()
    fastmines.write_layouts(f"{folder.name}/a.{suffix}", fastmines.deal("expert", 200, seed=1))
    return Job(lambda: fastmines.read_layouts(f"{folder.name}/a.{suffix}"), 200)


def conversion() -> Job:
    cells = boards.random_cells(200, 200, 4000)
    return Job(lambda: fastmines.to_cells(fastmines.to_board(cells)), cells.size)


def large_scene() -> boards.Scene:
    return boards.largest_opening(1000, 1000, 10_000)


def on_board(function: Callable[[Any], object], dress: Callable[[Any], object]) -> Job:
    cells = boards.random_cells(1000, 1000, 150_000)
    board = dress(fastmines.to_board(cells))
    return Job(lambda: function(board), cells.size)


def game_copies() -> Job:
    game = fastmines.Game(Spec(24, 30, 100), seed=1, start=(0, 0))
    return Job(lambda: [copy.copy(game) for _ in range(200)][-1].view, 200)


WORKLOADS: dict[str, Callable[[], Job]] = {
    "lists-sparse": lambda: lists(boards.largest_opening(50, 50, 50), 20),
    "lists-expert": lambda: lists(boards.largest_opening(16, 30, 99), 100),
    "lists-number": lambda: lists(boards.number_click(), 100),
    "lists-room": lambda: boards.room_clicks(2000, lists=True),
    "reveal-1%": lambda: buffer(boards.largest_opening(2000, 2000, 40_000)),
    "reveal-9%": lambda: buffer(boards.largest_opening(2000, 2000, 360_000)),
    "reveal-room": lambda: boards.room_clicks(2000, lists=False),
    "reveal-open": lambda: buffer(boards.pattern("open", 2000)),
    "reveal-corridor": lambda: buffer(boards.pattern("corridor", 2000)),
    "reveal-column": lambda: buffer(boards.pattern("column", 2000)),
    "letters-array": lambda: boards.letters_click(large_scene(), "U1"),
    "letters-objects": lambda: boards.letters_click(large_scene(), "O"),
    "flood-mask": lambda: boards.counted_flood(large_scene(), "bool", None),
    "flood-view": lambda: boards.counted_flood(large_scene(), "int8", -1),
    "flood-arrays": lambda: boards.grid_games(fastmines.flood, 20, lists=False),
    "flood-lists": lambda: boards.grid_games(fastmines.flood, 20, lists=True),
    "fill-arrays": lambda: boards.grid_counts(fastmines.fill_counts, 100, lists=False),
    "fill-lists": lambda: boards.grid_counts(fastmines.fill_counts, 100, lists=True),
    "adjacency": adjacency,
    "adjacency-stack": lambda: stack_adjacency("beginner"),
    **{f"one-{name}": partial(small_calls, call) for name, call in SMALL_CALLS.items()},
    "conversion": conversion,
    "to-cells-array": lambda: on_board(fastmines.to_cells, np.array),
    "adjacency-lists": lambda: on_board(fastmines.count_adjacent, list),
    "deal": lambda: dealing("expert", 20_000),
    "deal-no-guess": lambda: dealing("expert", 1000, no_guess=True, first_click="opening"),
    "deal-repair": lambda: dealing(Spec(16, 30, 170), 200, no_guess="repair"),
    "survey": lambda: surveying("expert", 100_000),
    "survey-wide": lambda: surveying(Spec(24, 30, 148), 10_000),
    "measure-large": lambda: on_stack(fastmines.measure, Spec(100, 100, 2000), 200),
    "zini": lambda: on_stack(fastmines.zini, "expert", 2000),
    "fewest": lambda: on_stack(partial(fastmines.fewest_clicks, workers=1), "expert", 20),
    "game": game_moves,
    "game-copy": game_copies,
    "game-large": large_game,
    "simple": lambda: playing("expert", 100_000, "simple"),
    "simple-large": lambda: playing(Spec(100, 100, 1000), 1000, "simple", first_click="opening"),
    "greedy": lambda: playing("expert", 10_000, "greedy"),
    "greedy-large": lambda: playing(Spec(100, 100, 2000), 500, "greedy"),
    "greedy-huge": lambda: playing(Spec(1000, 1000, 100_000), 3, "greedy", first_click="opening"),
    "lookahead": lambda: playing("expert", 2000, "lookahead"),
    "deep": lambda: playing("expert", 200, "deep"),
    "efficient": lambda: playing("expert", 300, "efficient"),
    "analyze": lambda: analysing(guess_positions(500), 99),
    "analyze-large": lambda: scattered_position(150),
    "read-text": lambda: reading("txt"),
    "read-json": lambda: reading("json"),
    "review": lambda: recorded.reviews(10),
    "batch": batch_steps,
    "batch-probabilities": batch_probabilities,
    "vector-env": vector_steps,
    "env": own_environment,
    "vector-env-small": lambda: own_environment(8),
    "probabilities": lambda: weighing(guess_positions(500)),
    "guesser": lambda: playing("expert", 4096, fastmines.guesser(safest)),
    "one-game": lambda: single_games(Spec(24, 30, 148), 200),
    "replay": lambda: survivals(200),
    "replay-guesser": lambda: replaying_own(fastmines.guesser(safest)),
    "solve-mixed": lambda: alternating(["beginner", Spec(8, 8, 10)], "greedy"),
    "policy": lambda: playing(Spec(9, 9, 4), 10_000, first_hidden),
}

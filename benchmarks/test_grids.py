"""Each form of grid beside the quickest way to do the same work."""

import numpy as np
import pytest

import fastmines
from benchmarks import boards, workloads
from benchmarks import reveal_baselines as baselines
from benchmarks.jobs import Job
from benchmarks.workloads import WORKLOADS, on_board


@pytest.fixture(params=[1, 9], ids="{}%".format)
def scene(request):
    return boards.largest_opening(1000, 1000, 10_000 * request.param)


def described(scene):
    return f"1000×1000, {(scene[0] == boards.MINE).mean():.0%} mines, a cell"


def beside_reveal(compare, work, job, scene, within):
    others = {
        "reveal": workloads.buffer(scene),
        "OpenCV": boards.buffer_click(baselines.flood_filling, scene),
    }
    compare(f"{work}, {described(scene)}", job, others, within=within, rounds=51)


def test_update_board_on_letters(compare, scene):
    beside_reveal(compare, "update_board, U1", boards.letters_click(scene, "U1"), scene, 4)


def test_update_board_on_objects(compare, scene):
    lists = workloads.lists(scene, 1)
    others = {"on lists": Job(lists.run, scene[0].size, lists.reset)}
    job = boards.letters_click(scene, "O")
    compare(f"update_board, objects, {described(scene)}", job, others, within=2)


@pytest.mark.parametrize(("dtype", "hidden"), [("bool", None), ("int8", None), ("int8", -1)])
def test_flood_that_counts(compare, scene, dtype, hidden):
    job = boards.counted_flood(scene, dtype, hidden)
    assert job.run() == fastmines.reveal(scene[0].copy(), scene[1])
    beside_reveal(compare, f"flood, {dtype} {'view' if hidden else 'mask'}", job, scene, 3)


def test_game_move_that_counts(compare, scene):
    beside_reveal(compare, "Game.reveal", boards.counted_move(scene), scene, 3)


def test_to_cells_on_letters(compare):
    cast = on_board(lambda board: board.view(np.uint32).astype(np.uint8), np.array)
    job = WORKLOADS["to-cells-array"]()
    compare("to_cells, U1, a cell", job, {"a cast": cast}, within=5, rounds=101)


def test_to_cells_on_strings(compare):
    job, join = (
        on_board(function, lambda board: list(map("".join, board)))
        for function in (fastmines.to_cells, "".join)
    )
    compare("to_cells, strings, a cell", job, {"a join": join}, within=5, rounds=101)


def test_count_adjacent_on_lists(compare):
    def through_cells(board):
        return fastmines.count_adjacent(fastmines.to_cells(board) == boards.MINE)

    job, others = WORKLOADS["adjacency-lists"](), {"to_cells first": on_board(through_cells, list)}
    compare("count_adjacent, lists of letters, a cell", job, others, within=1.5, rounds=51)


def test_corridor_along_columns(compare):
    cells, click = boards.pattern("corridor", 3000)
    job, rows = workloads.buffer((cells, click)), workloads.buffer((cells.T.copy(), click))
    compare("reveal, a corridor along columns, a cell", job, {"along rows": rows}, within=4)


def test_mines_left(compare):
    game = fastmines.Game(fastmines.Spec(1000, 1000, 100_000), seed=1, start=(0, 0))
    job = Job(lambda: [game.mines_left for _ in range(1000)], 1000)
    status = Job(lambda: [game.status for _ in range(1000)], 1000)
    compare("Game.mines_left, 1000×1000", job, {"Game.status": status}, within=5)


def test_copying_a_game(compare):
    view = np.zeros((24, 30), np.int8)
    views = Job(lambda: [view.copy() for _ in range(200)], 200)
    job = WORKLOADS["game-copy"]()
    compare("copy.copy(game), 24×30", job, {"copying its view": views}, within=25, rounds=101)

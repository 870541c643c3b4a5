"""Fixed boards to click on, and jobs that click on them."""

from collections.abc import Callable
from typing import Any

import numpy as np

import fastmines
from benchmarks.jobs import Job

Scene = tuple[np.ndarray, tuple[int, int]]
"""Cells, and the cell to click."""

EMPTY, MINE = ord("E"), ord("M")


def random_cells(rows: int, cols: int, mines: int) -> np.ndarray:
    cells = np.full(rows * cols, EMPTY, np.uint8)
    # NumPy promises that this generator's stream never changes.
    cells[np.random.RandomState(1).permutation(rows * cols)[:mines]] = MINE
    return cells.reshape(rows, cols)


def largest_opening(rows: int, cols: int, mines: int) -> Scene:
    cells = random_cells(rows, cols, mines)
    scratch, largest, click = cells.copy(), 0, (0, 0)
    blanks = (fastmines.count_adjacent(cells == MINE) == 0) & (cells == EMPTY)
    # On a large board, a sample of the blank cells is enough to meet the largest opening.
    for row, col in np.argwhere(blanks)[:: max(1, cells.size // 5000)].tolist():
        if (opened := fastmines.reveal(scratch, (row, col))) > largest:
            largest, click = opened, (row, col)
    return cells, click


def number_click(rows: int = 50, cols: int = 50, mines: int = 50) -> Scene:
    cells = random_cells(rows, cols, mines)
    numbers = np.argwhere((fastmines.count_adjacent(cells == MINE) > 0) & (cells == EMPTY))
    row, col = numbers[len(numbers) // 2].tolist()
    return cells, (row, col)


def pattern(name: str, side: int) -> Scene:
    """`side` squared cells, as one opening."""
    cells = np.full((side * side, 1) if name == "column" else (side, side), EMPTY, np.uint8)
    if name == "corridor":
        cells[:-3, 3::8] = cells[3:, 7::8] = MINE
    return cells, (0, 0)


def list_clicks(update: Callable[..., Any], scene: Scene, copies: int) -> Job:
    cells, click = scene
    original = fastmines.to_board(cells)
    boards: list[Any] = []

    def reset() -> None:
        boards[:] = [[row[:] for row in original] for _ in range(copies)]

    def run() -> object:
        for board in boards:
            update(board, click)
        return boards[-1]

    return Job(run, copies, reset)


def buffer_click(reveal: Callable[..., Any], scene: Scene) -> Job:
    original, click = scene
    cells = original.copy()
    return Job(
        lambda: (reveal(cells, click), cells), cells.size, lambda: np.copyto(cells, original)
    )


def array_click(click_on: Callable[..., Any], original: np.ndarray) -> Job:
    """A click on a fresh copy of an array."""
    grid = original.copy()
    return Job(lambda: click_on(grid), grid.size, lambda: np.copyto(grid, original))


def letters_click(scene: Scene, dtype: str) -> Job:
    cells, click = scene
    board = np.array(fastmines.to_board(cells), dtype)
    return array_click(lambda letters: fastmines.update_board(letters, click)[click], board)


def counted_flood(scene: Scene, dtype: str, hidden: int | None) -> Job:
    cells, click = scene
    layout = (cells == MINE).astype(dtype)
    return array_click(
        lambda opened: fastmines.flood(layout, opened, click, hidden=hidden, returns="count"),
        np.full(cells.shape, hidden or 0, dtype),
    )


def counted_move(scene: Scene) -> Job:
    cells, click = scene
    fresh, games = fastmines.Game.from_layout(cells == MINE), []

    def reset() -> None:
        games[:] = [fresh.copy()]

    return Job(lambda: games[0].reveal(click, returns="count"), cells.size, reset)


def room_clicks(side: int, *, lists: bool) -> Job:
    """A click that opens a walled 9x9 room in the middle of the board."""
    cells = random_cells(side, side, side * side // 5)
    middle = side // 2
    room = slice(middle - 4, middle + 5)
    cells[middle - 5 : middle + 6, middle - 5 : middle + 6] = MINE
    cells[room, room] = EMPTY
    # Many copies, as one click is too short to time. They share the rows that stay unchanged.
    if lists:
        shared = fastmines.to_board(cells)
        boards: list[Any] = [shared[:] for _ in range(20)]
        for board in boards:
            board[room] = [row[:] for row in shared[room]]
    else:
        boards = [cells.copy() for _ in range(20)]
    update, closed = (fastmines.update_board, "E" * 9) if lists else (fastmines.reveal, EMPTY)

    def reset() -> None:
        for board in boards:
            for row in board[room]:
                row[room] = closed

    def run() -> object:
        for board in boards:
            update(board, (middle, middle))
        return boards[-1][room]

    return Job(run, len(boards), reset)


def grid_games(flood: Callable[..., Any], games: int, *, lists: bool) -> Job:
    """Whole expert games on grids of integers: each safe cell that is still closed, at random."""
    layouts = fastmines.deal("expert", games, seed=1)
    clicks = []
    for layout in layouts:
        game, safe = fastmines.Game.from_layout(layout), np.argwhere(~layout)
        order = np.random.RandomState(1).permutation(safe).tolist()
        clicks.append([(row, col) for row, col in order if game.reveal((row, col))])
    convert = np.ndarray.tolist if lists else list
    mines, opened = convert(layouts.astype(np.int64)), []

    def reset() -> None:
        opened[:] = convert(np.zeros(layouts.shape, np.int64))

    def run() -> object:
        return [
            [len(flood(layout, mask, cell)) for cell in cells]
            for layout, mask, cells in zip(mines, opened, clicks, strict=True)
        ]

    return Job(run, games, reset)


def grid_counts(fill: Callable[..., Any], count: int, *, lists: bool) -> Job:
    """Expert grids of zeros, with -1 at the mines."""
    stack, grids = np.where(fastmines.deal("expert", count, seed=1), -1, 0), []

    def reset() -> None:
        grids[:] = stack.tolist() if lists else stack.copy()

    return Job(lambda: [fill(grid, -1) for grid in grids][-1], count, reset)

"""What people use today to reveal a cell."""

import cv2
import ms_toollib
import numpy as np
from scipy import ndimage

import fastmines
from benchmarks.boards import EMPTY, MINE, Scene
from benchmarks.jobs import Job

Board = list[list[str]]
OFFSETS = [(-1, -1), (-1, 0), (-1, 1), (0, -1), (0, 1), (1, -1), (1, 0), (1, 1)]
PEER_HIDDEN = 10
LETTERS = np.frombuffer(b"B12345678".ljust(256), np.uint8)

cv2.setNumThreads(1)


def recursion(board: Board, click: tuple[int, int]) -> Board:
    """The textbook answer: eight offsets and a count helper."""
    rows, cols = len(board), len(board[0])

    def count(row: int, col: int) -> int:
        mines = 0
        for down, right in OFFSETS:
            r, c = row + down, col + right
            if 0 <= r < rows and 0 <= c < cols and board[r][c] == "M":
                mines += 1
        return mines

    def visit(row: int, col: int) -> None:
        mines = count(row, col)
        board[row][col] = str(mines) if mines else "B"
        if not mines:
            for down, right in OFFSETS:
                r, c = row + down, col + right
                if 0 <= r < rows and 0 <= c < cols and board[r][c] == "E":
                    visit(r, c)

    if board[click[0]][click[1]] == "M":
        board[click[0]][click[1]] = "X"
    elif board[click[0]][click[1]] == "E":
        visit(*click)
    return board


def iteration(board: Board, click: tuple[int, int]) -> Board:
    """Tuned Python, for a click on 'E': slices do the counting, and a cell is queued once."""
    stack = [click]
    while stack:
        row, col = stack.pop()
        top, left, right = row and row - 1, col and col - 1, col + 2
        lines = board[top : row + 2]
        around: list[str] = []
        for line in lines:
            around += line[left:right]
        if "M" in around:
            board[row][col] = "012345678"[around.count("M")]
            continue
        board[row][col] = "B"
        if "E" in around:
            columns = range(left, min(right, len(lines[0])))
            for r, line in enumerate(lines, top):
                for c in columns:
                    if line[c] == "E":
                        line[c] = "B"
                        stack.append((r, c))
    return board


def _box_sum(cells: np.ndarray) -> np.ndarray:
    padded = np.pad(cells.view(np.uint8), 1)
    columns = padded[:-2] + padded[1:-1] + padded[2:]
    return columns[:, :-2] + columns[:, 1:-1] + columns[:, 2:]


def labelling(cells: np.ndarray, click: tuple[int, int]) -> int:
    """NumPy sums and `scipy.ndimage.label`, for a click on a blank cell."""
    counts, hidden = _box_sum(cells == MINE), cells == EMPTY
    blank = counts == 0
    labels, _ = ndimage.label(blank & hidden, np.ones((3, 3)))
    opened = (_box_sum(labels == labels[click]) > 0) & hidden
    letters = counts + np.uint8(ord("0")) + blank.view(np.uint8) * np.uint8(ord("B") - ord("0"))
    cells += (letters - cells) * opened.view(np.uint8)
    return int(np.count_nonzero(opened))


def flood_filling(cells: np.ndarray, click: tuple[int, int]) -> int:
    """`cv2.floodFill` and the rest of the job, for a click on a blank cell.

    NumPy's sums are quicker than OpenCV's box filter.
    """
    counts, hidden = _box_sum(cells == MINE), cells == EMPTY
    blank = ((counts == 0) & hidden).view(np.uint8)
    cv2.floodFill(blank, None, click[::-1], 2, flags=8)
    opened = cv2.dilate((blank == 2).view(np.uint8), np.ones((3, 3), np.uint8))
    opened &= hidden
    cv2.copyTo(cv2.LUT(counts, LETTERS), opened, cells)
    return cv2.countNonZero(opened)


def adding_around(grid: list[list[int]], mine: int) -> list[list[int]]:
    """What a program does once it has put its mines in a grid of zeros."""
    rows, cols = len(grid), len(grid[0])
    for row, cells in enumerate(grid):
        for col, cell in enumerate(cells):
            if cell == mine:
                for down, right in OFFSETS:
                    r, c = row + down, col + right
                    if 0 <= r < rows and 0 <= c < cols and grid[r][c] != mine:
                        grid[r][c] += 1
    return grid


def peer_numbers(layout: np.ndarray) -> list[list[int]]:
    return np.where(layout, -1, fastmines.count_adjacent(layout)).tolist()


def refresh_board(scene: Scene, calls: int = 10) -> Job:
    """ms_toollib is given the counts ready made, as its call requires."""
    cells, click = scene
    numbers, view = peer_numbers(cells == MINE), np.full(cells.shape, PEER_HIDDEN).tolist()

    def run() -> None:
        for _ in range(calls):
            ms_toollib.refresh_board(numbers, view, [click])

    return Job(run, calls)


def copying() -> Job:
    source, out = np.ones((2000, 2000), np.uint8), np.ones((2000, 2000), np.uint8)
    return Job(lambda: np.copyto(out, source), source.size)


def grid_recursion(layout, opened, cell):
    """What a program with a grid of mines and one of open cells does: it counts as it goes."""
    rows, cols, changed = len(layout), len(layout[0]), []

    def visit(row: int, col: int) -> None:
        opened[row][col] = 1
        changed.append((row, col))
        mines = 0
        for down, right in OFFSETS:
            r, c = row + down, col + right
            if 0 <= r < rows and 0 <= c < cols and layout[r][c]:
                mines += 1
        if not mines:
            for down, right in OFFSETS:
                r, c = row + down, col + right
                if 0 <= r < rows and 0 <= c < cols and not opened[r][c]:
                    visit(r, c)

    if not (layout[cell[0]][cell[1]] or opened[cell[0]][cell[1]]):
        visit(*cell)
    return changed


def array_recursion(layout, opened, cell):
    """The same, with the quicker indexing that arrays allow."""
    (rows, cols), changed = layout.shape, []

    def visit(row: int, col: int) -> None:
        opened[row, col] = 1
        changed.append((row, col))
        mines = 0
        for down, right in OFFSETS:
            r, c = row + down, col + right
            if 0 <= r < rows and 0 <= c < cols and layout[r, c]:
                mines += 1
        if not mines:
            for down, right in OFFSETS:
                r, c = row + down, col + right
                if 0 <= r < rows and 0 <= c < cols and not opened[r, c]:
                    visit(r, c)

    if not (layout[cell] or opened[cell]):
        visit(*cell)
    return changed

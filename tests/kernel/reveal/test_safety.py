"""Nothing that a caller does can make the kernel touch memory that it should not."""

import ctypes
import mmap
import random
import sys
import threading

import numpy as np
import pytest

import fastmines
from fastmines import Game, Spec, Status, count_adjacent, deal, reveal, update_board
from tests.support import together

EMPTY = ord("E")


def fenced(values, at_end):
    """A copy of an array that borders on a page which faults when it is touched."""
    size = -(-values.nbytes // mmap.PAGESIZE) * mmap.PAGESIZE
    pages = np.frombuffer(mmap.mmap(-1, size + 2 * mmap.PAGESIZE), np.uint8)
    for offset in (0, mmap.PAGESIZE + size):
        address = ctypes.c_void_p(pages.ctypes.data + offset)
        assert ctypes.CDLL(None).mprotect(address, ctypes.c_size_t(mmap.PAGESIZE), 0) == 0
    first = mmap.PAGESIZE + (size - values.nbytes) * at_end
    copy = pages[first : first + values.nbytes].view(values.dtype).reshape(values.shape)
    copy[...] = values
    return copy


@pytest.mark.every_backend
@pytest.mark.skipif(sys.platform == "win32", reason="needs mprotect")
@pytest.mark.parametrize("at_end", [False, True])
def test_exactly_sized_buffers_are_not_overrun(at_end):
    shapes = [(rows, cols) for rows in (1, 2, 9) for cols in [*range(1, 68), 124, 125]]
    for shape in [*shapes, (200, 1), (200, 3), (80, 80)]:
        cells = fenced(np.full(shape, EMPTY, np.uint8), at_end)
        assert reveal(cells, (shape[0] - 1, shape[1] - 1)) == cells.size
        plain = deal(Spec(*shape, cells.size // 5), seed=0)
        layout = fenced(plain, at_end)
        assert (count_adjacent(layout, out=cells) == count_adjacent(plain)).all()
        assert fastmines.flood(layout, fenced(plain, at_end), (0, 0))[0] == (0, 0)
        letters = fenced(np.full(shape, "E"), at_end)
        assert (fastmines.to_cells(update_board(letters, (0, 0))) == ord("B")).all()
        for dtype in ("i1", "i2", "i4", "i8"):
            mines, view = (fenced(np.full(shape, value, dtype), at_end) for value in (0, -1))
            assert fastmines.flood(mines, view, (0, 0), hidden=-1, returns="count") == view.size
        counts = fastmines.fill_counts(fenced(plain * np.uint8(9), at_end), 9)
        assert (counts == np.where(plain, 9, cells)).all()
        stack, out = fenced(np.stack([plain] * 2), at_end), fenced(np.stack([cells] * 2), at_end)
        assert (count_adjacent(stack, out=out) == cells).all()
        assert fastmines.measure(layout) == fastmines.measure(plain)
        assert fastmines.zini(layout) == fastmines.zini(plain)


def test_rows_and_cells_that_wreck_the_board_during_a_call_cannot_crash_it():
    rng, board, outcomes = random.Random(0), [], set()

    def meddle():
        if board and rng.random() < 0.02:
            row = rng.choice(board)
            rng.choice(
                [board.clear, board.pop, board.reverse, row.clear, lambda: row.extend("E" * 99)]
            )()

    class Row(list):
        def __getitem__(self, col):
            meddle()
            return super().__getitem__(col)

        def __setitem__(self, col, letter):
            meddle()
            super().__setitem__(col, letter)

        def __len__(self):
            meddle()
            return super().__len__()

    class Letter(str):
        def __del__(self):
            meddle()

    class Index:
        def __index__(self):
            meddle()
            return 1

    for _ in range(3000):
        row_type, cell_type = rng.choice([list, Row]), rng.choice([str, Letter])
        board[:] = [row_type(cell_type("E") for _ in range(4)) for _ in range(4)]
        try:
            outcomes.add(update_board(board, [Index(), Index()]) is board)
        except (IndexError, ValueError):
            outcomes.add("refused")
    board.clear()
    assert outcomes == {True, "refused"}


def test_threads_flood_neighbouring_boards_of_one_stack_apart():
    stack = np.full((3, 1501, 1501), EMPTY, np.uint8)
    stack[:, -1, -1] = ord("M")
    clicks = [lambda cells=cells: reveal(cells, (0, 0)) for cells in stack]
    assert together(*clicks) == [stack[0].size - 1] * 3
    assert (stack == stack[0]).all()


def test_threads_on_one_buffer_cannot_crash_it():
    cells = np.full((1500, 1500), EMPTY, np.uint8)
    clicks = [lambda at=at: reveal(cells, (at, at)) for at in (0, 700, 1499)]
    assert max(together(*clicks)) <= cells.size
    assert set(np.unique(cells)) <= set(b"BE")


def test_threads_on_one_game_open_each_cell_once():
    game = Game(Spec(60, 60, 500), seed=1, start=(0, 0))
    safe, opened = np.argwhere(~game.layout).tolist(), int((game.view >= 0).sum())

    def play():
        return sum(len(game.reveal(cell)) for cell in random.sample(safe, len(safe)))

    assert opened + sum(together(play, play, play)) == len(safe)
    assert game.status is Status.WON


def test_arrays_that_another_thread_rewrites_cannot_crash_a_call():
    rng, done = np.random.default_rng(0), threading.Event()
    layout, cells = np.zeros((150, 150), bool), np.full((150, 150), EMPTY, np.uint8)

    def scribble():
        while not done.is_set():
            layout[:] = rng.random(layout.shape) < rng.random()
            cells[:] = rng.choice(list(b"EEEEEEEEEEEEEEEEEEEEMXB"), cells.shape)

    def work():
        try:
            for _ in range(100):
                assert 0 <= fastmines.zini(layout) <= 2 * layout.size
                assert 0 <= fastmines.measure(layout).bbbv <= layout.size
                assert 0 <= reveal(cells, (75, 75)) <= cells.size
        finally:
            done.set()

    together(scribble, work)


@pytest.mark.slow
@pytest.mark.parametrize("shape", [(46_400, 46_400), (2**31 + 99, 1)])
def test_more_cells_than_a_32_bit_index_holds(shape):
    cells = np.full(shape, EMPTY, np.uint8)
    cells[-1, -1] = ord("M")
    assert reveal(cells, (0, 0)) == cells.size - 1
    assert bytes(cells[-3:, -1]) == b"B1M"
    count_adjacent(cells == ord("M"), out=cells)
    assert cells[-3:, -1].tolist() == [0, 1, 0]
    assert np.count_nonzero(cells) == min(shape[1], 3)

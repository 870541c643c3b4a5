"""The kernel survives a failed allocation, and gives back all that it takes."""

import ctypes
import gc
import os
import sys
from functools import partial

import numpy as np
import pytest

import fastmines
from tests.strategies import safest
from tests.support import IS_FREE_THREADED, board_of, needs_linux, python

pytestmark = needs_linux

PRELUDE = """
import resource, numpy as np
from fastmines import *

def capped(spare_bytes, work):
    used = int(open("/proc/self/statm").read().split()[0]) * resource.getpagesize()
    before = resource.getrlimit(resource.RLIMIT_AS)
    resource.setrlimit(resource.RLIMIT_AS, (used + int(spare_bytes), before[1]))
    try:
        work()
        outcome = "done"
    except MemoryError as error:
        outcome = "refused" if str(error).startswith("not enough memory for ") else repr(error)
    resource.setrlimit(resource.RLIMIT_AS, before)
    return outcome
"""


def run_capped(script):
    if IS_FREE_THREADED:
        pytest.skip("its allocator reserves address space at the start, so a cap does not hold it")
    done = python("-c", PRELUDE + script)
    if "ERROR: Failed to mmap" in done.stderr or "AddressSanitizer failed to alloc" in done.stderr:
        pytest.skip("AddressSanitizer's own bookkeeping hit the cap")
    assert done.returncode == 0, done.stderr
    return done.stdout.split()


@pytest.mark.parametrize(
    ("board", "click", "unchanged"),
    [
        ("np.full((4000, 4000), 69, np.uint8)", "reveal(b, (0, 0))", "(b == 69).all()"),
        (
            "[['E'] * 3000 for _ in range(3000)]",
            "update_board(b, (0, 0))",
            "set().union(*b) == {'E'}",
        ),
        (
            "Game.from_layout(np.zeros((4000, 4000), bool))",
            "b.reveal((0, 0))",
            "(b.view == -1).all()",
        ),
        (
            "Game.from_layout(np.zeros((900, 900), bool))",
            "b.reveal((0, 0))",
            "b.view.max() == -1 and not b.status",
        ),
        ("np.full((3000, 3000), 'E')", "update_board(b, (0, 0))", "(b == 'E').all()"),
        ("np.zeros((900, 900))", "flood(b, b, (0, 0))", "not b.any()"),
        ("np.zeros((1500, 1500))", "fill_counts(b, -1, labels=range(1, 10))", "not b.any()"),
        ("np.arange(250_000).reshape(500, 500).astype(object)", "fill_counts(b, 9)", "b[1:].all()"),
        ("np.zeros((900, 900), bool)", "flood(b, b, (0, 0), returns='array')", "not b.any()"),
        ("[['E'] * 3000] * 3000", "to_cells(b)", "len(b) == 3000"),
        ("np.full((3, 3_000_000), 69, np.uint8)", "to_board(b)", "(b == 69).all()"),
        ("np.zeros((3000, 3000), bool)", "zini(b)", "not b.any()"),
    ],
    ids=[
        "buffer",
        "lists",
        "game",
        "changed cells",
        "an array of letters",
        "flood",
        "fill_counts",
        "fill_counts while it writes",
        "an array of cells",
        "to_cells",
        "to_board",
        "zini",
    ],
)
def test_running_out_of_memory_changes_nothing(board, click, unchanged):
    script = f"b = {board}\nprint(capped(2e6, lambda: {click}), {unchanged})"
    assert run_capped(script) == ["refused", "True"]


def test_a_batch_leaves_out_just_the_moves_that_memory_is_too_short_for():
    script = """
b = Batch(Spec(4000, 4000, 1), 2, seed=1, first_click="any")
layout = deal(b.spec, seed=1, index=1, first_click="any")
mine = int(layout.argmax())
print(capped(2e6, lambda: b.step([0, mine + 1])), *(b.views >= 0).sum(axis=(1, 2)), *b.status)
print(*b.step([0, mine]), *b.status)
"""
    assert run_capped(script) == ["refused", "0", "1", "0", "0", "15999999", "0", "1", "2"]


def test_the_solver_survives_running_out_of_memory():
    script = """
layout = deal(Spec(61, 61, 1100), seed=0)
view = np.full(layout.shape, -1, np.int8)
view[1::2, 1::2] = np.where(layout, -1, count_adjacent(layout))[1::2, 1::2]
print(*(capped(spare, lambda: analyze(view, 1100)) for spare in (3e6, 1e7, 3e7)))
print(analyze([[1, -1]], 1).mines == [(0, 1)])
"""
    assert run_capped(script) == ["refused"] * 3 + ["True"]


@pytest.mark.skipif(
    "ASAN_OPTIONS" in os.environ, reason="AddressSanitizer holds on to freed memory"
)
@pytest.mark.parametrize("cols", [1, 2, 30, 31, 63, 5000, 12_000_000, 24_000_000])
def test_a_flood_needs_under_one_and_a_half_bytes_a_cell(cols):
    script = f"""
cells = np.full((24_000_000 // {cols}, {cols}), 69, np.uint8)
print(capped(1.5 * cells.size, lambda: reveal(cells, (0, 0))), (cells == 66).all())
"""
    assert run_capped(script) == ["done", "True"]


class MallocInfo(ctypes.Structure):
    _fields_ = (("values", ctypes.c_size_t * 10),)


def allocated():
    """Bytes from malloc, and blocks from Python's own allocator."""
    gc.collect()
    process = ctypes.CDLL(None)
    if sanitizer := getattr(process, "__sanitizer_get_current_allocated_bytes", None):
        sanitizer.restype = ctypes.c_size_t
        return np.array([sanitizer(), 0])
    if not hasattr(process, "mallinfo2"):
        pytest.skip("needs glibc 2.33")
    process.mallinfo2.restype = MallocInfo
    values = process.mallinfo2().values
    return np.array([values[4] + values[7], sys.getallocatedblocks()])


def test_a_million_calls_leak_no_memory_and_no_references():
    board, click = board_of("EEE", "EEM"), [0, 0]
    cells, wide = fastmines.to_cells(board), np.full((1, 300), ord("E"), np.uint8)
    game = fastmines.Game("beginner", seed=1, start=(0, 0))
    layout, frozen = game.layout, np.broadcast_to(1, 2)

    def flood_lists():
        board[0][:2] = board[1][:2] = "EE"
        fastmines.update_board(board, click)

    def refused(function, *arguments):
        try:
            function(*arguments)
        except ValueError:
            return
        pytest.fail(f"{function} took bad input")

    def play_batch():
        batch = fastmines.Batch("beginner", 4, seed=1)
        batch.step([0, 1, 2, 3])
        batch.copy().reset()
        batch.probabilities()

    calls = [
        (600_000, flood_lists),
        (300_000, lambda: (cells.fill(ord("E")), fastmines.reveal(cells, click))),
        (30_000, lambda: (wide.fill(ord("E")), fastmines.reveal(wide, click))),
        (30_000, lambda: refused(fastmines.update_board, [["E", "e"]], click)),
        (30_000, lambda: refused(fastmines.reveal, cells[:, ::2], click)),
        (30_000, lambda: fastmines.flood(layout, [[0] * 9 for _ in range(9)], click)),
        (3000, lambda: fastmines.flood(wide.data, np.zeros(wide.shape, "f2"), click, mine=1)),
        (30_000, lambda: refused(fastmines.flood, cells, cells, click)),
        (30_000, lambda: fastmines.fill_counts([["E", click, "B"]], "B", labels="E12345678")),
        (3000, lambda: refused(fastmines.fill_counts, [["E", click], frozen], -1)),
        (3000, lambda: fastmines.update_board(np.array([["E", "E"]]), click)),
        (3000, lambda: fastmines.update_board(np.full((3, 70), "E", object), click)),
        (3000, lambda: fastmines.fill_counts([[click] * 70], {"B", "E"}, "012345678")),
        (3000, lambda: refused(fastmines.fill_counts, [["E", click]], "B")),
        (3000, lambda: fastmines.flood(layout, np.zeros((9, 9)), click, returns="array")),
        (3000, lambda: (fastmines.to_cells(board), fastmines.count_adjacent(board))),
        (3000, lambda: fastmines.analyze(game.view, 10)),
        (3000, lambda: fastmines.analyze([[-1] * 3] * 2, 2, strategy="lookahead")),
        (3000, lambda: refused(fastmines.analyze, game.view, 0)),
        (3000, lambda: game.copy().reveal((8, 8))),
        (3000, lambda: fastmines.deal("beginner", no_guess=True)),
        (3000, lambda: (fastmines.zini(layout), fastmines.measure(layout))),
        (300, lambda: fastmines.shortest_game(layout)),
        (1000, play_batch),
        (1000, lambda: fastmines.deal("beginner", no_guess="repair")),
        (300, lambda: fastmines.analyze([[-1] * 3] * 2, 2, strategy="deep").candidates),
        (300, lambda: fastmines.solve(layout, click)),
        *(
            (300, partial(fastmines.simulate, "beginner", 3, strategy=one, seed=1, workers=1))
            for one in ["simple", "greedy", "lookahead", "deep", "efficient", safest]
        ),
    ]

    def run(divisor):
        for times, call in calls:
            for _ in range(times // divisor):
                call()
        held = [board, *board, click, cells, wide, layout, "B", "E", "1"]
        return allocated(), np.array([sys.getrefcount(item) for item in held])

    (memory, references), (memory_after, references_after) = run(100), run(1)
    assert (memory_after - memory < [90_000, 1000]).all()
    assert (abs(references_after - references) < 100).all()

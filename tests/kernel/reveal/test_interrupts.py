"""Ctrl-C during a long call on a caller's grid is answered soon, with the grid as it was."""

import _thread
import signal
import threading
import time
from contextlib import contextmanager

import numpy as np
import pytest

from fastmines import fill_counts, flood
from tests.kernel.reveal.forms import FORMS
from tests.support import needs_posix

pytestmark = needs_posix

TICK_SECONDS = 0.0001
CALLS = {
    "flood": lambda grid: flood(grid, grid, (0, 0), mine=99, hidden=10),
    "fill_counts": lambda grid: fill_counts(grid, 99),
}


@contextmanager
def ticking(handler):
    """The handler runs each time that the call looks at signals."""

    def tick(*_):
        handler()
        signal.setitimer(signal.ITIMER_REAL, TICK_SECONDS)

    before = signal.signal(signal.SIGALRM, tick)
    signal.setitimer(signal.ITIMER_REAL, TICK_SECONDS)
    try:
        yield
    finally:
        signal.signal(signal.SIGALRM, signal.SIG_IGN)
        signal.setitimer(signal.ITIMER_REAL, 0)
        signal.signal(signal.SIGALRM, before)


@pytest.mark.parametrize("call", CALLS)
@pytest.mark.parametrize(
    ("form", "rows"), [("lists", 3000), ("i1", 40_000), ("f8", 10_000), ("O", 3000), ("rows", 200)]
)
def test_a_half_written_grid_is_restored(call, form, rows):
    grid = FORMS[form](np.full((rows, 500), 10, np.int8))

    def interrupt_midway():
        if grid[0][0] != grid[-1][-1]:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt), ticking(interrupt_midway):
        CALLS[call](grid)
    assert (np.array(grid) == 10).all()


def test_ctrl_c_may_come_from_a_thread():
    grid = np.full((2500, 2500), 10, "i1")

    def interrupt_once_writing():
        while grid[0, 0] == 10 and not over.is_set():
            time.sleep(0)
        if not over.is_set():
            _thread.interrupt_main()

    over, thread = threading.Event(), threading.Thread(target=interrupt_once_writing)
    # A shell's background jobs start with SIGINT ignored.
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    thread.start()
    try:
        with pytest.raises(KeyboardInterrupt):
            CALLS["flood"](grid)
    finally:
        over.set()
        thread.join()
        signal.signal(signal.SIGINT, before)
    assert (grid == 10).all()


def wait_at_the_worst_moment(call, form, not_before=0.0):
    """Interrupt a huge edit near its end, or once it has run for `not_before` seconds if later.

    A benchmark judges the seconds that this returns.
    """
    grid, looks = FORMS[form](np.full((3000, 3000), 10)), [time.process_time()]

    def interrupt_near_the_end():
        looks.append(time.process_time())
        if grid[2600][0] != 10 and looks[-1] - looks[0] >= not_before:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt), ticking(interrupt_near_the_end):
        CALLS[call](grid)
    seconds = np.diff(looks).max() + time.process_time() - looks[-1]
    return seconds, grid


@pytest.mark.slow
@pytest.mark.parametrize("call", CALLS)
@pytest.mark.parametrize("form", ["lists", "i8", "O"])
def test_a_huge_edit_is_undone_whole_at_the_worst_moment(call, form):
    _, grid = wait_at_the_worst_moment(call, form)
    assert (np.array(grid) == 10).all()

"""Fixes what would make a count differ from one run to the next."""

import itertools
import random
import sys
import time
from functools import wraps

# The user's own settings of these come first.
ENVIRONMENT = {
    # Idle pool threads spin for as long as the scheduler lets them.
    "OMP_NUM_THREADS": "1",
    "OPENBLAS_NUM_THREADS": "1",
    "MKL_NUM_THREADS": "1",
    "OMP_WAIT_POLICY": "passive",
    # malloc would move its threshold with the process's past. Callgrind counts each byte of a
    # `rep` instruction, which would make a memset or memcpy look dozens of times dearer.
    "GLIBC_TUNABLES": "glibc.malloc.mmap_threshold=131072"
    f":glibc.cpu.x86_rep_stosb_threshold={2**40}:glibc.cpu.x86_rep_movsb_threshold={2**40}",
}
TICKS_A_SECOND = 1024  # a power of two, so that differences of readings are exact
SWITCH_SECONDS = 0.5


def steady_process() -> None:
    # Code that sizes its work by the stopwatch then does the same work each time. The other
    # clocks stay true, because timeouts and event loops wait on them.
    ticks = itertools.count()
    vars(time).update(
        perf_counter=wraps(time.perf_counter)(lambda: next(ticks) / TICKS_A_SECOND),
        perf_counter_ns=wraps(time.perf_counter_ns)(lambda: next(ticks) * 10**9 // TICKS_A_SECOND),
    )
    sys.setswitchinterval(SWITCH_SECONDS)
    reseed("")


def reseed(name: str) -> None:
    """Give a test or module the same random numbers, whatever ran before it."""
    random.seed(name)
    # NumPy's unseeded generators draw their entropy through this name.
    vars(random)["_urandom"] = random.Random(f"entropy {name}").randbytes
    if legacy := sys.modules.get("numpy.random"):
        legacy.seed(0)

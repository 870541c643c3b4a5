"""Runs a range of layout numbers in chunks on an executor, and yields the parts in order."""

import os
import time
from collections import deque
from collections.abc import Callable, Generator
from concurrent.futures import Executor, Future, ThreadPoolExecutor, wait
from typing import TypeVar

from fastmines._core.checks import whole_number
from fastmines._kernel.base.stopping import StopFlag
from fastmines._runs.dask import Cluster, check_version
from fastmines._version import __version__
from fastmines.errors import WrongType

Part = TypeVar("Part")
Task = Callable[[range, StopFlag | None], Part]

# A chunk is long enough to dwarf the cost of handing it out, and short enough for live progress.
THREAD_SECONDS = 0.05
REMOTE_SECONDS = 0.5
# Less work than this is done before threads could have started and ended.
SHORT_SECONDS = 0.002
MOST_PER_CHUNK = 2**19
MOST_GROWTH = 16
CHUNKS_PER_WORKER = 3
# An adaptive cluster asks for a thread for every 5 seconds of work that it has been given.
CHUNKS_TO_GROW = 24
MOST_WORKERS = 2**16


def available_cpus() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def checked_workers(workers: int | None) -> int | None:
    return None if workers is None else whole_number(workers, "workers", 1, MOST_WORKERS)


def run_while_short(task: Task[Part], numbers: range, unit: int) -> Generator[Part, None, range]:
    """Work in this thread for as long as the end seems near. Returns the numbers that are left."""
    size = unit
    while numbers:
        chunk, numbers = numbers[:size], numbers[size:]
        part, rate = _timed(task, chunk, None, __version__)
        yield part
        if len(numbers) > rate * SHORT_SECONDS:
            break
        size = max(min(MOST_GROWTH * size, MOST_PER_CHUNK) // unit, 1) * unit
    return numbers


def run_chunks(
    task: Task[Part], numbers: range, workers: int | None, executor: Executor | None, unit: int = 1
) -> Generator[Part, None, None]:
    """All chunks but the last are multiples of `unit`. Closing the generator stops the work."""
    if executor is None:
        with ThreadPoolExecutor(workers or available_cpus(), "fastmines") as pool:
            yield from run_chunks(task, numbers, workers, pool, unit)
        return
    if not isinstance(executor, Executor):
        raise WrongType(
            f"executor must be a concurrent.futures.Executor, such as a Dask client's "
            f"get_executor(pure=False), not {type(executor).__name__}"
        )
    if "InterpreterPoolExecutor" in (kind.__name__ for kind in type(executor).__mro__):
        raise WrongType(
            "executor cannot be an InterpreterPoolExecutor, as NumPy and the kernel load in only "
            "one interpreter of a process: use threads, which run in parallel here"
        )
    cluster = Cluster.behind(executor)
    threads = workers or getattr(executor, "_max_workers", None) or available_cpus()
    depth = CHUNKS_TO_GROW if cluster and cluster.grows_on_demand else CHUNKS_PER_WORKER
    seconds = THREAD_SECONDS if isinstance(executor, ThreadPoolExecutor) else REMOTE_SECONDS
    pending: deque[Future[tuple[Part, float]]] = deque()
    flag, size = StopFlag(), 1
    try:
        while numbers or pending:
            if cluster and not workers:  # its workers come and go
                threads = max(cluster.threads, 1)
            in_flight = depth * threads
            while numbers and len(pending) < in_flight:
                # Chunks shrink towards the end, so that all workers finish together.
                length = min(size, max(len(numbers) // in_flight, size // 8))
                length = max(length // unit, 1) * unit
                pending.append(executor.submit(_timed, task, numbers[:length], flag, __version__))
                numbers = numbers[length:]
            part, rate = cluster.result_of(pending[0]) if cluster else _result_of(pending[0])
            pending.popleft()
            size = max(1, min(int(rate * seconds), MOST_GROWTH * size, MOST_PER_CHUNK))
            yield part
    finally:  # never shut the executor down: it may be the caller's
        flag.request()
        for future in pending:
            future.cancel()


def _result_of(future: Future[Part]) -> Part:
    """On Windows, Ctrl-C is seen only between waits."""
    while not future.done():
        wait([future], timeout=0.2)
    return future.result()


def _timed(
    task: Task[Part], chunk: range, flag: StopFlag | None, version: str
) -> tuple[Part, float]:
    """Returns the part, and the layouts done in a second."""
    check_version(__version__, version, "a worker")
    started = time.perf_counter()
    return task(chunk, flag), len(chunk) / max(time.perf_counter() - started, 1e-9)

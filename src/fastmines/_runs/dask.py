"""What a Dask client's executor needs beyond the `Executor` interface."""

import time
from collections.abc import Iterator
from concurrent.futures import CancelledError, Executor, Future, wait
from contextlib import contextmanager
from typing import Any, TypeVar

from fastmines._base.extras import needs_extra
from fastmines._version import __version__

Value = TypeVar("Value")

# How long to wait for a scheduler to answer or a worker to join; and for a lost one to come back.
START_SECONDS = 5.0
RESTART_SECONDS = 30.0


def check_version(theirs: str | None, ours: str, worker: str) -> None:
    if theirs != ours:
        found = f"fastmines version {theirs}" if theirs else "no fastmines"
        raise RuntimeError(
            f"{worker} has {found}, but this run needs version {ours} on every worker"
        )


class Cluster:
    def __init__(self, client: Any) -> None:
        self.client, self.address = client, client.scheduler and client.scheduler.address

    @classmethod
    def behind(cls, executor: Executor) -> "Cluster | None":
        is_dask = type(executor).__module__.startswith("distributed.")
        return cls(executor._client) if is_dask and hasattr(executor, "_client") else None

    def checked_threads(self) -> int:
        def installed_version() -> str | None:  # nested, so that Dask sends its code, not its name
            try:
                from fastmines._version import __version__ as version
            except ImportError:
                return None
            return version

        threads = self._threads(START_SECONDS)
        for worker, version in self.client.run(installed_version).items():
            check_version(version, __version__, f"the Dask worker at {worker}")
        return threads

    def _threads(self, patience: float) -> int:
        """With no workers, Dask itself would wait for ever."""
        deadline = time.monotonic() + patience
        while self.client.status == "running":
            if threads := sum(self.client.nthreads().values()):
                return int(threads)
            if time.monotonic() > deadline:
                raise RuntimeError(
                    f"the Dask scheduler at {self.address} has no workers: "
                    f"start one with `dask worker {self.address}`"
                )
            time.sleep(0.1)
        raise self._lost()

    def _lost(self) -> ConnectionError:
        return ConnectionError(f"the connection to the Dask scheduler at {self.address} is gone")

    def result_of(self, future: Future[Value]) -> Value:
        while not (future.done() or wait([future], timeout=2).done):
            self._threads(RESTART_SECONDS)
        try:
            return future.result()
        except CancelledError as error:
            raise self._lost() from error


@contextmanager
def connect(address: str) -> Iterator[Executor]:
    with needs_extra("dask"):
        import distributed
        from distributed.comm.addressing import parse_address
        from distributed.comm.registry import get_backend

    connector: Any = distributed.Client
    try:
        # A client that fails on an unknown scheme is left half made, and hangs as it is freed.
        get_backend(parse_address(address)[0])
        client = connector(address, timeout=START_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise ConnectionError(f"cannot reach a Dask scheduler at {address}: {error}") from error
    with client:
        yield client.get_executor(pure=False)

"""What a Dask client's executor needs beyond the `Executor` interface."""

import logging
import time
from collections.abc import Iterator
from concurrent.futures import CancelledError, Executor, Future, wait
from contextlib import contextmanager
from typing import Any, TypeVar

from fastmines._core.extras import needs_extra
from fastmines._version import __version__
from fastmines.errors import ClusterError

Value = TypeVar("Value")

# How long a scheduler may take to answer, or a worker that is starting to join.
START_SECONDS = 5.0
# How long a batch queue may take to give a worker.
QUEUE_SECONDS = 3600.0
LOOK_SECONDS = 1.0


def check_version(theirs: str | None, ours: str, worker: str) -> None:
    if theirs != ours:
        found = f"fastmines version {theirs}" if theirs else "no fastmines"
        raise ClusterError(
            f"{worker} has {found}, but this run needs version {ours} on every worker"
        )


class Cluster:
    """It never waits for a worker before work is submitted: an adaptive one waits for the work."""

    def __init__(self, client: Any) -> None:
        self.client, self.address = client, client.scheduler and client.scheduler.address
        self._count_threads()
        self._check_versions()
        # Of a cluster that is known only by its address, all we can see is that it is empty.
        self.grows_on_demand = self._is_adaptive() or not self.threads

    @classmethod
    def behind(cls, executor: Executor) -> "Cluster | None":
        is_dask = type(executor).__module__.startswith("distributed.")
        return cls(executor._client) if is_dask and hasattr(executor, "_client") else None

    def _is_adaptive(self) -> bool:
        """A cluster keeps an `Adaptive` that was stopped, but that one has no timer left."""
        adaptive = getattr(self.client.cluster, "_adaptive", None)
        return getattr(adaptive, "periodic_callback", None) is not None

    def _expects_workers(self) -> bool:
        """False only for a cluster of the caller's own that has been asked for none."""
        return self._is_adaptive() or bool(getattr(self.client.cluster, "worker_spec", True))

    def _check_versions(self) -> None:
        """Workers that join later are checked by each task."""

        def installed_version() -> str | None:  # nested, so that Dask sends its code, not its name
            try:
                from fastmines._version import __version__ as version
            except ImportError:
                return None
            return version

        for worker, version in self.client.run(installed_version, on_error="ignore").items():
            check_version(version, __version__, f"the Dask worker at {worker}")

    def _count_threads(self) -> None:
        if self.client.status != "running":
            raise self._lost()
        self.threads: int = sum(self.client.nthreads().values())
        self._counted_at = time.monotonic()

    def _lost(self) -> ConnectionError:
        return ConnectionError(f"the connection to the Dask scheduler at {self.address} is gone")

    def result_of(self, future: Future[Value]) -> Value:
        """With no workers, Dask itself would wait for ever, and in silence."""
        if time.monotonic() > self._counted_at + LOOK_SECONDS:
            self._count_threads()
        seen_at, has_warned = time.monotonic(), False
        while not (future.done() or wait([future], timeout=LOOK_SECONDS).done):
            self._count_threads()
            if self.threads:
                seen_at = self._counted_at
            elif (waited := self._counted_at - seen_at) > START_SECONDS:
                empty = f"the Dask scheduler at {self.address} has no workers"
                advice = f"start one with `dask worker {self.address}`"
                if waited > QUEUE_SECONDS or not self._expects_workers():
                    raise ClusterError(f"{empty}: {advice}")
                if not has_warned:
                    logging.getLogger("fastmines").warning(
                        f"Waiting up to {QUEUE_SECONDS / 60:.0f} minutes, as {empty} yet. "
                        f"If none is on its way, {advice}."
                    )
                    has_warned = True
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

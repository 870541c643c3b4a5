import json
import multiprocessing
import os
import signal
import socket
from concurrent.futures import ProcessPoolExecutor

import pytest
from distributed import Client, LocalCluster

from fastmines import simulate, survey
from fastmines._runs import chunks, dask
from tests.support import assert_one_line_error, command
from tests.test_batch import first_hidden

pytestmark = pytest.mark.other_programs


def local_cluster(workers):
    return LocalCluster(
        n_workers=workers,
        threads_per_worker=1,
        host="127.0.0.1",
        dashboard_address=None,
        scheduler_kwargs={"dashboard_address": "127.0.0.1:0"},
    )


@pytest.fixture(scope="module")
def client():
    with local_cluster(2) as cluster, Client(cluster, set_as_default=False) as client:
        yield client


def test_a_process_pool_gives_the_local_result():
    with ProcessPoolExecutor(2, multiprocessing.get_context("spawn")) as pool:
        assert survey("expert", 9000, seed=1, executor=pool) == survey("expert", 9000, seed=1)


@pytest.mark.parametrize("strategy", ["greedy", lambda *seen: first_hidden(*seen)])
def test_dask_gives_the_local_result(client, strategy):
    options = {"seed": 1, "strategy": strategy, "records": True}
    remote = simulate("beginner", 9000, executor=client.get_executor(pure=False), **options)
    local = simulate("beginner", 9000, **options)
    assert remote == local
    assert (remote.records == local.records).all()


def test_the_commands_take_a_scheduler(client):
    words = ["survey", "beginner", "--boards", 500, "--seed", 1, "--json"]
    done = command(*words, "--scheduler", client.scheduler.address)
    assert json.loads(done.stdout) == survey("beginner", 500, seed=1).to_dict()


@pytest.mark.parametrize("module", [dask, chunks], ids=["at the start", "in each task"])
def test_workers_with_another_version_are_refused(client, monkeypatch, module):
    monkeypatch.setattr(module, "__version__", "0.0.0")
    with pytest.raises(RuntimeError, match=r"worker.*has fastmines version.*needs version 0\.0\.0"):
        simulate("beginner", 10, executor=client.get_executor(pure=False))


def test_a_worker_killed_midway_changes_nothing(client):
    victims = list(client.run(os.getpid).values())[:1]

    def kill_once(so_far):
        if so_far.games > 100 and victims:
            os.kill(victims.pop(), signal.SIGKILL)

    executor = client.get_executor(pure=False)
    remote = simulate("expert", 150_000, seed=1, executor=executor, progress=kill_once)
    assert not victims
    assert remote == simulate("expert", 150_000, seed=1)


def test_a_scheduler_without_workers_is_an_error(monkeypatch):
    monkeypatch.setattr(dask, "START_SECONDS", 0.3)
    with (
        local_cluster(0) as cluster,
        Client(cluster, set_as_default=False) as client,
        pytest.raises(RuntimeError, match="no workers"),
    ):
        simulate("beginner", 10, executor=client.get_executor(pure=False))


@pytest.mark.parametrize("scheme", ["tcp", "http"])
def test_an_unreachable_scheduler_is_an_error(scheme):
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        address = f"{scheme}://127.0.0.1:{unused.getsockname()[1]}"
        done = command("simulate", "beginner", "--scheduler", address)
    assert_one_line_error(done, f"cannot reach a Dask scheduler at {address}")

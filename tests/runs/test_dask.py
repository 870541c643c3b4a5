import concurrent.futures
import json
import logging
import multiprocessing
import os
import signal
import socket
import sys
import threading
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from unittest import mock

import pytest
from distributed import Client

from fastmines import compare, guesser, simulate, survey
from fastmines._runs import chunks, dask
from tests.runs.clusters import local_cluster
from tests.strategies import at_random, first_hidden, safest
from tests.support import assert_one_line_error, command, python

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def client():
    with local_cluster(2) as cluster, Client(cluster, set_as_default=False) as client:
        yield client


def test_a_process_pool_gives_the_local_result():
    with ProcessPoolExecutor(2, multiprocessing.get_context("spawn")) as pool:
        assert survey("expert", 9000, seed=1, executor=pool) == survey("expert", 9000, seed=1)


@pytest.mark.parametrize(
    "strategy", ["greedy", "efficient", lambda *seen: first_hidden(*seen), safest]
)
def test_dask_gives_the_local_result(client, strategy):
    options = {"seed": 1, "strategy": strategy, "records": True}
    remote = simulate("beginner", 9000, executor=client.get_executor(pure=False), **options)
    local = simulate("beginner", 9000, **options)
    assert remote == local
    assert (remote.records == local.records).all()


def test_dask_gives_the_local_comparison(client):
    unnamed = guesser(lambda positions: safest(positions))
    strategies = {"built in": "simple", "imported": at_random, "sent": unnamed}
    executor, options = client.get_executor(pure=False), {"seed": 1, "records": True}
    remote = compare("beginner", 9000, strategies, executor=executor, **options)
    local = compare("beginner", 9000, strategies, **options)
    assert remote == local
    for name in strategies:
        assert (remote.results[name].records == local.results[name].records).all()


def test_the_commands_take_a_scheduler(client):
    words = ["survey", "beginner", "--boards", 500, "--seed", 1, "--json"]
    done = command(*words, "--scheduler", client.scheduler.address)
    assert json.loads(done.stdout) == survey("beginner", 500, seed=1).to_dict()


@pytest.mark.parametrize("edited", ["main", "helper"])
def test_workers_that_kept_an_older_version_of_a_users_module_are_refused(edited, client, tmp_path):
    main, helper = (f"{name}_{edited}" for name in ("main", "helper"))
    sources = {
        main: f"import {helper}\ndef policy(views, indices): return {helper}.choose(views, 0)\n",
        helper: "from tests.strategies import first_hidden as choose\n",
    }
    for name, source in sources.items():
        (tmp_path / f"{name}.py").write_text(source)
    client.run(lambda folder: sys.path.append(folder), str(tmp_path))

    def run():
        words = ["--strategy", f"{main}:policy", "--scheduler", client.scheduler.address]
        with mock.patch.object(sys, "path", list(sys.path)):
            done = command("simulate", "beginner", "--games", 20_000, *words, cwd=tmp_path)
        del sys.modules[main], sys.modules[helper]
        return done

    assert run().returncode == run().returncode == 0
    name = f"{edited}_{edited}"
    (tmp_path / f"{name}.py").write_text(sources[name] + "EDITED = True\n")
    assert_one_line_error(run(), f"another version of the module {name}", "restart")


@pytest.mark.parametrize("module", [dask, chunks], ids=["at the start", "in each task"])
def test_workers_with_another_version_are_refused(client, monkeypatch, module):
    monkeypatch.setattr(module, "__version__", "0.0.0")
    with pytest.raises(RuntimeError, match=r"worker.*has fastmines version.*needs version 0\.0\.0"):
        simulate("beginner", 10, executor=client.get_executor(pure=False))


def test_a_worker_killed_midway_changes_nothing(client):
    victims = list(client.run(os.getpid).values())[:1]

    def kill_once(so_far):
        if so_far.games > 100 and victims:
            os.kill(victims.pop(), getattr(signal, "SIGKILL", signal.SIGTERM))

    executor = client.get_executor(pure=False)
    remote = simulate("expert", 150_000, seed=1, executor=executor, progress=kill_once)
    assert not victims
    assert remote == simulate("expert", 150_000, seed=1)


@pytest.fixture
def empty_cluster(monkeypatch):
    monkeypatch.setattr(dask, "START_SECONDS", 0.1)
    monkeypatch.setattr(dask, "LOOK_SECONDS", 0.05)
    with local_cluster(0, processes=False, protocol="tcp") as cluster:
        yield cluster


def test_a_cluster_that_was_asked_for_no_workers_is_an_error(empty_cluster):
    with (
        Client(empty_cluster, set_as_default=False) as client,
        pytest.raises(RuntimeError, match="no workers"),
    ):
        simulate("beginner", 10, executor=client.get_executor(pure=False))


def test_an_adaptive_cluster_starts_from_nothing_and_grows(empty_cluster):
    empty_cluster.adapt(minimum=0, maximum=2, interval="50ms")

    def stop_once_grown(so_far):
        if len(empty_cluster.scheduler.workers) == 2:
            raise InterruptedError

    with Client(empty_cluster, set_as_default=False) as client:
        executor = client.get_executor(pure=False)
        remote = simulate("beginner", 500, seed=1, executor=executor)
        assert remote == simulate("beginner", 500, seed=1)
        with pytest.raises(InterruptedError):
            simulate("expert", 2_000_000, executor=executor, progress=stop_once_grown)


def test_a_worker_from_a_slow_queue_is_waited_for_aloud(empty_cluster, caplog, monkeypatch):
    def give_a_worker(record):
        threading.Thread(target=empty_cluster.scale, args=[1]).start()
        return True

    monkeypatch.setattr(logging.getLogger("fastmines"), "filters", [give_a_worker])
    words = ["survey", "beginner", "--boards", 50, "--seed", 1, "--json"]
    done = command(*words, "--scheduler", empty_cluster.scheduler_address)
    assert json.loads(done.stdout) == survey("beginner", 50, seed=1).to_dict()
    assert "has no workers yet" in caplog.text


def test_the_wait_for_a_worker_has_an_end(empty_cluster, monkeypatch):
    monkeypatch.setattr(dask, "QUEUE_SECONDS", 0)
    done = command("survey", "beginner", "--scheduler", empty_cluster.scheduler_address)
    assert_one_line_error(done, "no workers", "dask worker")


def test_a_pool_of_interpreters_is_refused():
    stand_in = type("InterpreterPoolExecutor", (ThreadPoolExecutor,), {})  # before Python 3.14
    kind = getattr(concurrent.futures, "InterpreterPoolExecutor", stand_in)
    with kind(1) as pool, pytest.raises(TypeError, match="use threads"):
        simulate("beginner", 10, executor=pool)


@pytest.mark.parametrize("scheme", ["tcp", "http"])
def test_an_unreachable_scheduler_is_an_error(scheme):
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        address = f"{scheme}://127.0.0.1:{unused.getsockname()[1]}"
        done = command("simulate", "beginner", "--scheduler", address)
    assert_one_line_error(done, f"cannot reach a Dask scheduler at {address}")


SCRIPT = """
import multiprocessing, sys
from concurrent.futures import ProcessPoolExecutor
import numpy as np
import fastmines

@fastmines.guesser
def safest(positions):
    return np.nanargmin(positions.probabilities.reshape(len(positions), -1), axis=1)

def part(index):
    return fastmines.simulate("beginner", 5, strategy=safest, seed=1, index=index)

if __name__ == "__main__":
    with ProcessPoolExecutor(1, multiprocessing.get_context(sys.argv[1])) as pool:
        assert (pool.submit(part, 0).result() + part(5)).replay(2).index == 2
        for way in ({}, {"executor": pool}):
            print(fastmines.simulate("beginner", 50, strategy=safest, seed=1, **way).to_dict())
            print(fastmines.compare("beginner", 50, ["greedy", safest], seed=1, **way).to_dict())
"""


@pytest.mark.parametrize("method", multiprocessing.get_all_start_methods())
def test_a_scripts_own_guesser_runs_on_every_kind_of_process_pool(method, tmp_path):
    (tmp_path / "script.py").write_text(SCRIPT)
    done = python(tmp_path / "script.py", method)
    lines = done.stdout.splitlines()
    assert (len(lines), lines[:2]) == (4, lines[2:]), done.stderr


def test_what_we_read_from_inside_dask_is_still_there(empty_cluster):
    with Client(empty_cluster, set_as_default=False) as client:
        cluster = dask.Cluster.behind(client.get_executor(pure=False))
        assert cluster.client is client
        assert not cluster._expects_workers()
        adaptive = empty_cluster.adapt(minimum=0, maximum=0)
        assert cluster._is_adaptive()
        adaptive.stop()
        assert not cluster._is_adaptive()


@pytest.mark.parametrize("kind", [ThreadPoolExecutor, ProcessPoolExecutor])
def test_a_standard_pool_still_tells_its_size(kind):
    with kind(3) as pool:
        assert pool._max_workers == 3

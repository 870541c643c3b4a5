import gymnasium
import pytest
from distributed import Client

import fastmines
from benchmarks import boards, reveal_baselines, workloads
from benchmarks.workloads import WORKLOADS
from tests.runs.clusters import local_cluster


# Random moves lose at once, so most of a step is dealing a new layout and flooding its opening.
@pytest.mark.parametrize(
    ("work", "workload", "target"),
    [("Batch", "batch", 250), ("vector environment", "vector-env", 25)],
)
def test_steps(compare, work, workload, target):
    scene = boards.number_click(16, 30, 99)
    peer = {"refresh_board, one cell": reveal_baselines.refresh_board(scene, 200)}
    compare(f"{work}, a step of one game", WORKLOADS[workload](), peer, at_least=target)


@pytest.mark.parametrize(
    ("work", "workload", "target"),
    [("one environment", "env", 1), ("a vector environment of 8", "vector-env-small", 0.25)],
    ids=["one", "eight"],
)
def test_small_environments(compare, work, workload, target):
    pole = workloads.environment_steps(lambda: gymnasium.make("CartPole-v1").unwrapped)
    compare(f"{work}, a game's step", WORKLOADS[workload](), {"CartPole-v1": pole}, within=target)


def test_guesser(compare):
    greedy = {"greedy": workloads.playing("expert", 8192, "greedy")}
    job = workloads.playing("expert", 8192, fastmines.guesser(workloads.safest))
    compare("a guesser of one nanargmin", job, greedy, at_least=0.4, rounds=11)


def test_probabilities(compare):
    loop = {"a loop over analyze": WORKLOADS["analyze"]()}
    compare("probabilities, a view of a stack", WORKLOADS["probabilities"](), loop, at_least=2.5)


def test_dask(compare):
    threads = workloads.playing("expert", 1_000_000, "greedy", workers=2)
    with local_cluster(2) as cluster, Client(cluster) as client:
        executor = client.get_executor(pure=False)
        dask = workloads.playing("expert", 1_000_000, "greedy", workers=None, executor=executor)
        compare("greedy, two Dask workers", dask, {"two threads": threads}, within=1.15, rounds=3)

"""What people call in loops: one game, a replay, a mixed list."""

import contextlib
import io

import pytest

import fastmines
from benchmarks import workloads
from benchmarks.jobs import Job
from benchmarks.workloads import WORKLOADS
from fastmines import Spec
from fastmines._cli import main

STRATEGIES = {
    "greedy": "greedy",
    "guesser": fastmines.guesser(workloads.safest),
    "policy": workloads.first_hidden,
}


def solving(stacks, strategy="greedy", start=(0, 0)):
    def run():
        return [fastmines.solve(stack, start, strategy=strategy) for stack in stacks]

    return Job(run, sum(map(len, stacks)))


def test_one_game(compare):
    bulk = {"a game in bulk": workloads.playing(Spec(24, 30, 148), 10_000, "greedy")}
    compare("simulate, one game of 24×30", WORKLOADS["one-game"](), bulk, within=8, rounds=11)


def test_survival(compare):
    bulk = {"playing the game": WORKLOADS["greedy"]()}
    compare("replay and survival, expert", WORKLOADS["replay"](), bulk, within=30, rounds=11)


def test_replay_of_a_large_game(compare):
    spec, options = Spec.from_density(500, 500, 0.15), {"seed": 1, "first_click": "opening"}
    result = fastmines.simulate(spec, 4, **options)
    solve = solving(fastmines.deal(spec, 4, **options)[:, None], start=result.start)
    compare("replay, 500×500", workloads.replaying(result), {"solve": solve}, within=30, rounds=11)


@pytest.mark.parametrize("name", ["guesser", "policy"])
def test_replay_of_a_function(compare, name):
    bulk = {"playing the game": workloads.playing("expert", 4096, STRATEGIES[name])}
    job = workloads.replaying_own(STRATEGIES[name])
    compare(f"replay, a {name} with records", job, bulk, within=100, rounds=11)


@pytest.mark.parametrize("name", STRATEGIES)
@pytest.mark.parametrize("kind", ["sizes", "totals"])
def test_layouts_that_alternate(compare, kind, name):
    specs = ["beginner", Spec(8, 8, 10) if kind == "sizes" else Spec(9, 9, 11)]
    stacks = solving([fastmines.deal(spec, 1000, seed=1) for spec in specs], STRATEGIES[name])
    job = workloads.alternating(specs, STRATEGIES[name])
    compare(f"solve, {kind} alternate, {name}", job, {"on stacks": stacks}, within=4)


@pytest.mark.parametrize("suffix", ["npy", "txt"])
def test_the_solve_command(compare, suffix, tmp_path):
    path, stack = tmp_path / f"layouts.{suffix}", fastmines.deal("expert", 2000, seed=1)
    fastmines.write_layouts(path, stack)

    def run():
        with contextlib.redirect_stdout(io.StringIO()):
            assert main(["solve", str(path), "--start", "0", "0"]) == 0

    baseline = {"solve": solving([stack])}
    compare(f"fastmines solve, .{suffix}", Job(run, 2000), baseline, within=3, rounds=11)

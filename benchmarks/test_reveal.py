import time

import numpy as np
import pytest

import fastmines
from benchmarks import boards, workloads
from benchmarks import reveal_baselines as baselines
from benchmarks.workloads import WORKLOADS
from fastmines._core.presets import PRESETS
from tests.kernel.reveal.forms import FORMS
from tests.kernel.reveal.test_interrupts import CALLS, wait_at_the_worst_moment


def output_of(job):
    job.reset()
    return job.run()


@pytest.mark.parametrize(
    ("workload", "work", "scene", "target"),
    [
        ("lists-sparse", "50×50, 2% mines", lambda: boards.largest_opening(50, 50, 50), 300),
        ("lists-expert", "16×30, 99 mines", lambda: boards.largest_opening(16, 30, 99), 30),
        ("lists-number", "50×50, a number", boards.number_click, 5),
    ],
    ids=["sparse", "expert", "number"],
)
def test_update_board(compare, workload, work, scene, target):
    job = WORKLOADS[workload]()
    recursion = boards.list_clicks(baselines.recursion, scene(), job.units)
    iteration = boards.list_clicks(baselines.iteration, scene(), job.units)
    assert output_of(job) == output_of(recursion) == output_of(iteration)
    others = {"tuned Python": iteration, "refresh_board": baselines.refresh_board(scene())}
    compare(f"update_board, {work}", job, {"recursion": recursion, **others}, at_least=target)


@pytest.mark.parametrize(("percent", "target"), [(1, 18), (9, 12)])
def test_reveal(compare, percent, target):
    job = WORKLOADS[f"reveal-{percent}%"]()
    scene = boards.largest_opening(2000, 2000, 40_000 * percent)
    labelling = boards.buffer_click(baselines.labelling, scene)
    filling = boards.buffer_click(baselines.flood_filling, scene)
    for baseline in (labelling, filling):
        np.testing.assert_equal(output_of(job), output_of(baseline))
    work = f"reveal, 2000×2000, {percent}% mines, a cell"
    compare(work, job, {"NumPy and SciPy": labelling, "OpenCV": filling}, at_least=target)


def test_count_adjacent(compare):
    work = "count_adjacent, 2000×2000, a cell"
    compare(work, WORKLOADS["adjacency"](), {"a copy": baselines.copying()}, within=2.5, rounds=101)


@pytest.mark.parametrize("preset", PRESETS)
def test_count_adjacent_on_a_stack(compare, preset):
    work, job = f"count_adjacent, a stack of {preset}, a cell", workloads.stack_adjacency(preset)
    compare(work, job, {"a copy": baselines.copying()}, within=6, rounds=101)


# Most clicks open one cell, so the cost of a Python call and of its list bounds these ratios.
@pytest.mark.parametrize(("kind", "target"), [("arrays", 15), ("lists", 5.5)])
def test_flood(compare, kind, target):
    job, lists = WORKLOADS[f"flood-{kind}"](), kind == "lists"
    others = {"recursion": boards.grid_games(baselines.grid_recursion, job.units, lists=lists)}
    if not lists:
        others["with [row, col]"] = boards.grid_games(baselines.array_recursion, 20, lists=False)
    assert all(output_of(other) == output_of(job) for other in others.values())
    compare(f"flood, an expert game on {kind}", job, others, at_least=target)


def test_fill_counts(compare):
    job = WORKLOADS["fill-lists"]()
    loop = boards.grid_counts(baselines.adding_around, job.units, lists=True)
    assert output_of(job) == output_of(loop)
    compare("fill_counts, expert lists", job, {"adding one around each mine": loop}, at_least=20)


def test_large_floods_against_memory(compare):
    job = WORKLOADS["reveal-open"]()
    compare("reveal, 2000×2000, no mines, a cell", job, {"a copy": baselines.copying()}, within=20)


@pytest.mark.parametrize(("name", "workload"), [("update_board", "lists"), ("reveal", "reveal")])
def test_small_opening(compare, name, workload):
    small = {"on 50×50": boards.room_clicks(50, lists=workload == "lists")}
    work = f"{name}, 81 cells of 2000×2000"
    compare(work, WORKLOADS[f"{workload}-room"](), small, within=3, rounds=201)


@pytest.mark.parametrize("pattern", ["open", "corridor", "column"])
def test_reveal_scales(compare, pattern):
    large = boards.buffer_click(fastmines.reveal, boards.pattern(pattern, 10_000))
    small = {"4 million cells": WORKLOADS[f"reveal-{pattern}"]()}
    compare(f"reveal, 100 million cells, {pattern}, a cell", large, small, within=3, rounds=5)


@pytest.mark.parametrize("call", ["flood", "fill_counts"])
@pytest.mark.parametrize("form", ["lists", "i8"])
def test_ctrl_c(report, call, form):
    # `flood` lists its cells after it has written them, so its worst moment is late in the list.
    durations = []
    for _ in range(2):  # the first call may be far slower, as it meets new memory
        grid, started = FORMS[form](np.full((3000, 3000), 10)), time.process_time()
        answer = CALLS[call](grid)
        durations.append(time.process_time() - started)
        del answer
    not_before = 0.8 * min(durations) if call == "flood" else 0
    seconds, _ = wait_at_the_worst_moment(call, form, not_before)
    verdict = ", target 0.5 s" + " MISSED" * bool(seconds > 0.5)
    report(f"Ctrl-C in {call} on 3000×3000, {form}", f"{seconds:.2f} s{verdict}")

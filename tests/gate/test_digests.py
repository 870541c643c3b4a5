import re
import threading
from collections import deque
from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from pathlib import Path

import numpy as np
import pytest

import fastmines
from benchmarks.workloads import WORKLOADS
from fastmines._gate.probe.digests import NoDigest, digest
from tests.support import python


@dataclass
class Point:
    x: object


def values():
    cycle, large = [1], np.zeros(10_000)
    cycle.append(cycle)
    return [
        *[None, 0, 1, True, 1.0, 1e-300, 2e-300, 1.7e308, np.inf, np.nan, 1j, 10**5000, "1", b"1"],
        *[[], [[]], [1, 2], [2, 1], [[1], 2], ["a", "b"], ["ab"], [1.5], cycle, "\udc80"],
        *[{1: 2}, {2: 1}, {1, 2}, deque([1]), deque([2]), range(3), Point(1), Point(2), len, int],
        *[date(2000, 1, 1), Decimal("1.5"), Path("a"), Path("b"), re.compile("a")],
        *[large, large.reshape(100, 100), np.where(np.arange(10_000) == 5000, 1e-20, large)],
        *[np.array([1, None]), np.array([1j]), np.zeros(2, "i1,f8"), np.longdouble(3)],
        *[fastmines.simulate("beginner", games, seed=1) for games in (10, 20)],
    ]


def test_values_that_differ_have_digests_that_differ_and_repeat():
    digests = list(map(digest, values()))
    assert len(set(digests)) == len(digests)
    assert digests == list(map(digest, values()))


@pytest.mark.parametrize(
    ("one", "other"),
    [
        (0.1 + 0.2, 0.3),
        (Point({"x": 1 - 1e-16}), Point({"x": 1.0})),
        (np.array([0.1 + 0.2, -0.0, -np.nan]), np.array([0.3, 0.0, np.nan])),
        (np.eye(3, 2), np.asfortranarray(np.eye(3, 2))),
        (np.int64(3), 3),
        ({"a": 1, "b": 2}, {"b": 2, "a": 1}),
        ({0, 8}, {8, 0}),
        ([["ab"]] * 2, [["ab"], ["".join("ab")]]),
    ],
)
def test_rounding_order_and_sharing_do_not_show(one, other):
    assert digest(one) == digest(other)


def test_a_sides_own_folder_does_not_show():
    tops = [str(Path("/base")), str(Path("/work"))]
    assert len({digest([f"{top}/a", Path(top, "a")], top) for top in tops}) == 1


@pytest.mark.parametrize("value", [iter([1]), [(x for x in "a")], Point(threading.Lock())])
def test_some_values_have_no_digest(value):
    with pytest.raises(NoDigest):
        digest(value)


@pytest.mark.slow
def test_our_workloads_digests_are_the_same_for_any_back_end_and_worker_count():
    script = """
from benchmarks.workloads import WORKLOADS
from fastmines._gate.probe.digests import digest
for make in WORKLOADS.values():
    job = make()
    job.reset()
    print(digest(job.run()))
"""
    found = []
    for workers, backend in enumerate(fastmines.available_backends(), 1):
        env = {"FASTMINES_BACKEND": backend, "FASTMINES_BENCH_WORKERS": str(workers)}
        found.append(python("-c", script, env=env).stdout.split())
    assert len(found[0]) == len(WORKLOADS)
    assert all(digests == found[0] for digests in found)

import os
import re
from dataclasses import replace

import pytest

from fastmines._gate import profiles, reports
from fastmines._gate.comparison import Comparison
from fastmines._gate.probe.digests import save
from fastmines._gate.probe.records import Batch, Measurement, Outcome
from fastmines._gate.verdicts import (
    FIRST_CALL_GREW,
    SEVERAL_CALLS,
    Evidence,
    Result,
    Verdict,
    judge,
    needs_second_run,
    status_of,
)

PUT_OFF = {"It returns a coroutine.": ""}
SKIPPED, ABSENT = Outcome(skip="no GPU"), Outcome(exists=False)


def side(costs, first=1, error=None, **more):
    """Each later batch is one call, unless it is given as (calls, cost)."""
    batches = [cost if type(cost) is tuple else (1, cost) for cost in [first, *costs]]
    call = Measurement([Batch(*batch, os.devnull) for batch in batches], **more)
    return Outcome([call] if costs else [], error)


def several(*costs):
    return Outcome([side([cost]).calls[0] for cost in costs])


def pair(base, work, values="aa"):
    return side(base, value=values[0]), side(work, value=values[1])


@pytest.fixture
def evidence(tmp_path):
    def saved_call(call):
        return replace(call, value=call.value and save(call.value, "/tree", str(tmp_path))[0])

    def saved(outcome):
        return replace(outcome, calls=list(map(saved_call, outcome.calls)))

    return lambda *runs: Evidence("test", 0.03, [tuple(map(saved, run)) for run in runs])


@pytest.mark.parametrize(
    ("runs", "verdict"),
    [
        ([pair([1000], [1030])] * 2, "ok"),
        ([pair([1000], [1031])] * 2, "SLOWER"),
        ([pair([1000], [1031]), pair([1000], [1029])], "ok"),
        ([pair([1000, 1000, 9000], [1000, 9000, 1000])], "ok"),
        ([pair([1000, 1000, 1000], [1000, 1000, 1200])] * 2, "SLOWER"),
        # Only the calls that all runs counted are compared.
        ([pair([100, (2, 200)], [100, (4, 400)])], "ok"),
        ([pair([100, 100], [200, 200]), pair([100], [200, 1])], "SLOWER"),
        # Totals that agree by chance are still noise.
        ([pair([900, 1100], [1200, 1000]), pair([1100, 900], [1000, 1200])], "unstable"),
        # Calls or runs that differ alike on both sides hide nothing.
        ([pair([100, 900, 500], [105, 945, 525])] * 2, "SLOWER"),
        ([pair([1000], [1050]), pair([2000], [2100])], "SLOWER"),
        ([pair([100, 900, 900], [100])], "ok"),
        ([pair([1000], [1200]), pair([1100], [1150])], "unstable"),
        ([pair([1000], [2000]), pair([1100], [1500])], "SLOWER"),
        ([pair([1000], [500]), pair([1100], [700])], "ok"),
        ([pair([1000], [1100]), pair([], [])], "SLOWER"),
        ([pair([1000], [10], "ab")] * 2, "OUTPUT CHANGED"),
        ([pair([1000], [10], ["a", None])] * 2, "OUTPUT CHANGED"),
        ([pair([1000], [10], "aa"), pair([1000], [10], "ab")], "OUTPUT CHANGED"),
        ([pair([1000], [1000], "ab"), pair([1000], [1000], "cd")], "ok"),
        ([pair([1000], [2000], "ab"), pair([1000], [2000], "cd")], "SLOWER"),
        ([(side([9], value="a", unreadable="a lock"), side([9], value="b"))], "ok"),
        ([(side([9], value="a"), side([9], value="b", unreadable="a lock"))], "OUTPUT CHANGED"),
        ([pair([1000], [])], "VANISHED"),
        ([pair([], [1000])], "new"),
        ([(side([1], error="no"), side([9]))], "new"),
        ([(side([1], error="no"), side([1], error="no"))], "FAILED"),
        ([(side([]), side([]))], "not counted"),
        ([(side([1]), SKIPPED)], "VANISHED"),
        ([(SKIPPED, side([1]))], "new"),
        *(([sides], "skipped") for sides in [(SKIPPED,) * 2, (SKIPPED, ABSENT), (ABSENT, SKIPPED)]),
        ([(Outcome(error="no"), ABSENT)], "not counted"),
        # A small call is not lost beside a large one.
        ([(several(10**6, 100), several(10**6, 104))] * 2, "SLOWER"),
        ([(several(100, 10**6), several(104, 10**5))] * 2, "SLOWER"),
        ([(several(100, 200), several(100, 200))], "ok"),
        ([(several(100), several(100, 200))], "ok"),
        ([(several(100, 200), several(100))], "VANISHED"),
        ([(side([9], uncounted=PUT_OFF), side([9], uncounted=PUT_OFF))], "not counted"),
        ([(side([9], uncounted=PUT_OFF), side([90], uncounted=PUT_OFF))] * 2, "SLOWER"),
        ([(side([9], uncounted=PUT_OFF), side([900]))] * 2, "not counted"),
        ([(side([900], value="a"), side([9], uncounted=PUT_OFF))] * 2, "OUTPUT CHANGED"),
    ],
)
def test_verdicts(evidence, runs, verdict):
    assert judge(evidence(*runs)).verdict == verdict


@pytest.mark.parametrize(
    ("first", "later", "verdict", "has_note"),
    [
        (3000, 100, "ok", True),
        (3000, 5, "ok", True),
        (1030, 100, "ok", False),
        (3000, 300, "SLOWER", False),
    ],
)
def test_a_first_call_that_grew_alone_gets_a_note(evidence, first, later, verdict, has_note):
    result = judge(evidence(*[(side([100], 1000), side([later], first))] * 2))
    assert (result.verdict, FIRST_CALL_GREW in result.notes) == (verdict, has_note)
    assert ("first call grew" in reports.conclusion(Comparison("0", 0.03, [result]))) == has_note


def test_the_row_of_several_calls_shows_the_worst(evidence):
    calls = evidence(*[(several(100, 200, 300), several(110, 600, 300))] * 2)
    result = judge(calls)
    assert (result.base, result.work) == (200, 600)
    listed = "call 1 SLOWER +10.00%, call 2 SLOWER +200.00%, call 3 ok +0.00%"
    assert result.notes[SEVERAL_CALLS] == listed
    assert needs_second_run(evidence((several(100, 200), several(100, 210))))


def test_only_a_difference_is_counted_again(evidence):
    pairs = [pair([1000], [1005]), pair([1000], [980]), pair([1], [1], "ab"), pair([], [1])]
    assert [needs_second_run(evidence(each)) for each in pairs] == [False, True, True, False]


@pytest.mark.parametrize(
    ("verdicts", "status"),
    [
        (["ok", "new", "unstable", "not counted", "skipped"], 0),
        *((["ok", bad], 1) for bad in ["SLOWER", "OUTPUT CHANGED", "VANISHED", "FAILED"]),
        (["new", "unstable", "not counted", "skipped"], 2),
        ([], 2),
    ],
)
def test_a_pass_needs_a_count_that_was_compared(verdicts, status):
    assert status_of([Result("test", Verdict(verdict), 0.03) for verdict in verdicts]) == status


def test_kept_profiles_have_short_safe_names_that_differ():
    names = profiles.file_names(["a.py::t[x/y]", "a.py::t[x y]", "../a.py::t[" + "é0" * 300 + "]"])
    assert len(set(names.values())) == 3
    assert all(re.fullmatch(r"callgrind\.out\.[\w.~-]{1,200}", name) for name in names.values())


def test_a_functions_cost_leaves_out_its_callees(tmp_path):
    dump = """events: Ir
        ob=/lib/libshop.so.1
        fn=outer
        3 10
        cob=/lib/libc.so.6
        cfn=inner
        calls=2 0
        4 700
        5 1
        ob=/lib/libc.so.6
        fn=0x0000000000001040
        0 300
        fn=0x0000000000002040
        0 400
        totals: 711"""
    (tmp_path / "dump").write_text("\n".join(map(str.strip, dump.splitlines())))
    costs = profiles.own_costs([Batch(1, 711, str(tmp_path / "dump"))])
    assert costs == {"outer (libshop)": 11, "unnamed code (libc)": 700}

import re

import pytest

from fastmines._gate import reports
from fastmines._gate.comparison import Comparison
from fastmines._gate.probe.meters import own_costs
from fastmines._gate.probe.records import Measurement
from fastmines._gate.verdicts import Result, Verdict, judge, needs_second_run, status_of


def pair(base, work, digests="aa"):
    return Measurement(base, digest=digests[0]), Measurement(work, digest=digests[1])


@pytest.mark.parametrize(
    ("runs", "verdict"),
    [
        ([pair([1000], [1030])] * 2, "ok"),
        ([pair([1000], [1031])] * 2, "SLOWER"),
        ([pair([1000], [1031]), pair([1000], [1029])], "ok"),
        ([pair([1000, 1000, 9000], [1000, 9000, 1000])], "ok"),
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
        ([pair([1000], [])], "VANISHED"),
        ([pair([], [1000])], "new"),
        ([(Measurement([1], error="no"), Measurement([9]))], "new"),
        ([(Measurement([1], error="no"), Measurement([1], error="no"))], "FAILED"),
    ],
)
def test_verdicts(runs, verdict):
    assert judge("test", runs, 0.03).verdict == verdict


def test_a_test_that_neither_side_ran_has_no_verdict():
    assert judge("test", [pair([], [])], 0.03) is None


def test_only_a_difference_is_counted_again():
    pairs = [pair([1000], [1005]), pair([1000], [980]), pair([1], [1], "ab"), pair([], [1])]
    assert [needs_second_run(each, 0.03) for each in pairs] == [False, True, True, False]


@pytest.mark.parametrize(
    ("verdicts", "status"),
    [
        (["ok", "new", "unstable", "not counted"], 0),
        *((["ok", bad], 1) for bad in ["SLOWER", "OUTPUT CHANGED", "VANISHED", "FAILED"]),
        (["new", "unstable", "not counted"], 2),
        ([], 2),
    ],
)
def test_a_pass_needs_a_count_that_was_compared(verdicts, status):
    assert status_of([Result("test", Verdict(verdict)) for verdict in verdicts]) == status


def test_markdown_keeps_ids_and_messages_as_text():
    text = "t[a|b]<img src=x>`*_\n# @all"
    result = Result(text, Verdict.SLOWER, 1000, 1100, [text])
    page = reports.markdown(Comparison("0" * 40, 0.03, [result]))
    lines = re.sub(r"\\.", "", page).splitlines()
    assert lines[4] == "| tabimg src=x  all | SLOWER | 1,000 | 1,100 | +10.00% |"
    assert not set("".join(lines[5:])) & set("[]<>`*_#@|")


def test_a_functions_cost_leaves_out_its_callees():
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
    costs = own_costs(f"{line.strip()}\n" for line in dump.splitlines())
    assert costs == {"outer (libshop)": 11, "unnamed code (libc)": 700}

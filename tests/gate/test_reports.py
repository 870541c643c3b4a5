import re

from fastmines._gate import reports
from fastmines._gate.comparison import Comparison
from fastmines._gate.verdicts import Growth, Result, Verdict

INTERPRETER = Growth("_PyEval_EvalFrameDefault (python)", "instructions", 0, 9000)


def slower(test, work, *functions, bytecodes=500, compiled=INTERPRETER):
    grew = [Growth(function, "bytecodes", 0, bytecodes) for function in functions]
    return Result(test, Verdict.SLOWER, 0.03, 100_000, work, grew=[*grew, compiled])


def causes_in(results):
    table = reports.parts(Comparison("0", 0.03, results))[0]
    return {row[0]: row[-1] for row in table.rows}


def test_failures_come_first_from_the_worst_down_and_each_cause_is_given_once():
    results = [
        Result("fine", Verdict.OK, 0.03, 100, 100),
        slower("a little", 110_000, "check", "parse"),
        Result("idle", Verdict.SKIPPED, 0.03),
        Result("broken", Verdict.FAILED, 0.03, cause="KeyError: 'a'\nin one place"),
        slower("a lot", 300_000, "parse", "check"),
        slower("other", 150_000, "render"),
        Result("broken too", Verdict.FAILED, 0.03, cause="KeyError: 'a'\nin another"),
    ]
    comparison = Comparison("0", 0.03, results, deselected=2)
    failures, *causes, passes = reports.parts(comparison)
    assert [(row[0], row[-1]) for row in failures.rows] == [
        *[("broken", "1"), ("broken too", "1")],
        *[("a lot", "2"), ("other", "3"), ("a little", "2")],
    ]
    assert [(cause.heading, cause.lines[0]) for cause in causes] == [
        ("Cause 1, in broken and 1 more", "KeyError: 'a'"),
        ("Cause 2, in a lot and 1 more", "+500 bytecodes in parse"),
        ("Cause 3, in other", "+500 bytecodes in render"),
    ]
    assert [row[0] for row in passes.rows] == ["idle", "fine"]
    assert reports.tally(comparison) == (
        "7 benchmarks: 2 FAILED, 3 SLOWER, 1 skipped, 1 ok. pytest deselected 2 more."
    )


def test_a_few_bytecodes_do_not_join_or_part_compiled_causes():
    mix, stir = (Growth(name, "instructions", 0, 50_000) for name in ("mix", "stir"))
    results = [
        slower("a", 150_000, "wrapper", bytecodes=3, compiled=mix),
        slower("b", 150_000, "wrapper", bytecodes=3, compiled=stir),
        slower("c", 150_000, compiled=mix),
    ]
    assert causes_in(results) == {"a": "1", "b": "2", "c": "1"}


def test_markdown_keeps_ids_and_messages_as_text():
    text = "t[a|b]<img src=x>`*_\n# @all"
    result = Result(text, Verdict.SLOWER, 0.03, 1000, 1100, cause=text, notes={text: text})
    page = reports.markdown(Comparison("0" * 40, 0.03, [result]))
    lines = re.sub(r"\\.", "", page).splitlines()
    assert lines[4] == "| tabimg src=x  all | SLOWER | 1,000 | 1,100 | +10.00% | 1 |"
    assert not set("".join(lines[5:-1])) & set("[]<>`*_#@|")


def test_each_kind_of_note_is_said_once():
    results = [Result(f"t{n}", Verdict.OK, 0.03, notes={"Common.": ""}) for n in range(23)]
    results[4].notes["Rare."], results[9].notes["Rare."] = "4 to 5", "9 to 10"
    results[7].threshold = 0.1
    assert reports.parts(Comparison("0", 0.03, results))[1:] == [
        ("Note: Common.", ["t0, t1, t2 and 20 more"]),
        ("Note: Rare.", ["t4: 4 to 5", "t9: 9 to 10"]),
        ("Note: Its marker sets its own threshold.", ["t7: 10%"]),
    ]

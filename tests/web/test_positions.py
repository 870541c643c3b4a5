import re

import numpy as np
import pytest

from fastmines import _formats as formats
from fastmines import analyze, fewest_clicks, probabilities
from fastmines._core.verdicts import judge
from fastmines._kernel.analysis.analyst import Analyst
from fastmines._web import advice, files, reviews, sessions
from fastmines.recordings import parse_recordings
from tests.formats.replays import played
from tests.web.harness import RECORDED_CLICKS, RECORDED_LAYOUT, call


def view_of(*rows):
    return np.array([[-1 if mark == "#" else int(mark) for mark in row] for row in rows])


@pytest.mark.parametrize(
    ("rows", "mines", "cell", "verdict", "reason"),
    [
        (["1##", "###"], 1, (1, 0), "needless", "33.3%. Needless: row 1, column 3 was proved safe"),
        (["1###"], 2, (0, 1), "needless", "it was proved a mine"),
        (["2###", "####", "####"], 3, (0, 1), "worse", "66.7%. Worse: row .* 12.5% risk, had the"),
        (["###", "###", "###"], 1, (0, 0), "unlucky", "^Bad luck: .* 11.1%.* nothing was proved"),
        (["#1001##", "#1001##"], 2, (0, 0), "unlucky", "a 50/50 that no number could settle"),
    ],
)
def test_a_fatal_click_is_judged_by_what_could_be_known(rows, mines, cell, verdict, reason):
    view = view_of(*rows).astype(np.int8)
    judgement = judge(Analyst(*view.shape), view, mines, cell, "deep")
    review = advice.review_of(judgement, cell, probabilities(view, mines))
    assert review["verdict"] == verdict
    assert re.search(reason, review["reason"])


def test_the_hint_and_the_reviews_name_the_cell_that_is_easiest_to_prove():
    rows, clicks = ["...*...", "...*...", "**....."], [("open", (0, 0)), ("open", (0, 3))]
    session = sessions.Session({}, np.array([list(row) for row in rows]) == "*")
    session.move(*clicks[0])
    assert (analyze(session.game.view, 4).best, session.advice()["best"]) == ((0, 4), (2, 2))
    session.move(*clicks[1])
    fatal, _ = files.open_file(played(rows, clicks), "", "")["review"]
    assert session.review()["best"] == fatal["better"] == (2, 2)
    reason = "Needless: it was proved a mine, and row 3, column 3 was proved safe."
    assert session.review()["reason"].endswith(reason)
    assert fatal["story"] == f"At 1.00 s, row 1, column 4 at 100.0% risk was a mine. {reason}"


def test_a_fatal_chord_is_reviewed_from_the_position_before_it():
    session = sessions.Session({}, np.array([[0, 0, 0], [0, 1, 0]], bool))
    with pytest.raises(ValueError, match="only a lost game"):
        session.review()
    for kind, cell in [("open", (0, 0)), ("flag", (0, 1)), ("chord", (0, 0)), ("open", (0, 2))]:
        session.move(kind, cell)
    assert session.position()["cells"] == "1F####"
    assert session.review()["cell"] == (1, 1)
    assert session.review()["risk"] == pytest.approx(1 / 3)


@pytest.mark.parametrize(
    ("query", "data", "cells", "mines"),
    [
        ("", b"1##\r\n12#\r\n", "1##12#", None),
        ("", b"3x2x2\n1HH\nFHH\n", "1##F##", 2),
        ("", b"8##\n###\n", "8#####", None),
        ("name=a.mbf", bytes([3, 2, 0, 1, 2, 1]), "######", 1),
        ("marks=x%3Dhidden,.%3D0", b".1x\n.1x\n", "01#01#", None),
        ("marks=q%3Dhidden+z%3D0", b"z1q\nz1q\n", "01#01#", None),
    ],
)
def test_a_position_is_read_in_any_format(address, query, data, cells, mines):
    position = {"rows": 2, "cols": 3, "cells": cells, "mines": mines}
    assert call(address, f"positions?{query}", data) == (200, position)


@pytest.mark.parametrize(
    ("path", "body", "status", "reason"),
    [
        ("positions", b"1#\n#q\n", 400, "row 2, column 2 .* Marks field .* q=hidden"),
        ("positions", b"#" * 101, 400, "at most 100"),
        ("positions", b"", 400, "no board"),
        ("positions", b"#" * (2**20 + 1), 413, "at most 1048576 bytes"),
        ("positions?marks=q", b"#", 400, "such as x=hidden, not 'q'"),
        ("files?name=(1,%201).txt", b"1#\n#q\n", 400, r"^\(1, 1\).txt: .* at row 2, column 2 "),
        ("files", b'["1#", "##", "#"]', 400, "row 3 has 1 cell"),
        ("files", b"*1\n11\n\n*2\n11\n", 400, "^board 2: line 4: '2' at row 1, column 2 "),
        ("analysis", {"rows": 1, "cols": 2, "cells": "#", "mines": 1}, 400, "2 characters"),
        ("analysis", {"rows": 1, "cols": 2, "cells": "#9", "mines": 1}, 400, "2 characters"),
        ("analysis", {"rows": 1, "cols": 2, "cells": "##"}, 400, "mines must be an integer"),
        ("analysis", {"total": 1}, 400, "not part of a position"),
    ],
    ids=lambda value: ascii(value)[:30],
)
def test_a_bad_position_gets_a_reason(address, path, body, status, reason):
    answer = call(address, path, body)
    assert answer[0] == status
    assert re.search(reason, answer[1]["error"])


def test_an_analysis_has_the_librarys_figures_or_the_cell_at_fault(address):
    position = {"rows": 2, "cols": 4, "cells": "1#######", "mines": 2}
    answer = call(address, "analysis", position)[1]
    expected = analyze(view_of("1###", "####"), 2, strategy="deep")
    assert answer["chances"] == pytest.approx([-1, 1 / 3, 1 / 4, 1 / 4, 1 / 3, 1 / 3, 1 / 4, 1 / 4])
    assert [(tuple(one["cell"]), one["score"]) for one in answer["candidates"]] == [
        (one.cell, one.score) for one in expected.candidates
    ]
    status, answer = call(address, "analysis", position | {"cells": "###4####"})
    assert (status, answer["cell"]) == (400, [0, 3])
    assert "row 1, column 4" in answer["error"]


@pytest.mark.parametrize("mark", ["q", "@", "=", "é", "qq", "q q"])
def test_the_marks_that_an_error_advises_are_accepted(mark):
    data = f"1,{mark}\nF,{mark}\n".encode()
    with pytest.raises(ValueError, match="Marks field") as refusal:
        files.open_file(data, "a.csv", "")
    advised = re.search("as in (.*=hidden),", str(refusal.value))[1]
    assert files.open_file(data, "a.csv", advised)["position"]["cells"] == "1#F#"


def test_a_review_has_the_librarys_verdicts_and_says_if_it_is_cut_short(monkeypatch):
    data = played(RECORDED_LAYOUT, RECORDED_CLICKS)
    (recording,) = parse_recordings(data)
    replay = recording.review()
    *guesses, end = files.open_file(data, "", "")["review"]
    assert [(one["position"]["cells"], one["verdict"]) for one in guesses] == [
        (sessions.spelled(replay.view(at)), verdict) for at, verdict in replay.verdicts().items()
    ]
    assert f"{replay.survival:.1%}" in end["story"]
    assert f"{fewest_clicks(replay.layout)} clicks were enough" in end["story"]
    monkeypatch.setattr(reviews, "_MOST_CELLS", 4 * recording.layout.size)
    reading = reviews.reviewed({"Game 1. ": recording, "Game 2. ": recording})
    titles = [moment["title"] for moment in reading["review"]]
    assert titles[2:] == ["Game 1. The end: lost", "Game 2. Guess 1 of 2: worse"]
    assert reading["notes"][0] == "Guesses shown: 1 needless, 2 worse."
    assert "too long to show" in reading["notes"][-1]


def test_a_damaged_game_leaves_the_others_of_its_set_to_review(monkeypatch):
    data = played(RECORDED_LAYOUT, RECORDED_CLICKS)
    whole, cut = formats.parse(data), formats.parse(data[:-40])
    three = whole._replace(stacks=[*whole.stacks] * 3, tapes=[*cut.tapes, *whole.tapes, *cut.tapes])
    monkeypatch.setattr(formats, "parse", lambda *_: three)
    reading = files.open_file(b"", "", "")
    assert {moment["title"][:6] for moment in reading["review"]} == {"Game 2"}
    assert re.match(r"Game 1 cannot be reviewed: .* Nor can 1 more", " ".join(reading["notes"]))


def test_a_long_list_of_boards_says_where_it_stops():
    reading = files.open_file(b"1#\n##\n\n" * 1001, "", "")
    assert len(reading["review"]) == 1000
    assert reading["notes"] == ["It holds 1,001 boards, of which the first 1,000 are shown."]

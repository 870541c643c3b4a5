import itertools
import signal
import socket
import subprocess
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from http.client import HTTPConnection
from urllib.parse import parse_qs, urlsplit

import numpy as np
import pytest
import uvicorn

from fastmines import Game, Spec
from fastmines._web import dealing, sessions
from fastmines._web.app import make_app
from tests.support import assert_one_line_error, command
from tests.web.harness import call, serving


@pytest.fixture(scope="module")
def address():
    server = uvicorn.Server(uvicorn.Config(make_app(), log_level="warning", ws="none"))
    with socket.create_server(("127.0.0.1", 0)) as listener:
        thread = threading.Thread(target=server.run, args=[[listener]])
        thread.start()
        yield f"http://127.0.0.1:{listener.getsockname()[1]}/"
        server.should_exit = True
        thread.join()


def new_game(address, **settings):
    status, game = call(address, "games", settings)
    assert status == 201, game
    return f"games/{game['id']}"


def test_neither_the_layout_nor_the_seed_is_sent_during_a_game(address):
    game = new_game(address, preset="expert")
    _, state = call(address, f"{game}/moves", {"kind": "open", "cell": [5, 5]})
    assert set(state["cells"]) <= set("#012345678")
    assert not {"seed", "layout", "bbbv"} & set(state)


@pytest.mark.parametrize(
    ("body", "status", "reason"),
    [
        ({"rows": 101, "cols": 5, "mines": 1}, 400, "rows must be at most 100"),
        ({"rows": 5, "cols": 5, "mines": 25}, 400, "at most 24"),
        ({"rows": 5, "cols": "5", "mines": 2}, 400, "integer"),
        ({"rows": 5, "mines": 3}, 400, "both rows and cols"),
        ({"rows": 5, "cols": 5}, 400, "mine count or a mine rate"),
        ({"rows": 5, "cols": 5, "density": float("nan")}, 400, "density"),
        ({"preset": ["expert"]}, 400, "preset"),
        ({"seed": "9" * 30}, 400, "seed"),
        ({"start": [9, 9]}, 400, "outside"),
        ({"\ud800": 1}, 400, "not a setting"),
        ({"rows": 2, "cols": 2, "mines": 1, "no_guess": True}, 400, "found no layout of 1 mine "),
        ({"no_guess": "always"}, 400, "no_guess"),
        ({"file": "abc"}, 400, "file"),
        (b"[", 400, "JSON object"),
        (b"[" * 4000, 400, "JSON object"),
        (b" " * 5000, 413, "at most 4096 bytes"),
    ],
    ids=lambda value: ascii(value)[:30],
)
def test_a_bad_new_game_gets_a_reason(address, body, status, reason):
    answer = call(address, "games", body)
    assert answer[0] == status
    assert reason in answer[1]["error"]


@pytest.mark.parametrize(
    "move",
    [
        {},
        {"kind": "dig", "cell": [0, 0]},
        {"kind": "open", "cell": [-1, 0]},
        {"kind": "open", "cell": [0.5, 0]},
    ],
)
def test_a_bad_move_changes_nothing(address, move):
    game = new_game(address)
    assert call(address, f"{game}/moves", move)[0] == 400
    assert call(address, game)[1]["cells"] == "#" * 81


@pytest.mark.parametrize(
    "headers",
    [
        {"Host": "other.test"},
        {"Host": "localhost.other.test"},
        {"Origin": "http://other.test"},
        {"Origin": "null"},
        {"Origin": "http://127.0.0.1:1"},
    ],
)
def test_a_foreign_host_or_origin_is_refused(address, headers):
    status, answer = call(address, "games", {}, headers)
    assert status == 403
    assert next(iter(headers)) in answer["error"]


def test_the_game_used_longest_ago_expires(address, monkeypatch):
    monkeypatch.setattr(sessions, "MOST_GAMES", 2)
    first, second = new_game(address), new_game(address)
    call(address, first)
    new_game(address)
    assert call(address, first)[0] == 200
    assert call(address, second) == (404, {"error": "this game has expired"})


@pytest.mark.parametrize(
    ("settings", "spec"),
    [({"preset": "expert", "mines": 50}, [16, 30, 50]), ({"density": 0.5}, [9, 9, 41])],
)
def test_numbers_change_a_preset(address, settings, spec):
    state = call(address, "games", settings)[1]
    assert [state["rows"], state["cols"], state["mines"]] == spec


@pytest.mark.parametrize(("first_click", "chance"), [("safe", 0), ("any", 0.25)])
def test_the_first_click_is_called_safe_only_if_it_is(address, first_click, chance):
    game = new_game(address, rows=2, cols=2, mines=1, first_click=first_click)
    advice = call(address, f"{game}/advice")[1]
    assert advice["chances"] == [chance] * 4
    assert ("always safe" in advice["reason"]) == (not chance)


@pytest.mark.parametrize("spec", [(9, 9, 10), (9, 9, 75), (9, 9, 77), (3, 3, 1), (1, 9, 7)])
def test_a_no_guess_game_offers_just_the_starts_that_can_be_dealt(spec):
    settings = dict(zip(["rows", "cols", "mines"], spec, strict=True), no_guess="repair", seed=1)
    cells, working = list(np.ndindex(spec[:2])), []
    for cell in cells:
        with suppress(ValueError):
            sessions.Session(settings | {"start": cell}, None)
            working.append(cell)
    session = sessions.Session(settings, None)
    assert session.state()["starts"] == (None if working == cells else working)
    session.move("open", session.advice()["best"])
    assert session.state()["starts"] is None


def test_a_slow_hint_holds_up_no_game(address, monkeypatch):
    asked, may_answer, analyze = threading.Event(), threading.Event(), sessions.analyze

    def slow_once(*arguments, **options):
        if not asked.is_set():
            asked.set()
            assert may_answer.wait(60)
        return analyze(*arguments, **options)

    monkeypatch.setattr(sessions, "analyze", slow_once)
    slow, other = new_game(address), new_game(address)
    with ThreadPoolExecutor() as pool:
        hint = pool.submit(call, address, f"{slow}/advice")
        assert asked.wait(60)
        assert call(address, f"{other}/advice")[0] == 200
        for game in (slow, other):
            assert call(address, f"{game}/moves", {"kind": "flag", "cell": [0, 0]})[0] == 200
        assert not hint.done()
        may_answer.set()
        assert hint.result()[0] == 200


def connect(address):
    return HTTPConnection(urlsplit(address).netloc, timeout=60)


def test_a_wrong_method_is_told_the_right_one(address):
    with closing(connect(address)) as connection:
        connection.request("GET", "/api/games")
        response = connection.getresponse()
        assert (response.status, response.getheader("Allow")) == (405, "POST")


@pytest.mark.parametrize(
    ("settings", "dealer"),
    [
        ({"mines": 99, "no_guess": 1, "seed": "5"}, True),
        ({"mines": 200, "no_guess": True}, "repair"),
        ({"mines": 99, "no_guess": "repair"}, "repair"),
        ({"mines": 99}, False),
    ],
)
def test_a_link_names_the_dealer_and_the_seed_of_the_librarys_layout(address, settings, dealer):
    game = new_game(address, preset="expert", **settings)
    call(address, f"{game}/moves", {"kind": "flag", "cell": [0, 0]})
    state = call(address, f"{game}/moves", {"kind": "open", "cell": [4, 4]})[1]
    link = parse_qs(urlsplit(call(address, f"{game}/link")[1]["link"]).query)
    assert state["no_guess"] == dealer
    assert link["no_guess"] == [{False: "0", True: "1", "repair": "repair"}[dealer]]
    spec, seed = Spec(16, 30, settings["mines"]), int(link["seed"][0])
    expected = Game(spec, seed=seed, first_click="opening", no_guess=dealer)
    expected.toggle_flag((0, 0))
    expected.reveal((4, 4))
    assert state["cells"] == sessions.spelled(expected.view)


def test_layouts_are_uniform_where_they_are_common(monkeypatch):
    monkeypatch.setattr(dealing, "_PATIENCE_SECONDS", 60)
    session = sessions.Session({"preset": "expert", "no_guess": True, "start": [3, 3]}, None)
    assert session.state()["no_guess"] is True


# The search for this gives up only after many seconds.
SLOW = b'{"rows": 100, "cols": 100, "mines": 2400, "no_guess": 1, "seed": 1, "start": [50, 50]}'


def test_a_search_ends_with_its_request(address, monkeypatch):
    began, ended, deal = threading.Event(), threading.Event(), dealing.deal

    def watched(*arguments):
        began.set()
        try:
            return deal(*arguments)
        except InterruptedError:
            ended.set()
            raise

    monkeypatch.setattr(dealing, "deal", watched)
    with closing(connect(address)) as connection:
        connection.request("POST", "/api/games", SLOW)
        assert began.wait(60)
    assert ended.wait(60)


@pytest.mark.skipif(not hasattr(signal, "SIGSTOP"), reason="needs POSIX signals")
def test_ctrl_c_ends_slow_requests_quietly():
    with serving(stderr=subprocess.PIPE) as (address, server):
        connections = [connect(address) for _ in range(5)]
        for connection in connections[1:]:
            connection.request("POST", "/api/games", SLOW)
        connections[0].request("POST", "/api/games", b"{", {"Content-Length": "2"})
        call(address, "options")
        time.sleep(0.1)
        server.send_signal(signal.SIGINT)
        for connection in connections:
            with closing(connection):
                assert connection.getresponse().status == 503
        assert server.communicate(timeout=60) == (b"", b"")
        assert server.returncode == 0


def test_a_busy_port_or_an_unplayable_file_is_one_line():
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        assert_one_line_error(command("play", "--no-browser", "--port", port), f"{port} is busy")
    assert_one_line_error(command("play", "--no-browser", "-", stdin="." * 101), "at most 100")


ODD_VALUES = [
    None,
    True,
    -1,
    1,
    2.5,
    1e999,
    10**40,
    "",
    "9",
    "²",
    [],
    [1],
    [[1], [2]],
    [1, 1],
    {"a": 1},
]


def test_no_value_in_any_field_meets_a_bug(address):
    settings = {"rows": 4, "cols": 4, "mines": 2}
    position = {"rows": 1, "cols": 2, "cells": "1#", "mines": 1}
    forms = [
        ("games", settings, sessions._SETTINGS),
        ("games", {}, sessions._SETTINGS),
        (f"{new_game(address)}/moves", {"kind": "flag", "cell": [0, 0]}, ["kind", "cell"]),
        ("analysis", position, [*position, "trust_flags"]),
    ]
    for path, body, fields in forms:
        for field, value in itertools.product(sorted(fields), ODD_VALUES):
            status, answer = call(address, path, body | {field: value})
            assert status in (200, 201, 400), (path, field, value, answer)


@pytest.mark.parametrize("kind", [TypeError, IndexError, ValueError])
def test_a_bug_of_ours_is_not_put_down_to_the_request(address, monkeypatch, kind):
    def fail(*arguments):
        raise kind("a bug")

    game = new_game(address)
    monkeypatch.setattr(sessions.Session, "advice", fail)
    status, answer = call(address, f"{game}/advice")
    assert (status, answer["error"].split(":")[0]) == (500, "this is a bug in fastmines")

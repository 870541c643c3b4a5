import re
import signal
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect

from tests.web.harness import (
    FLOODED,
    LAYOUT,
    button,
    call,
    cell,
    marked,
    serving,
    shown,
    start_custom,
)

pytestmark = pytest.mark.slow


def test_a_click_floods_and_cells_are_labelled(page):
    cell(page, 0, 0).click()
    assert shown(page) == FLOODED
    expect(cell(page, 0, 3)).to_have_accessible_name("Row 1, column 4: 1")
    expect(page.get_by_role("timer")).not_to_have_text("0:00")


def test_flags_by_right_click_and_long_touch(page):
    cell(page, 2, 0).click(button="right")
    box, finger = cell(page, 0, 4).bounding_box(), page.context.new_cdp_session(page)
    point = {"x": box["x"] + 9, "y": box["y"] + 9}
    finger.send("Input.dispatchTouchEvent", {"type": "touchStart", "touchPoints": [point]})
    expect(cell(page, 0, 4)).to_have_class("flag")
    finger.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
    cell(page, 2, 0).click()
    assert shown(page) == "####F#" + "#" * 6 + "F#####"
    expect(page.get_by_label("Mines left")).to_have_text("1")
    cell(page, 2, 0).click(button="right")
    cell(page, 0, 5).tap()
    assert shown(page) == "####F1" + "#" * 12


@pytest.mark.parametrize("buttons", [["middle"], ["left", "right"], ["right", "left"]])
def test_the_middle_button_or_both_chord_and_a_slow_click_opens(page, buttons):
    def press(row, col):
        cell(page, row, col).hover()
        for action in (page.mouse.down, page.mouse.up):
            for name in buttons:
                action(button=name)

    cell(page, 0, 0).click(delay=450)
    cell(page, 2, 5).click(button="right")
    press(2, 4)
    assert shown(page) == "0001##" + "110122" + "#1001F"
    press(0, 4)  # a mine, which a chord does not open
    assert shown(page)[4] == ("F" if buttons[0] == "right" else "#")


def test_a_chord_and_a_win(page):
    cell(page, 0, 0).click()
    cell(page, 2, 5).click(button="right")
    cell(page, 2, 4).click()
    assert shown(page) == "0001##" + "110122" + "#1001F"
    cell(page, 0, 5).click()
    expect(page.locator("#message")).to_have_text(re.compile(r"won in .* 3BV 3, .* 3BV/s.* fewest"))
    assert shown(page).count("F") == 3


def test_a_loss_shows_the_mines_the_explosion_and_wrong_flags(page):
    cell(page, 0, 0).click(button="right")
    cell(page, 2, 5).click(button="right")
    cell(page, 0, 4).click()
    assert shown(page) == "W###X#" + "#" * 6 + "*####F"
    expect(page.locator("#message")).to_contain_text("You hit a mine at row 1, column 5.")


def test_a_whole_game_by_keyboard(page):
    page.get_by_role("button", name="Link").focus()
    keys = "Tab Enter End ArrowDown ArrowDown ArrowDown f ArrowLeft Space PageUp End Enter"
    for key in keys.split():
        page.keyboard.press(key)
    expect(page.locator("#message")).to_contain_text("You won")
    page.keyboard.press("n")
    assert shown(page) == "#" * 18
    expect(cell(page, 0, 0)).to_be_focused()


def test_a_mine_rate_and_the_odds_outlast_a_reload(page):
    start_custom(page, 5, 5, 25, "percent")
    assert shown(page) == "#" * 25
    page.keyboard.press("p")
    expect(cell(page, 0, 0)).to_have_text("0")
    page.reload()
    expect(page.get_by_role("spinbutton", name="Mines")).to_have_value("25")
    expect(page.get_by_label("Unit")).to_have_value("percent")
    expect(cell(page, 0, 0)).to_have_text("0")
    expect(page.get_by_label("Mines left")).to_have_text("6")
    cell(page, 2, 2).click()
    assert shown(page)[12] == "0"


def test_a_refused_game_is_explained_and_keeps_the_old_one_in_place(page):
    cell(page, 0, 0).click()
    place = page.get_by_role("grid").bounding_box()
    page.get_by_role("combobox", name="Board").select_option("custom")
    page.get_by_label("No guessing").check()
    for size, reason in [
        ((101, 5, 3), "Rows must be at most 100"),
        ((5, 5, 25), "at most 24"),
        ((5, "", 3), "Fill in"),
        ((2, 2, 1), "no layout of 1 mine on 2x2"),
    ]:
        start_custom(page, *size)
        expect(page.get_by_role("alert")).to_contain_text(reason)
        assert shown(page) == FLOODED
    page.get_by_role("combobox", name="Board").select_option("file")
    assert page.get_by_role("grid").bounding_box() == place


def test_a_dense_no_guess_game_is_repaired_and_its_link_says_so(page):
    page.get_by_role("combobox", name="Board").select_option("custom")
    page.get_by_label("No guessing").check()
    start_custom(page, 20, 20, 35, "percent")
    shown(page)
    cell(page, 9, 9).click()
    expect(page.locator("#message")).to_contain_text("Mines were moved")
    page.get_by_role("button", name="Link").click()
    before, link = shown(page), page.get_by_label("Link to this game").input_value()
    assert "no_guess=repair" in link
    page.goto(link)
    assert shown(page) == before


def test_links_and_new_games_leave_the_old_game_within_reach(page, address):
    cell(page, 0, 0).click()
    shown(page)
    page.goto(f"{address}?first_click=corner")
    expect(page.get_by_role("alert")).to_contain_text("does not work")
    assert shown(page) == FLOODED
    page.goto(f"{address}?preset=beginner")
    assert shown(page) == "#" * 81
    page.go_back()
    assert shown(page) == FLOODED
    page.keyboard.press("n")
    expect(page.locator("#message")).to_contain_text("Back returns to your last game")
    page.go_back()
    expect(cell(page, 0, 3)).to_have_text("1")


@pytest.mark.parametrize(
    ("query", "cause"),
    [
        ("rows=9&cols=", "a size of up to 100×100, and a number of mines that fits"),
        ("rows=9&cols=9&mines=100", "a size of up to 100×100, and a number of mines that fits"),
        ("preset=expert&seed=1&first_click=ope", "its seed or its rules are damaged"),
        ("preset=expert&seed=1&start=1", "its first click is not a cell of its board"),
        ("preset=expert&seed=1&start=16,0", "its first click is not a cell of its board"),
        ("rows=2&cols=2&mines=1&no_guess=1&seed=1&start=0,0", "no such game can be dealt"),
        ("file=123&start=0,0", "a game from a file, which this server lacks"),
    ],
)
def test_a_broken_link_is_explained_in_a_players_words(page, address, query, cause):
    page.goto(f"{address}?{query}")
    expect(page.get_by_role("alert")).to_contain_text(cause)


def test_the_page_gives_the_whole_command_and_plays_a_restarted_servers_file(page, tmp_path):
    (file := tmp_path / "my layout.txt").write_text(LAYOUT)
    with serving() as (address, _):
        page.goto(address)
        assert shown(page) == "#" * 81
    port = urlsplit(address).port
    command = f"run: fastmines play --port {port} --no-browser"
    expect(page.get_by_role("alert")).to_contain_text(command)
    with serving("--port", port, file):
        expect(page.get_by_role("alert")).to_contain_text("the server was restarted")
        button(page, "New game").click()
        expect(page.locator("#message")).to_contain_text("3×6 with 3 mines, from the file.")
    expect(page.get_by_role("alert")).to_contain_text(f"{command} '{file}'")


def test_a_file_game_says_what_it_cannot_promise(page):
    choice, no_guess = page.get_by_role("combobox", name="Board"), page.get_by_label("No guessing")
    choice.select_option("beginner")
    no_guess.check()
    no_guess.press("n")
    assert shown(page) == "#" * 81
    page.reload()
    expect(no_guess).to_be_checked()
    choice.select_option("file")
    expect(no_guess).to_be_disabled()
    expect(no_guess).not_to_be_checked()
    button(page, "New game").click()
    expect(page.locator("#message")).to_contain_text("the first click can hit one")
    page.keyboard.press("h")
    expect(page.locator("#message")).to_contain_text("The file has no mine there")
    page.keyboard.press("Enter")
    assert shown(page) == FLOODED


def test_a_hint_tells_a_wrong_flag_and_a_guess(page, address):
    cell(page, 0, 0).click()
    cell(page, 0, 5).click(button="right")
    page.keyboard.press("h")
    expect(page.locator("#message")).to_contain_text("The flag at row 1, column 6 is wrong")
    expect(cell(page, 0, 5)).to_have_class("flag proved")
    page.goto(f"{address}?rows=2&cols=2&mines=1&start=0,0")
    shown(page)
    page.keyboard.press("h")
    expect(page.locator("#message")).to_contain_text("A guess is due")
    expect(page.get_by_label("suggested guess")).to_have_class("hidden guess")


def test_a_loss_is_reviewed_and_can_be_studied(page):
    cell(page, 0, 0).click()
    cell(page, 2, 0).click()
    expect(page.locator("#message")).to_contain_text("Needless: it was proved a mine")
    page.keyboard.press("p")
    expect(cell(page, 2, 0)).to_have_accessible_name(re.compile("exploded mine, 100% chance"))
    expect(cell(page, 0, 5)).to_have_text("0")
    page.get_by_role("button", name="Analyse it").click()
    page.wait_for_url("**/analyse.html*")
    expect(cell(page, 2, 0)).to_have_text("100")
    assert shown(page) == FLOODED
    page.get_by_role("link", name="Play").click()
    expect(page.locator("#message")).to_contain_text("You hit a mine")


def test_a_loss_by_a_chord_names_the_wrong_flag(page):
    cell(page, 0, 0).click()
    cell(page, 0, 5).click(button="right")
    cell(page, 1, 5).click(button="right")
    cell(page, 2, 4).click()
    expect(page.locator("#message")).to_contain_text(
        "The flag at row 2, column 6 was wrong, so your chord hit a mine at row 3, column 6."
    )


def test_the_link_leaves_the_verdict_in_view_and_can_be_closed(page):
    cell(page, 2, 0).click()
    link = page.get_by_label("Link to this game")
    for close in (button(page, "Close").click, lambda: page.keyboard.press("Escape")):
        button(page, "Link").click()
        expect(page.get_by_text("copied")).to_be_visible()
        assert page.evaluate("navigator.clipboard.readText()") == link.input_value()
        expect(page.get_by_text("You hit a mine at")).to_be_visible()
        close()
        expect(link).to_be_hidden()


def test_arrows_work_on_arrival_and_letters_in_a_field_are_only_typing(page):
    page.keyboard.press("ArrowRight")
    expect(cell(page, 0, 1)).to_be_focused()
    page.keyboard.press("Enter")
    choice = page.get_by_role("combobox", name="Board")
    choice.press_sequentially("in")
    expect(choice).to_have_value("intermediate")
    assert shown(page) == FLOODED


def test_a_crowded_no_guess_game_offers_only_the_starts_that_work(page):
    page.get_by_role("combobox", name="Board").select_option("custom")
    page.get_by_label("No guessing").check()
    start_custom(page, 9, 9, 77)
    expect(page.locator("#message")).to_contain_text("can start only at a marked cell")
    assert marked(page, "start") == [[0, 0], [0, 8], [8, 0], [8, 8]]
    cell(page, 4, 4).click()
    expect(page.get_by_role("alert")).to_contain_text("start at a marked cell")
    cell(page, 8, 8).click()
    expect(page.locator("#message")).to_contain_text("You won")
    assert marked(page, "start") == []


def test_the_hint_and_the_probabilities(page):
    cell(page, 0, 0).click()
    page.get_by_role("button", name="Probabilities").click()
    expect(cell(page, 2, 0)).to_have_text("100")
    page.get_by_role("button", name="Hint").click()
    expect(page.locator("#message")).to_contain_text(
        "Open row 1, column 6. It is proved safe by the 1 at row 1, column 4 and 2 other marked"
    )
    expect(cell(page, 0, 5)).to_be_focused()
    assert marked(page, "proof") == [[0, 3], [1, 4], [2, 4]]
    page.keyboard.press("p")
    expect(cell(page, 2, 0)).to_have_text("")


def test_a_reload_keeps_the_game_and_other_tabs_have_their_own(page, address):
    cell(page, 0, 0).click()
    shown(page)
    page.reload()
    assert shown(page) == FLOODED
    fresh = page.context.new_page()
    fresh.goto(address)
    assert shown(fresh) == "#" * 18
    with page.expect_popup() as opened:  # this copies the tab's storage, as duplicating it does
        page.evaluate("window.open('/')")
    cell(opened.value, 2, 0).click()
    assert "X" in shown(opened.value)
    page.reload()
    assert shown(page) == FLOODED


@pytest.mark.parametrize("choice", ["expert", "file"])
def test_a_link_replays_the_layout_and_the_start(page, choice):
    page.get_by_role("combobox", name="Board").select_option(choice)
    page.get_by_role("button", name="New game").click()
    shown(page)
    cell(page, 1, 2).click()
    page.get_by_role("button", name="Link").click()
    before, other = shown(page), page.context.new_page()
    other.goto(page.get_by_label("Link to this game").input_value())
    assert shown(other) == before
    for tab in (page, other):
        tab.locator("#board .hidden").evaluate_all("all => all.slice(0, 70).map(c => c.click())")
    assert "X" in shown(page)
    assert shown(other) == shown(page)


def test_a_game_id_may_start_with_a_hyphen(page):
    page.evaluate("sessionStorage.setItem('game', '-gone')")
    page.reload()
    expect(page.get_by_role("alert")).to_contain_text("Your game has expired")
    assert shown(page) == "#" * 18


def test_fast_clicks_apply_in_order_when_the_first_is_slow(page):
    held = []
    page.route("**/moves", lambda route: held.append(route), times=1)
    cell(page, 2, 0).click(button="right")
    cell(page, 2, 0).click()
    cell(page, 0, 0).click()
    held[0].continue_()
    assert shown(page) == FLOODED.replace("#100", "F100")


@pytest.mark.skipif(not hasattr(signal, "SIGSTOP"), reason="needs POSIX signals")
def test_a_frozen_server_stops_the_clock_and_a_restarted_one_ends_the_game(timed_page, tmp_path):
    def expect_the_clock_to_stand():
        before = page.get_by_role("timer").text_content()
        page.clock.run_for(2000)
        assert page.get_by_role("timer").text_content() == before

    page, alert = timed_page, timed_page.get_by_role("alert")
    (tmp_path / "layout.txt").write_text(LAYOUT)
    with serving(tmp_path / "layout.txt") as (address, server):
        page.goto(address)
        cell(page, 0, 0).click()
        shown(page)
        server.send_signal(signal.SIGSTOP)
        cell(page, 2, 0).click(button="right")
        page.clock.run_for(4000)
        expect(page.locator("#message")).to_have_text("Working…")
        page.clock.fast_forward("30:00")  # as when the machine sleeps
        assert alert.text_content() == ""
        page.clock.run_for(8000)
        expect(alert).to_contain_text("not answering")
        expect_the_clock_to_stand()
        server.send_signal(signal.SIGCONT)
        assert shown(page) == FLOODED.replace("#100", "F100")
        expect(alert).to_be_empty()
    with serving("--port", urlsplit(address).port):
        page.clock.run_for(1000)
        expect(alert).to_contain_text("the server was restarted")
        expect_the_clock_to_stand()
        page.keyboard.press("n")
        assert shown(page) == "#" * 81  # it has no file to offer
        expect(alert).to_be_empty()


@pytest.mark.parametrize(("path", "asks"), [("", True), ("analyse.html", False)])
def test_only_a_page_that_needs_the_server_keeps_asking_it(timed_page, address, path, asks):
    timed_page.goto(address + path)
    shown(timed_page)
    expect(timed_page.locator("[name=rows]")).to_have_attribute("max", "100")
    timed_page.evaluate("() => { asked = false; fetch = () => new Promise(() => asked = true) }")
    timed_page.clock.run_for(3000)
    assert timed_page.evaluate("asked") == asks


def test_a_server_that_is_stopping_is_gone_and_not_a_new_one(page):
    stopping = {"error": "the server is stopping"}
    page.route("**/options", lambda route: route.fulfill(status=503, json=stopping))
    expect(page.get_by_role("alert")).to_contain_text("server is gone")
    page.unroute("**/options")
    cell(page, 0, 0).click()
    assert shown(page) == FLOODED


def test_the_page_says_when_its_game_has_expired_or_the_server_is_gone(page):
    with serving() as (address, server):
        page.goto(address)
        shown(page)
        for _ in range(256):
            call(address, "games", {})
        cell(page, 0, 0).click()
        expect(page.get_by_role("alert")).to_contain_text("expired")
        page.reload()
        expect(page.get_by_role("alert")).to_contain_text("this is a new one")
        server.kill()
        server.wait()
        cell(page, 0, 0).click()
        expect(page.get_by_role("alert")).to_contain_text("server is gone")

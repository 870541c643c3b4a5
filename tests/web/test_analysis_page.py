import os
import re
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect

from tests.formats.replays import played
from tests.web.harness import (
    FLOODED,
    RECORDED_CLICKS,
    RECORDED_LAYOUT,
    box,
    button,
    cell,
    centre,
    drop,
    field,
    marked,
    paste,
    serving,
    shown,
)

pytestmark = pytest.mark.slow

PNG = b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR" + bytes(17)


@pytest.fixture
def path():
    return "analyse.html"


def load(page, text):
    paste(page, text)
    expect(box(page)).to_have_value(text)
    return shown(page)


def test_a_drawn_position_is_analysed_at_each_edit_and_kept(page):
    for name, value in [("Rows", "2"), ("Columns", "4"), ("Mines", "2")]:
        field(page, name).fill(value)
    expect(cell(page, 0, 1)).to_have_text("25")
    cell(page, 0, 0).click()
    expect(cell(page, 0, 1)).to_have_text("33")
    expect(page.locator("#message")).to_contain_text("A guess is due")
    expect(page.locator("#candidates tbody tr").first).to_contain_text(re.compile(r"%.*% to win"))
    page.keyboard.press("2")
    expect(page.locator("#message")).to_contain_text("proved safe")
    expect(page.get_by_role("table")).to_be_hidden()
    page.keyboard.press("1")
    cell(page, 1, 1).click(button="right")
    page.get_by_label("Flags are mines").check()
    page.reload()
    expect(cell(page, 0, 1)).to_have_text("0")
    assert shown(page) == "1####F##"


def test_an_impossible_position_marks_all_that_conflicts_and_stays_editable(page):
    load(page, "4x2x1\n8HHH\nHHHH\n")
    expect(cell(page, 0, 0)).to_have_accessible_name("Row 1, column 1: 8, at fault")
    expect(page.get_by_role("alert")).to_have_text("No layout fits the 8 at row 1, column 1.")
    expect(field(page, "Mines")).to_have_attribute("aria-invalid", "false")
    button(page, "row 1, column 1").click()
    page.keyboard.press("3")
    expect(page.get_by_role("alert")).to_contain_text("with the total of mines")
    expect(field(page, "Mines")).to_have_attribute("aria-invalid", "true")
    field(page, "Mines").fill("4")
    expect(cell(page, 0, 1)).to_have_text("100")
    expect(page.get_by_role("alert")).to_be_empty()
    load(page, "6x2x3\n131HH1\nHHHHHH\n")
    assert marked(page, "fault") in ([[0, 0], [0, 1]], [[0, 1], [0, 2]])


def test_bad_text_stays_text_and_changes_nothing(page):
    markup = "<b>1</b>,#\n#,#\n"
    paste(page, markup)
    expect(page.get_by_role("alert")).to_contain_text("<b>1</b>")
    expect(page.get_by_label("Paste a position")).to_have_value(markup)
    assert page.locator("main b").count() == 0
    paste(page, "#" * (2**20 + 1))
    expect(page.get_by_role("alert")).to_contain_text("too large")
    assert shown(page) == "#" * 81
    page.get_by_label("Paste a position").fill("z1q\nz1q")
    page.get_by_label("Marks").fill("q=hidden z=0")
    button(page, "Read").click()
    expect(page.get_by_role("gridcell")).to_have_count(6)
    assert shown(page) == "01#01#"


def test_a_position_comes_from_a_file_or_the_game(page, tmp_path):
    file = {"name": "a.mbf", "mimeType": "", "buffer": bytes([3, 2, 0, 1, 2, 1])}
    page.locator("[type=file]").set_input_files(file)
    expect(cell(page, 0, 0)).to_have_text("17")
    expect(page.locator("#notes")).to_contain_text("This is a layout")
    page.get_by_role("link", name="Play").click()
    cell(page, 0, 0).click()
    shown(page)
    (tmp_path / "a.mine").write_text("2x2x1\n1H\nHH\n")
    drop(page, tmp_path / "a.mine")
    expect(cell(page, 0, 1)).to_have_text("33")
    expect(page.locator("#notes")).to_be_empty()
    button(page, "Undo").click()
    expect(cell(page, 0, 0)).to_have_text("17")
    button(page, "From my game").click()
    expect(cell(page, 2, 0)).to_have_text("100")
    assert shown(page) == FLOODED


def test_a_file_that_cannot_be_read_says_why_and_takes_nothing_away(page, tmp_path):
    alert, text = page.get_by_role("alert"), "2x2x1\n1H\nHH"
    box(page).fill(text)
    (tmp_path / "a.png").write_bytes(PNG)
    drop(page, tmp_path / "a.png")
    expect(alert).to_contain_text("a.png")
    expect(page.get_by_text("A guess is due")).to_be_visible()
    drop(page, tmp_path)
    expect(alert).to_contain_text("it is a folder")
    (file := tmp_path / "a.txt").write_text("1q\nqq\n")
    drop(page, file)
    expect(alert).to_contain_text("row 1, column 2")
    expect(alert.get_by_role("button")).to_have_count(0)  # that cell is not on the board
    os.utime(file, (0, 0))
    button(page, "Read").click()
    expect(alert).to_contain_text("has changed since it was opened")
    button(page, "Close this message").click()
    expect(alert).to_be_empty()
    expect(box(page)).to_have_value(text)
    box(page).press("End")
    box(page).press("Enter")
    button(page, "Read").click()
    expect(cell(page, 0, 1)).to_have_text("33")


def test_a_paste_replaces_the_position_wherever_it_lands_and_keeps_the_total(page):
    field(page, "Mines").fill("2")
    assert load(page, "1##\n###\n") == "1#####"  # with the focus in Mines
    expect(page.locator("#notes")).to_have_text("It gives no total, so Mines stays at 2.")
    assert load(page, "#1#1#") == "#1#1#"
    box(page).focus()
    assert load(page, "2##\n###\n") == "2#####"
    assert load(page, "1#1#") == "1#1#"
    button(page, "Read").click()
    shown(page)
    expect(field(page, "Mines")).to_have_value("2")
    button(page, "Undo").click()
    expect(box(page)).to_have_value("2##\n###\n")
    assert shown(page) == "2#####"
    page.reload()
    box(page).focus()
    assert load(page, "#2#") == "#2#"


def test_a_paste_that_is_meant_for_its_field_stays_there(page):
    field(page, "Mines").clear()
    paste(page, "1")
    expect(field(page, "Mines")).to_have_value("1")
    page.get_by_label("Marks").focus()
    paste(page, "q=hidden")
    box(page).fill("1q\nq")
    paste(page, "🚩")
    expect(page.get_by_role("gridcell")).to_have_count(4)
    assert shown(page) == "1##F"


def test_read_takes_what_was_given_last(page, tmp_path):
    load(page, "3x1x1\n1HH\n")
    cell(page, 0, 2).click(button="right")
    (file := tmp_path / "a.txt").write_text("1q\nqq\n")
    drop(page, file)
    expect(page.get_by_role("alert")).to_contain_text("Marks")
    expect(page.get_by_text("Read takes a.txt")).to_be_visible()
    page.get_by_label("Marks").fill("w")
    page.keyboard.press("Control+z")
    page.get_by_label("Marks").fill("q=hidden")
    button(page, "Read").click()
    assert shown(page) == "1###"
    expect(box(page)).to_have_value("")  # so that after a reload, too, the old paste is not read
    button(page, "Undo").click()
    assert shown(page) == "1#F"
    button(page, "Read").click()
    assert shown(page) == "1##"


@pytest.mark.parametrize(
    "touch",
    [
        lambda page: button(page, "Clear").click(),
        lambda page: cell(page, 4, 4).click(),
        lambda page: field(page, "Rows").fill("5"),
        lambda page: page.get_by_label("Flags are mines").check(),
        lambda page: (field(page, "Mines").fill("3"), button(page, "Undo").click()),
    ],
    ids=["clear", "draw", "resize", "trust", "undo"],
)
def test_the_examples_total_is_never_kept(page, touch):
    touch(page)
    page.reload()
    load(page, "1##\n###\n")
    expect(field(page, "Mines")).to_have_value("")
    expect(page.get_by_role("alert")).to_be_empty()


@pytest.mark.parametrize(("typed", "reloads"), [("Mines: 5", False), ("Mines: 5\n", True)])
def test_a_paste_goes_on_from_what_was_typed_in_the_box(page, typed, reloads):
    box(page).press_sequentially(typed)
    if reloads:
        page.reload()
    box(page).press("Control+End")
    paste(page, "1###\n####\n####\n")
    expect(field(page, "Mines")).to_have_value("5")
    expect(box(page)).to_have_value("Mines: 5\n1###\n####\n####\n")
    assert shown(page) == "1" + "#" * 11
    assert load(page, "2###\n####\n") == "2#######"  # once it has been read, a paste replaces it


def test_a_grid_is_never_joined_to_one_that_was_corrected(page):
    load(page, "Mines: 2\n1###\n####\n")
    box(page).press("Control+End")
    page.keyboard.press("Enter")
    assert load(page, "2###\n####\n") == "2#######"


def test_a_board_on_one_line_is_read_with_the_focus_in_mines(page):
    load(page, "1##\n###\n")
    expect(field(page, "Mines")).to_be_focused()
    assert load(page, "1?2?1") == "1#2#1"


def test_an_outlook_is_explained_where_one_is_shown(page):
    explanation = page.get_by_text("is not the chance to win")
    expect(page.locator("#candidates tbody tr").first).to_contain_text("outlook 0.")
    expect(explanation).to_be_visible()
    load(page, "4x2x2\n1HHH\nHHHH\n")
    expect(page.locator("#candidates tbody tr").first).to_contain_text("to win")
    expect(explanation).to_be_hidden()


def test_a_tab_without_a_game_says_why(page):
    why = page.get_by_text("Each tab has its own game")
    expect(button(page, "From my game")).to_be_disabled()
    expect(why).to_be_visible()
    page.get_by_role("link", name="Play").click()
    expect(page.get_by_role("gridcell")).to_have_count(18)
    page.get_by_role("link", name="Analyse").click()
    expect(button(page, "From my game")).to_be_enabled()
    expect(why).to_be_hidden()


def test_a_review_says_when_a_guess_came_and_that_it_was_in_a_chord(page):
    clicks = [("open", (0, 0)), ("flag", (1, 1)), ("chord", (0, 0)), ("open", (1, 3))]
    paste(page, played(["....", ".*.*"], clicks).decode())
    expect(page.locator("#message")).to_contain_text("At 2.00 s, in a chord, row 1, column 2 at")


def test_undo_and_redo_go_by_whole_gestures(page):
    def undo_gives(letters, keys="Control+z"):
        page.keyboard.press(keys)
        assert shown(page) == letters

    load(page, "4x2x3\n2HHH\nHHHH\n")
    cell(page, 0, 0).click()
    assert shown(page) == "2#######"  # in a position that was loaded, a click only selects
    page.keyboard.press("3")
    undo_gives("2#######")
    page.get_by_role("radio", name="1").check()
    cell(page, 0, 0).click()
    page.keyboard.type("30")
    undo_gives("3#######")
    undo_gives("2#######")
    undo_gives("3#######", "Control+Shift+Z")
    undo_gives("0#######", "Control+y")
    expect(button(page, "Redo")).to_be_disabled()
    field(page, "Mines").select_text()
    page.keyboard.type("1234")
    assert field(page, "Mines").evaluate("field => field.scrollWidth <= field.clientWidth")
    button(page, "Undo").click()
    expect(field(page, "Mines")).to_have_value("3")
    button(page, "Redo").click()
    expect(field(page, "Mines")).to_have_value("1234")


def test_typing_a_size_loses_neither_cells_nor_the_next_click(page):
    cell(page, 0, 8).click()
    field(page, "Columns").select_text()
    page.keyboard.type("12")
    page.mouse.click(**centre(page, 0, 3))
    assert shown(page) == "###1####1###" + "#" * 96
    field(page, "Rows").select_text()
    page.keyboard.type("101")
    expect(page.get_by_role("alert")).to_contain_text("from 1 to 100")
    page.keyboard.press("Tab")
    expect(field(page, "Rows")).to_have_value("9")
    for _ in range(2):
        button(page, "Undo").click()
    assert shown(page) == "#" * 8 + "1" + "#" * 72


def test_a_drag_draws_a_line_in_one_step(page):
    page.mouse.move(**centre(page, 0, 1))
    page.mouse.down()
    for col in (3, 5, 1):
        page.mouse.move(**centre(page, 0, col))
    page.mouse.up()
    page.mouse.move(**centre(page, 4, 4))
    assert shown(page) == "#11111" + "#" * 75
    page.keyboard.press("Control+z")
    assert shown(page) == "#" * 81


@pytest.mark.parametrize(("first", "letters"), [(0, "11111####"), (1, "1########")])
def test_a_finger_draws_only_from_the_selected_cell(page, first, letters):
    cell(page, 0, 0).tap()
    finger = page.context.new_cdp_session(page)
    points = [[centre(page, 0, col)] for col in (first, 3, 4)]
    for kind, at in zip(["Start", "Move", "Move", "End"], [*points, []], strict=True):
        finger.send("Input.dispatchTouchEvent", {"type": f"touch{kind}", "touchPoints": at})
    assert shown(page).replace("F", "#")[:9] == letters  # a slow machine makes it a long press


def test_marks_and_trusted_flags_are_seen_to_apply(page):
    notes = page.locator("#notes")
    page.get_by_label("Marks").fill("x=hidden,.=0")
    assert load(page, "3x2x1\n01F\n01H\n") == "01F01#"
    expect(notes).to_be_empty()
    expect(cell(page, 0, 2)).to_have_accessible_name(re.compile("flagged, 50% chance"))
    page.get_by_label("Flags are mines").check()
    assert load(page, ".1x\n.1F\n") == "01#01F"
    expect(notes).to_have_text(re.compile(r"with the marks x=hidden,\.=0.*Flags count as mines"))
    expect(cell(page, 0, 2)).to_have_text("0")
    expect(cell(page, 1, 2)).to_have_text("")


def test_a_position_with_no_total_is_analysed_as_such(page):
    page.reload()  # which does not make the example total the user's own
    load(page, "1##\n###\n")
    expect(page.locator("#notes")).to_contain_text("With no total")
    expect(page.locator("#board .odds")).to_have_text(["33", "50", "33", "33", "50"])
    page.keyboard.type("1")  # in Mines
    expect(cell(page, 0, 2)).to_have_text("0")
    expect(page.locator("#notes")).to_be_empty()


def test_a_dropped_recording_is_stepped_through_guess_by_guess(page, address, tmp_path):
    message = page.locator("#message")
    (tmp_path / "game.rawvf").write_bytes(played(RECORDED_LAYOUT, RECORDED_CLICKS))
    page.goto(address)
    shown(page)
    drop(page, tmp_path / "game.rawvf")
    expect(message).to_contain_text("At 1.00 s, row 2, column 2 at 66.7% risk was safe. Worse")
    expect(page.locator("#notes")).to_have_text("Guesses in the recording: 1 needless, 1 worse.")
    expect(page.locator("#board .played")).to_have_text("67")
    button(page, "Next").click()
    expect(message).to_contain_text(re.compile("row 1, column 2 at .* was a mine. Needless"))
    page.reload()
    expect(message).to_contain_text("row 1, column 2 at 100.0% risk was a mine")
    cell(page, 2, 3).click(button="right")  # an edit makes it a position like any other
    expect(message).to_contain_text("It is proved safe")
    page.get_by_role("combobox", name="Guess").select_option("The end: lost")
    expect(message).to_contain_text("lost after 2.00 s")
    assert shown(page) == "2X###2######"
    button(page, "Clear").click()
    expect(button(page, "Next")).to_be_hidden()


@pytest.mark.parametrize("path", ["", "analyse.html"])
def test_of_several_dropped_files_the_page_says_which_it_read(page, tmp_path):
    files = [tmp_path / name for name in ("a&amp;b.mine", "c.mine")]
    for file, number in zip(files, "12", strict=True):
        file.write_text(f"2x2x{number}\n{number}H\nHH\n")
    drop(page, *files)
    expect(page.locator("#notes")).to_contain_text("Of the 2 files, only a&amp;b.mine was read.")
    assert shown(page) == "1###"


def test_a_cut_recording_opens_as_its_layout_and_says_why(page, tmp_path):
    (tmp_path / "cut.rawvf").write_bytes(played(RECORDED_LAYOUT, RECORDED_CLICKS)[:-40])
    drop(page, tmp_path / "cut.rawvf")
    expect(page.locator("#notes")).to_contain_text(
        re.compile(r"cannot be reviewed: .*cut.* This is a layout")
    )
    assert shown(page) == "#" * 12
    expect(field(page, "Mines")).to_have_value("3")
    expect(button(page, "Next")).to_be_hidden()


def test_the_boards_of_one_text_are_stepped_through_and_keep_the_total(page):
    field(page, "Mines").fill("2")
    assert load(page, '[[["1","#"],["#","#"]], [["#","2"],["#","#"]]]') == "1###"
    expect(page.locator("#notes")).to_contain_text("It holds 2 boards.")
    button(page, "Next").click()
    expect(cell(page, 0, 0)).to_have_text("67")
    expect(page.locator("#message")).to_contain_text("A guess is due")
    expect(field(page, "Mines")).to_have_value("2")


def test_named_grids_get_advice_that_the_page_can_follow(page):
    paste(page, '{"before": ["1#", "##"], "after": ["2#", "##"]}')
    expect(page.get_by_role("alert")).to_contain_text(
        "'before', 'after'. Copy the grid that you want, and paste it on its own."
    )
    assert load(page, '["2#", "##"]') == "2###"


def test_the_odds_return_with_the_server(page):
    with serving() as (address, _):
        page.goto(f"{address}analyse.html")
        shown(page)
    cell(page, 0, 0).click()
    expect(page.get_by_role("alert")).to_contain_text("server is gone")
    with serving("--port", urlsplit(address).port):
        expect(cell(page, 0, 1)).to_have_text("33")
        expect(page.get_by_role("alert")).to_be_empty()

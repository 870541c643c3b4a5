import re

import pytest
from playwright.sync_api import expect

from tests.web.harness import FLOODED, cell, paste, shown

pytestmark = pytest.mark.other_programs


@pytest.fixture
def page(page):
    page.get_by_role("link", name="Analyse").click()
    expect(page.get_by_role("table")).to_be_visible()
    return page


def field(page, name):
    return page.get_by_role("spinbutton", name=name)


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
    page.keyboard.press("Control+z")
    cell(page, 1, 1).click(button="right")
    page.get_by_label("Flags are mines").check()
    page.reload()
    expect(cell(page, 0, 1)).to_have_text("0")
    assert shown(page) == "1####F##"


def test_an_impossible_position_marks_its_fault_and_stays_editable(page):
    paste(page, "8###\n####\n")
    expect(page.get_by_role("alert")).to_contain_text("Fill in the total")
    expect(field(page, "Mines")).to_be_focused()
    page.keyboard.type("1")
    expect(cell(page, 0, 0)).to_have_accessible_name("Row 1, column 1: 8, at fault")
    expect(page.get_by_role("alert")).to_contain_text("the 8 at row 1, column 1")
    cell(page, 0, 0).press("3")
    expect(field(page, "Mines")).to_have_attribute("aria-invalid", "true")
    field(page, "Mines").fill("4")
    expect(cell(page, 0, 1)).to_have_text("100")
    expect(page.get_by_role("alert")).to_be_empty()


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
    page.get_by_role("button", name="Read").click()
    expect(page.get_by_role("gridcell")).to_have_count(6)
    assert shown(page) == "01#01#"


def test_a_position_comes_from_a_file_or_the_game(page):
    file = {"name": "a.mbf", "mimeType": "", "buffer": bytes([3, 2, 0, 1, 2, 1])}
    page.locator("[type=file]").set_input_files(file)
    expect(cell(page, 0, 0)).to_have_text("17")
    page.get_by_role("link", name="Play").click()
    cell(page, 0, 0).click()
    shown(page)
    dropped = page.evaluate_handle(
        """() => {
          const data = new DataTransfer();
          data.items.add(new File(["2x2x1\\n1H\\nHH\\n"], "a.mine"));
          return data;
        }"""
    )
    page.dispatch_event("body", "drop", {"dataTransfer": dropped})
    expect(cell(page, 0, 1)).to_have_text("33")
    page.get_by_role("button", name="Undo").click()
    expect(cell(page, 0, 0)).to_have_text("17")
    page.get_by_role("button", name="From my game").click()
    expect(cell(page, 2, 0)).to_have_text("100")
    assert shown(page) == FLOODED

"""A move is made only on purpose."""

import pytest
from playwright.sync_api import expect

from tests.web.harness import FLOODED, button, cell, centre, field, paste, shown

pytestmark = pytest.mark.slow

LONG_PRESS_MS = 600


def touch(page, *steps):
    """Each step lists where the fingers are. They then rest, and are lifted."""
    fingers = page.context.new_cdp_session(page)
    for points in steps:
        numbered = [point | {"id": number} for number, point in enumerate(points)]
        fingers.send("Input.dispatchTouchEvent", {"type": "touchStart", "touchPoints": numbered})
    page.wait_for_timeout(LONG_PRESS_MS)
    fingers.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})


@pytest.mark.parametrize(
    "press",
    [
        lambda page: cell(page, 2, 0).click(),
        lambda page: cell(page, 2, 0).click(button="right"),
        lambda page: cell(page, 2, 4).click(button="middle"),
        lambda page: cell(page, 2, 0).tap(),
        lambda page: touch(page, [centre(page, 2, 0)]),
    ],
    ids=["left", "right", "middle", "tap", "hold"],
)
def test_a_press_that_closes_the_link_does_nothing_else(page, press):
    cell(page, 0, 0).click()
    cell(page, 2, 5).click(button="right")
    button(page, "Link").click()
    expect(link := page.get_by_label("Link to this game")).to_be_visible()
    before = shown(page)
    press(page)
    expect(link).to_be_hidden()
    assert shown(page) == before
    press(page)
    assert shown(page) != before


@pytest.mark.parametrize("path", ["", "analyse.html"])
@pytest.mark.parametrize("order", ["on, on", "on, off", "off, on"])
def test_two_fingers_at_rest_make_no_move(page, order):
    places = {"on": [centre(page, 1, 1), centre(page, 1, 4)], "off": [{"x": 5, "y": 400}] * 2}
    first, second = (places[where][at] for at, where in enumerate(order.split(", ")))
    touch(page, [first], [first, second])
    assert set(shown(page)) == {"#"}
    touch(page, [centre(page, 1, 1)])
    assert "F" in shown(page)


def test_letters_in_the_link_are_no_shortcuts(page):
    cell(page, 0, 0).click()
    button(page, "Link").click()
    expect(page.get_by_label("Link to this game")).to_be_focused()
    page.keyboard.type("nhp")
    button(page, "Close").press("n")
    assert shown(page) == FLOODED
    expect(page.locator("#board :is(.odds, .proved)")).to_have_count(0)


@pytest.mark.parametrize("path", ["", "analyse.html"])
@pytest.mark.parametrize("text", ["20%", " 20 %\n", "20 mines", "mines = 20"])
def test_an_amount_that_is_pasted_in_a_field_is_no_board(page, path, text):
    if not path:
        page.get_by_role("combobox", name="Board").select_option("custom")
    before, address = shown(page), page.url
    field(page, "Mines").select_text()
    paste(page, text)
    assert (shown(page), page.url) == (before, address)
    if "%" in text and path:
        expect(page.get_by_role("alert")).to_contain_text("not a rate")
        expect(field(page, "Mines")).to_have_value("10")
    elif "%" in text:
        expect(field(page, "Mines")).to_have_value("20")
        expect(page.get_by_label("Unit")).to_have_value("percent")

import pytest
from playwright.sync_api import expect

from fastmines import deal
from tests.formats.replays import played
from tests.web.harness import (
    RECORDED_CLICKS,
    RECORDED_LAYOUT,
    axe_script,
    box,
    button,
    cell,
    expect_in_view,
    paste,
    shown,
)

pytestmark = pytest.mark.slow

PHONE = {"width": 320, "height": 568}
TALL_PHONE = {"width": 390, "height": 664}
SIDEWAYS = "document.documentElement.scrollWidth - document.documentElement.clientWidth"
HIDDEN_NOTICE = "notices.scrollHeight - notices.clientHeight"
VIOLATIONS = """async () => (await axe.run({ resultTypes: ["violations"] })).violations.map(
  ({ id, nodes }) => `${id}: ${nodes[0].html} ${nodes[0].failureSummary}`
)"""


@pytest.mark.parametrize(("width", "height"), [(1280, 800), (320, 568)])
def test_messages_stay_in_view_and_never_move_the_board(page, address, width, height):
    def check(selector):
        expect(page.locator(selector)).to_be_in_viewport(ratio=1)
        assert page.evaluate(SIDEWAYS) == page.evaluate(HIDDEN_NOTICE) == 0
        assert page.evaluate("card.offsetTop") == top

    page.set_viewport_size({"width": width, "height": height})
    page.goto(f"{address}?preset=expert&seed=1")
    shown(page)
    top = page.evaluate("card.offsetTop")
    page.get_by_role("button", name="Link").click()
    page.evaluate("scrollTo(0, 9999)")
    check("#error:has-text('Open a cell first')")
    cell(page, 3, 3).click()
    page.get_by_role("button", name="Link").click()
    check("#link")
    page.keyboard.press("Escape")
    page.keyboard.press("h")
    check("#message:has-text('row')")
    if width > 1000:
        expect(page.get_by_role("grid")).to_be_in_viewport(ratio=1)
    page.get_by_role("combobox", name="Board").select_option("custom")
    assert page.evaluate(SIDEWAYS) == 0
    page.get_by_role("link", name="Analyse").click()
    expect(page.get_by_role("table")).to_be_visible()
    assert page.evaluate(SIDEWAYS) == 0


def test_on_a_large_board_what_a_message_names_is_brought_into_view(page, address):
    def scroll_away():
        page.evaluate("scroller.scrollTo(0, 0)")

    page.set_viewport_size(PHONE)
    page.goto(f"{address}?rows=40&cols=40&mines=300&seed=1&start=39,35")
    expect_in_view(cell(page, 39, 35))
    for ruler, number in [("#row-numbers", "40"), ("#col-numbers", "36")]:
        expect(page.locator(ruler).get_by_text(number)).to_be_in_viewport()
    page.reload()
    expect_in_view(cell(page, 39, 35))
    scroll_away()
    page.keyboard.type("hp")
    expect_in_view(page.locator("#board .proved"))
    expect_in_view(page.locator("#board .proof").first)
    scroll_away()
    page.locator("#message button").first.click()
    expect_in_view(page.locator("#board .proved:focus"))
    page.get_by_role("gridcell", name="100% chance").first.evaluate(
        "cell => { cell.click(); scroller.scrollTo(0, 0); }"
    )
    expect(page.locator("#message")).to_contain_text("Needless")
    expect_in_view(page.locator("#board .exploded"))


def test_a_loss_leaves_the_mine_where_it_is_and_a_new_game_starts_at_its_corner(page, address):
    page.set_viewport_size(TALL_PHONE)
    page.goto(f"{address}?preset=expert&seed=1&start=0,0")
    shown(page)
    layout = deal("expert", seed=1, first_click="opening", start=(0, 0))
    mine = cell(page, int(layout[:, 22].argmax()), 22)
    mine.evaluate("cell => cell.scrollIntoView({ block: 'center', inline: 'center' })")
    mine.click()
    place = mine.bounding_box()
    expect(page.locator("#message")).to_contain_text("was proved safe")
    expect_in_view(mine)
    assert mine.bounding_box() == place
    page.keyboard.press("n")
    assert set(shown(page)) == {"#"}
    assert page.evaluate("[scroller.scrollLeft, scroller.scrollTop]") == [0, 0]


@pytest.mark.parametrize("path", ["analyse.html"])
@pytest.mark.parametrize("size", [PHONE, TALL_PHONE], ids=["small", "tall"])
def test_on_a_phone_the_notes_and_the_steps_stay_in_view_with_the_answer(page, size):
    def load(text):
        box(page).focus()  # which scrolls to it
        paste(page, text)
        expect(box(page)).to_have_value(text)
        shown(page)

    page.set_viewport_size(size)
    page.get_by_label("Marks").fill("q=hidden")
    load("30x16x99\n" + ("H" * 30 + "\n") * 16)
    load("0" + "q" * 15 + "\n" + ("q" * 16 + "\n") * 15)
    for words in ("Mines stays at 99", "read with the marks q=hidden"):
        expect(page.get_by_text(words)).to_be_in_viewport(ratio=1)
    expect_in_view(page.locator("#board .proved"))
    load(played(RECORDED_LAYOUT, RECORDED_CLICKS).decode())
    for mark in ("played", "played", "exploded"):
        for name in ("Previous", "Next"):
            expect_in_view(button(page, name))
        expect(page.get_by_role("combobox", name="Guess")).to_be_in_viewport(ratio=1)
        expect_in_view(page.locator(f"#board .{mark}"))
        button(page, "Next").dispatch_event("click")
        shown(page)


def test_an_answer_is_brought_into_view_unless_the_user_is_drawing(page, address):
    page.set_viewport_size(PHONE)
    page.goto(f"{address}analyse.html")
    shown(page)
    hidden_rows = ("H" * 30 + "\n") * 29
    for corner, mark in [("0", "proved"), ("8", "fault")]:
        page.evaluate("scroller.scrollTo(0, 0)")
        page.get_by_label("Paste a position").focus()
        paste(page, f"30x30x99\n{hidden_rows}{'H' * 29}{corner}\n")
        expect_in_view(page.locator(f"#board .{mark}"))
    cell(page, 0, 0).press("1")
    shown(page)
    expect_in_view(cell(page, 0, 0))


def test_a_long_error_is_shown_whole_on_a_phone(page):
    page.set_viewport_size(PHONE)
    paste(page, f"1,#\n#,{'w' * 60}\n")
    expect(page.get_by_role("alert")).to_contain_text("wwww")
    expect(page.get_by_role("alert")).to_be_in_viewport(ratio=1)
    assert page.evaluate(SIDEWAYS) == page.evaluate(HIDDEN_NOTICE) == 0
    button(page, "Close this message").click()
    expect(page.locator("#message")).to_be_visible()


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_axe_finds_no_fault(page, scheme):
    def check(words):
        expect(page.locator("#notices")).to_contain_text(words)
        if not page.evaluate("'axe' in window"):
            page.evaluate(script)
        assert page.evaluate(VIOLATIONS) == []

    script = axe_script()
    page.emulate_media(color_scheme=scheme)
    page.get_by_role("combobox", name="Board").select_option("custom")
    cell(page, 0, 0).click()
    page.keyboard.type("ph")
    check("proved safe")
    cell(page, 2, 0).click()
    button(page, "Link").click()
    expect(page.get_by_label("Link to this game")).to_be_visible()
    check("Needless")
    page.keyboard.press("Escape")
    paste(page, "4x3x4\n1HHH\nHHHH\nHHH2\n")
    check("A guess is due")
    cell(page, 0, 0).press("7")
    check("No layout fits")
    paste(page, played(RECORDED_LAYOUT, RECORDED_CLICKS).decode())
    check("Worse")

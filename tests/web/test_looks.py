import pytest
from playwright.sync_api import expect

from tests.web.harness import axe_script, cell, paste, shown

pytestmark = pytest.mark.other_programs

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
    page.keyboard.press("h")
    check("#message:has-text('row')")
    if width > 1000:
        expect(page.get_by_role("grid")).to_be_in_viewport(ratio=1)
    page.get_by_role("combobox", name="Board").select_option("custom")
    assert page.evaluate(SIDEWAYS) == 0
    page.get_by_role("link", name="Analyse").click()
    expect(page.get_by_role("table")).to_be_visible()
    assert page.evaluate(SIDEWAYS) == 0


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
    check("needless")
    paste(page, "4x3x4\n1HHH\nHHHH\nHHH2\n")
    check("A guess is due")
    cell(page, 0, 0).press("7")
    check("No layout fits")

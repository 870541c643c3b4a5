"""The main flow in a second engine. Playwright drives only its own builds of Firefox."""

import pytest

from tests.support import need_program
from tests.web.harness import FLOODED, STYLES

pytestmark = pytest.mark.slow


@pytest.fixture
def firefox():
    program, driver = need_program("firefox-esr", "firefox"), need_program("geckodriver")
    from selenium import webdriver

    options = webdriver.FirefoxOptions()
    options.binary_location = program
    options.add_argument("--headless")
    options.set_preference("network.proxy.type", 0)
    options.set_preference("network.dns.disabled", True)  # so it reaches only our address
    with webdriver.Firefox(options, webdriver.FirefoxService(driver)) as browser:
        browser.implicitly_wait(30)
        yield browser


def test_a_game_a_link_and_an_analysis(firefox, address):
    from selenium.webdriver import ActionChains

    def find(selector):
        return firefox.find_element("css selector", selector)

    def cell(row, col, label=""):
        return find(f"[aria-label^='Row {row + 1}, column {col + 1}: {label}']")

    def shown():
        find("#board[aria-busy=false]")
        styles = firefox.execute_script(
            "return [...document.querySelectorAll('[role=gridcell]')].map(c => c.classList[0])"
        )
        return "".join(STYLES.get(style, style[-1]) for style in styles)

    def hands():
        return ActionChains(firefox, duration=0)

    firefox.get(address)
    cell(0, 0).click()
    assert shown() == FLOODED
    firefox.get(f"{address}?preset=beginner")
    assert shown() == "#" * 81
    firefox.back()
    cell(0, 3, "1")
    firefox.refresh()
    assert shown() == FLOODED
    hands().context_click(cell(2, 5)).click(cell(2, 4)).send_keys("h").perform()
    cell(0, 5, "hidden, suggested, safe").click()
    find("[data-status=won]")
    assert "You won" in find("#message").text
    find("nav a[href]").click()
    find("#from-game").click()
    hands().click(cell(0, 4, "hidden, 100%")).send_keys("1").perform()
    find(".fault")
    assert "No layout fits" in find("#error").text

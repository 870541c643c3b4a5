"""A server on loopback, and a browser that looks at it."""

import json
import os
import re
import subprocess
import sys
from contextlib import contextmanager
from http.client import HTTPConnection
from pathlib import Path
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.support import need_program

LAYOUT = "....*.\n......\n*....*\n"
FLOODED = "0001##" + "11012#" + "#1001#"
# After the start, a worse guess that is safe and a needless one that is a mine.
RECORDED_LAYOUT = [".*..", "*...", "...*"]
RECORDED_CLICKS = [("open", (0, 0)), ("open", (1, 1)), ("open", (0, 1))]
STYLES = {"hidden": "#", "flag": "F", "blank": "0", "mine": "*", "exploded": "X", "wrong": "W"}

expect.set_options(timeout=20_000)


@contextmanager
def serving(*arguments, stderr=None):
    """Yields the address, and the process."""
    program = [sys.executable, "-m", "fastmines", "play", "--no-browser", "--port", "0"]
    words = [*program, *map(str, arguments)]
    with subprocess.Popen(words, stdout=subprocess.PIPE, stderr=stderr) as server:
        try:
            yield re.search(r"http://\S+", server.stdout.readline().decode())[0], server
        finally:
            server.kill()


def call(address, path, body=None, headers=None):
    connection = HTTPConnection(urlsplit(address).netloc, timeout=60)
    data = body if body is None or isinstance(body, bytes) else json.dumps(body)
    connection.request("GET" if body is None else "POST", f"/api/{path}", data, headers or {})
    response = connection.getresponse()
    answer = response.status, json.loads(response.read())
    connection.close()
    return answer


@contextmanager
def chromium():
    # The shell comes first, as it spends no time on a window of its own.
    program = need_program(
        "chromium-headless-shell", "chromium", "chromium-browser", "google-chrome"
    )
    with sync_playwright() as playwright:
        flags = ["--disable-gpu", "--disable-background-networking", "--disable-component-update"]
        browser = playwright.chromium.launch(executable_path=program, args=flags)
        yield browser
        browser.close()


def axe_script():
    """The source of axe-core, which is not ours to ship."""
    if path := os.environ.get("FASTMINES_AXE"):
        return Path(path).read_text("utf-8")
    give_up = pytest.fail if os.environ.get("FASTMINES_REQUIRE_TOOLS") else pytest.skip
    give_up("set FASTMINES_AXE to axe.min.js, from npm's axe-core")


def cell(page, row, col):
    return page.locator(f"[role=gridcell][aria-label^='Row {row + 1}, column {col + 1}:']")


def shown(page):
    """The board as the server spells it, once every click has been answered."""
    expect(page.locator("[role=grid]")).to_have_attribute("aria-busy", "false")
    styles = page.locator("[role=gridcell]").evaluate_all(
        "all => all.map(cell => cell.classList[0])"
    )
    return "".join(STYLES.get(style, style[-1]) for style in styles)


def start_custom(page, rows, cols, amount, unit="count"):
    page.get_by_role("combobox", name="Board").select_option("custom")
    for name, value in [("Rows", rows), ("Columns", cols), ("Mines", amount)]:
        page.get_by_role("spinbutton", name=name).fill(str(value))
    page.get_by_label("Unit").select_option(unit)
    page.get_by_role("button", name="New game").click()


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def field(page, name):
    return page.get_by_role("spinbutton", name=name)


def box(page):
    return page.get_by_label("Paste a position")


def centre(page, row, col):
    place = cell(page, row, col).bounding_box()
    return {"x": place["x"] + place["width"] / 2, "y": place["y"] + place["height"] / 2}


def marked(page, mark):
    return page.locator(f"#board .{mark}").evaluate_all(
        "all => all.map(cell => cell.ariaLabel.match(/\\d+/g).slice(0, 2).map(n => n - 1))"
    )


def paste(page, text):
    """Into whatever has the focus."""
    page.evaluate("(text) => navigator.clipboard.writeText(text)", text)
    page.keyboard.press("ControlOrMeta+v")


def drop(page, *paths):
    """Real files or folders, as from a file manager."""
    data = {"items": [], "files": [*map(str, paths)], "dragOperationsMask": 1}
    session = page.context.new_cdp_session(page)
    for kind in ("dragEnter", "dragOver", "drop"):
        session.send("Input.dispatchDragEvent", {"type": kind, "x": 5, "y": 5, "data": data})


def expect_in_view(target):
    """Whole on the screen, and under neither a ruler nor the messages."""
    expect(target).to_be_in_viewport(ratio=0.99)
    assert target.evaluate(
        """(cell) => {
          const { x, y } = cell.getBoundingClientRect();
          return document.elementFromPoint(x + 6, y + 6) === cell;
        }"""
    )

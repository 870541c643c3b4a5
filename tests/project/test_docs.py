"""The manual is true."""

import doctest
import inspect
import re

import pytest

import fastmines
from tests.support import ROOT

PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted((ROOT / "docs").rglob("*.md"))]


@pytest.mark.parametrize(
    "page", [page for page in PAGES if ">>>" in page.read_text("utf-8")], ids=lambda page: page.name
)
def test_the_examples_in_the_docs_are_true(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    text = page.read_text("utf-8").replace("```", "")
    examples = doctest.DocTestParser().get_doctest(text, {}, page.name, str(page), 0)
    results = doctest.DocTestRunner(optionflags=doctest.NORMALIZE_WHITESPACE).run(examples)
    assert results.attempted
    assert not results.failed


def test_arguments_that_the_docs_show_in_order_may_be_given_by_position():
    public = [getattr(fastmines, name) for name in fastmines.__all__]
    owners = [fastmines, *filter(inspect.isclass, public)]
    text, checked = "".join(page.read_text("utf-8") for page in PAGES), set()
    for name, arguments in re.findall(r"`(\w+)\(([^`]*=[^`]*)\)`", text):
        shown = [word.partition("=")[0] for word in arguments.partition(", *")[0].split(", ")]
        for function in filter(callable, (getattr(owner, name, None) for owner in owners)):
            signature = inspect.signature(function).parameters
            parameters = [one for one in signature.values() if one.name != "self"][: len(shown)]
            if [one.name for one in parameters] == shown:
                assert parameters[-1].kind != inspect.Parameter.KEYWORD_ONLY, name
                checked.add(name)
    assert checked >= {"flood", "fill_counts", "count_adjacent", "to_text", "rollouts"}


def anchors_in(page):
    text = re.sub(r"(?s)```.*?```", "", page.read_text("utf-8"))
    headings = re.findall(r"(?m)^#+ (.*)", text)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_link_leads_somewhere(page):
    broken = []
    for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        target = page.parent / path if path else page
        if not target.exists() or (anchor and anchor not in anchors_in(target)):
            broken.append(f"{path}#{anchor}")
    assert not broken


def test_every_page_that_the_code_names_is_there():
    sources = [path for path in (ROOT / "src").rglob("*") if path.suffix in (".py", ".pyx", ".pxd")]
    named = {
        page for path in sources for page in re.findall(r"docs/[\w/]+\.md", path.read_text("utf-8"))
    }
    assert named
    assert [page for page in named if not (ROOT / page).exists()] == []

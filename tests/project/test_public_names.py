"""Public means documented. `released_names.txt` lists those names, so that none goes unnoticed.

A line names a module, a class, a command or `routes`, and then what that offers.
"""

import argparse
import dataclasses
import inspect
import re
from importlib import import_module

import pytest

import fastmines
from fastmines._cli import COMMANDS
from tests.support import ROOT

LINES = (ROOT / "tests" / "released_names.txt").read_text().splitlines()
RELEASED = {owner: set(names) for owner, *names in map(str.split, LINES)}
MANUAL = "\n".join(
    page.read_text("utf-8") for page in [ROOT / "README.md", *(ROOT / "docs").glob("*.md")]
)
# Of these, only what is listed is public.
MODULES = ["fastmines.env", "fastmines.files", "fastmines.recordings"]
CLASSES = {
    name: value for name in fastmines.__all__ if inspect.isclass(value := getattr(fastmines, name))
}


def members_of(kind):
    """Those that we define, as opposed to those of `tuple`, `int` or `ValueError`."""
    ours = [base for base in kind.__mro__ if base.__module__.startswith("fastmines")]
    names = {name for base in ours for name in vars(base)}
    if dataclasses.is_dataclass(kind):
        names |= {field.name for field in dataclasses.fields(kind)}
    if kind is fastmines.FormatError:
        names |= set(vars(kind("")))
    return {name for name in names if not name.startswith("_")}


def flags_of(command):
    parser = argparse.ArgumentParser(add_help=False)
    import_module(f"fastmines._cli.{command}").configure(parser)
    parser.usage = None
    return set(re.findall(r"(?m)(?:^  |, )(--?[a-z][a-z-]*)", parser.format_help()))


def test_the_list_has_an_owner_for_everything():
    assert RELEASED.keys() == {"fastmines", *MODULES, *CLASSES, *COMMANDS, "routes"}


def test_the_package_offers_what_is_listed():
    assert set(fastmines.__all__) == RELEASED["fastmines"]


@pytest.mark.parametrize("module", MODULES)
def test_a_module_offers_what_is_listed(module):
    if module == "fastmines.env":
        pytest.importorskip("gymnasium")
    assert RELEASED[module] <= set(dir(import_module(module)))


@pytest.mark.parametrize("name", CLASSES)
def test_a_class_offers_what_is_listed(name):
    assert members_of(CLASSES[name]) == RELEASED[name]


@pytest.mark.parametrize("command", COMMANDS)
def test_a_command_takes_the_flags_that_are_listed(command):
    assert flags_of(command) == RELEASED[command]


def test_the_server_has_the_routes_that_are_listed():
    pytest.importorskip("starlette")
    from fastmines._web.app import make_app

    assert {route.path for route in make_app().routes if "/api/" in route.path} == RELEASED[
        "routes"
    ]


def test_the_manual_shows_every_name():
    code = " ".join(re.findall(r"(?s)```.*?```|`[^`]+`", MANUAL))
    shown = set(re.findall(r"--?[a-z][a-z-]*|/api/[\w/{}]+|\w+", code))
    assert {owner: names - shown for owner, names in RELEASED.items() if names - shown} == {}

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

import fastmines
from fastmines._cli import COMMANDS
from tests.support import ROOT, python

# Freezing takes half a minute.
pytestmark = pytest.mark.slow

PROGRAM = """
import json, sys
import fastmines

if sys.argv[1:]:
    from fastmines._cli import main
    sys.exit(main())
for name in fastmines.__all__:
    getattr(fastmines, name)
game = fastmines.Game("beginner", seed=7, start=(0, 0))
best = fastmines.analyze(game.view, mines=10, strategy="deep").best
wins = fastmines.simulate("expert", 500, seed=1).wins
print(json.dumps([fastmines.BACKEND, fastmines.available_backends(), best, wins]))
"""


@pytest.fixture(scope="module")
def frozen(tmp_path_factory):
    folder = tmp_path_factory.mktemp("frozen")
    (folder / "game.py").write_text(PROGRAM)
    extras = [f"--exclude-module={name}" for name in ("matplotlib", "distributed", "IPython")]
    done = python("-m", "PyInstaller", "game.py", *extras, cwd=folder)
    assert done.returncode == 0, done.stderr
    return folder / "dist/game" / ("game.exe" if sys.platform == "win32" else "game")


def output_of(*words, backend=""):
    env = os.environ | {"FASTMINES_BACKEND": backend}
    done = subprocess.run(words, input="", capture_output=True, text=True, env=env)
    assert done.returncode == 0, done.stderr
    return done.stdout


@pytest.mark.parametrize("backend", ["", *fastmines.available_backends()])
def test_a_frozen_game_keeps_every_back_end_and_its_results(frozen, backend):
    unfrozen = output_of(sys.executable, "-c", PROGRAM, backend=backend)
    assert json.loads(output_of(frozen, backend=backend)) == json.loads(unfrozen)


@pytest.mark.parametrize("name", COMMANDS)
def test_a_frozen_program_has_every_command(frozen, name):
    assert f"fastmines {name}" in output_of(frozen, name, "--help")


def test_a_frozen_program_reads_files_and_holds_the_browser_game(frozen):
    words = ["analyze", ROOT / "examples/board.json"]
    assert output_of(frozen, *words) == output_of(sys.executable, "-m", "fastmines", *words)
    page = Path(fastmines.__file__).with_name("_web") / "page"
    assert set(os.listdir(frozen.parent / "_internal/fastmines/_web/page")) == set(os.listdir(page))

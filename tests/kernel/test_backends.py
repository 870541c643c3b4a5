import re
import shutil
import sys
from importlib import import_module
from pathlib import Path

import pytest

import fastmines
from fastmines._kernel.base import cpu
from tests.support import ROOT, python

STAMP = b"fastmines back end: "
OTHERS = [name for name in fastmines.available_backends() if name != fastmines.BACKEND]
needs_avx2 = pytest.mark.skipif(
    fastmines.available_backends() != ["portable", "sse2", "avx2"], reason="needs all x86 builds"
)


# A run for each of these, so that the runs spread over the cores.
FOLDERS = [f"tests/kernel/{name}" for name in ("analysis", "play", "reveal", "strategy")]
PARTS = {folder: [folder] for folder in FOLDERS} | {
    "the rest": [f"--ignore={folder}" for folder in FOLDERS]
}


@pytest.mark.parametrize("part", PARTS)
@pytest.mark.parametrize("backend", OTHERS)
def test_every_other_back_end_gives_the_same_answers(backend, part):
    options = ["-q", "-p", "no:cacheprovider", "-m", "every_backend and not slow"]
    done = python("-m", "pytest", *options, *PARTS[part], env={"FASTMINES_BACKEND": backend})
    assert done.returncode == 0, done.stdout + done.stderr


@pytest.mark.every_backend
@pytest.mark.skipif(
    sys.platform == "win32" and STAMP not in Path(cpu.__file__).read_bytes(),
    reason="MSVC's builds have no stamp",
)
def test_every_module_was_compiled_for_the_running_back_end():
    kernel = ROOT / "src" / "fastmines" / "_kernel"
    own = []
    for path in kernel.glob("*/*.pyx"):
        built = Path(import_module(f"fastmines._kernel.{path.parent.name}.{path.stem}").__file__)
        stamps = set(re.findall(STAMP + rb"(\w+)", built.read_bytes()))
        if built.parents[1].name == "_kernel":
            assert stamps <= {cpu.BASELINE.encode()}, built
        else:
            assert stamps == {fastmines.BACKEND.encode()}, built
            own.append(built)
    assert len(own) > 20


def test_a_module_that_is_built_once_knows_no_vector():
    """A struct that holds one has another size on each back end."""

    def interfaces(path):
        for dots, name in re.findall(r"^from (\.+)([\w.]+) cimport", path.read_text("utf-8"), re.M):
            yield path.parents[len(dots) - 1].joinpath(*name.split(".")).with_suffix(".pxd")

    for path in (ROOT / "src" / "fastmines" / "_kernel").glob("*/*.pyx"):
        built = Path(import_module(f"fastmines._kernel.{path.parent.name}.{path.stem}").__file__)
        if built.parents[1].name == "_kernel":
            seen = [path, *filter(Path.exists, [path.with_suffix(".pxd")])]
            for source in seen:
                seen += set(interfaces(source)) - set(seen)
            assert not {"lanes", "tile"} & {source.stem for source in seen}, path


def run_without(pattern, folder, script, backend=""):
    """Run a script on a copy of the package from which some compiled files are gone."""
    # The default way to copy needs a call that Wine lacks.
    shutil.copytree(fastmines.__path__[0], folder / "fastmines", copy_function=shutil.copy)
    for path in list(folder.glob(f"fastmines/_kernel/{pattern}")):
        path.unlink()
    env = {"PYTHONPATH": str(folder), "FASTMINES_BACKEND": backend}
    return python("-c", f"from fastmines import *; {script}", env=env)


@needs_avx2
def test_a_missing_build_is_neither_offered_nor_reported(tmp_path):
    done = run_without("avx2/*/*", tmp_path, "print(BACKEND, *available_backends())")
    assert done.stdout == "sse2 portable sse2\n"


@needs_avx2
def test_a_missing_module_is_not_taken_from_another_build(tmp_path):
    done = run_without("avx2/solver/frontier.*", tmp_path, "")
    assert "No module named 'fastmines._kernel.solver.frontier'" in done.stderr


@needs_avx2
def test_a_baseline_that_is_compiled_for_avx2_is_listed_once(monkeypatch):
    monkeypatch.setattr("fastmines._kernel.base.cpu.BASELINE", "avx2")
    assert fastmines.available_backends() == ["portable", "avx2"]


def test_an_unknown_back_end_lists_the_known_ones():
    done = python("-c", "import fastmines", env={"FASTMINES_BACKEND": "mmx"})
    assert f"'mmx', but this machine offers {fastmines.available_backends()[0]}" in done.stderr

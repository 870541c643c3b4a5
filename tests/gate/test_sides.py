"""Each side must run its own code. Tracing stands in for Callgrind here, which is quicker."""

import ensurepip
import json
import os
import sys
import venv
from pathlib import Path

import pytest

from fastmines._gate import project, sides
from fastmines._gate.processes import run_together
from tests.gate.projects import Repository, packages_of
from tests.support import command, needs_linux

pytestmark = [pytest.mark.slow, needs_linux, pytest.mark.usefixtures("quickly")]

TEST = """
    import shop

    def test_price(benchmark):
        benchmark.pedantic(shop.price, rounds=2)
"""
FINDER = """
import sys
from importlib.util import spec_from_file_location

class Finder:
    def find_spec(self, name, path, target=None):
        return spec_from_file_location(name, {file!r}) if name == "by_hook" else None

sys.meta_path.insert(0, Finder())
"""


@pytest.fixture
def packages(tmp_path, monkeypatch):
    """A further site-packages folder of the running Python."""
    venv.create(tmp_path / "venv")
    folder = packages_of(tmp_path / "venv")
    folders = [folder, *project.site_folders()]
    monkeypatch.setattr(sides, "site_folders", lambda: folders)
    monkeypatch.syspath_prepend(folder)
    return Path(folder)


def changed_shop(tmp_path, module, **more):
    files = {module: "def price(): return 1", "tests/test_speed.py": TEST}
    shop = Repository(tmp_path / "repository", files | more)
    shop.replace(module, "1", "2")
    return shop


def test_each_side_runs_its_own_code_however_that_is_installed(tmp_path, packages, monkeypatch):
    files = {
        "by_path": "lib/by_path/__init__.py",
        "by_hook": "code/__init__.py",
        "in_src": "src/in_src/__init__.py",
        "built": "parts/built/__init__.py",
    }
    code = "def price(): return 1"
    library = Repository(tmp_path / "library", {"in_submodule.py": code})
    names = [*files, "in_submodule"]
    tests = {
        f"tests/test_{name}.py": TEST.replace("shop", name).replace("test_price", f"test_{name}")
        for name in names
    }
    more = tests | {".gitattributes": "tests export-ignore"}
    shop = Repository(tmp_path / "repository", dict.fromkeys(files.values(), code) | more)
    shop.git("submodule", "--quiet", "add", library.folder, "vendor")
    shop.commit()
    for file in [*files.values(), "vendor/in_submodule.py"]:
        shop.replace(file, "1", "2")

    (packages / "hook.py").write_text(FINDER.format(file=str(shop.folder / files["by_hook"])))
    (packages / "shop.pth").write_text(f"{shop.folder / 'lib'}\nimport hook")
    monkeypatch.syspath_prepend(shop.folder / "lib")
    for installed_copy in ("in_src.py", "built.py"):
        (packages / installed_copy).write_text("def price(): return 2")
    monkeypatch.setenv("PYTHONPATH", str(shop.folder / "vendor"))
    monkeypatch.setenv("GIT_INDEX_FILE", str(shop.folder / ".git/index"))  # as in a hook
    site = "$(python -c 'import site; print(site.getsitepackages()[0])')"

    before = shop.contents()
    _, found = shop.verdicts(shop.folder / "tests", "--build", f'cp -r parts/built "{site}"')
    verdicts = {name: test["verdict"] for name, test in found.items()}
    assert verdicts == {f"test_{name}": "OUTPUT CHANGED" for name in names}
    assert shop.contents() == before
    assert not Path(packages_of(sys.prefix), "built").exists()


@pytest.mark.parametrize("module", ["lib/shop/__init__.py", "deep/down/shop.py"])
def test_an_installed_copy_that_hides_the_project_is_refused(tmp_path, packages, module):
    shop = changed_shop(tmp_path, module)
    (packages / "shop.py").write_text("def price(): return 2")
    if module.startswith("deep"):
        (record := packages / "shop-1.dist-info").mkdir()
        (record / "METADATA").write_text("Name: shop")
        (record / "RECORD").write_text("shop.py,,")
        (record / "direct_url.json").write_text(json.dumps({"url": shop.folder.as_uri()}))
    done = shop.gate()
    assert done.returncode == 2
    assert f"ran {packages / 'shop.py'}, not its own copy" in done.stderr


def test_an_id_that_the_base_lacks_does_not_hide_the_others(tmp_path):
    shop = changed_shop(tmp_path, "shop.py", **{"pytest.ini": "[pytest]\naddopts=--benchmark-skip"})
    shop.write({"tests/test_speed.py": TEST + TEST.replace("test_price", "test_more")})
    ids = ["test_speed.py::test_more", "test_speed.py::test_price"]
    done = command("gate", *ids, "--base", "HEAD", "--json", cwd=shop.folder / "tests")
    verdicts = {test["test"]: test["verdict"] for test in json.loads(done.stdout)["tests"]}
    assert verdicts == {f"tests/{ids[0]}": "new", f"tests/{ids[1]}": "OUTPUT CHANGED"}


def test_pip_can_hide_the_users_packages_from_a_build(tmp_path, monkeypatch):
    """With the pip of a fresh environment, since pips differ in how they isolate a build."""
    if not (wheels := list(Path(ensurepip.__path__[0], "_bundled").glob("pip-*.whl"))):
        pytest.skip("this Python comes without pip")
    monkeypatch.setenv("PYTHONPATH", str(wheels[0]))
    side = sides.Side(
        "a side",
        tmp_path / "side",
        project.Project(Repository(tmp_path / "a", {"a": ""}).folder, tmp_path),
        [],
    )
    settings = '[build-system]\nrequires = []\nbuild-backend = "maker"\nbackend-path = ["."]'
    (side.tree / "pyproject.toml").write_text(settings)
    (side.tree / "maker.py").write_text(
        "import importlib.util, sys; sys.exit(f'found {importlib.util.find_spec(\"pytest\")}')"
    )
    run_together([build := side.build("pip install --no-index --no-deps .")])
    assert "found None" in build.last_output()


def test_a_base_that_runs_no_benchmark_is_no_pass(tmp_path):
    shop = Repository(tmp_path, {"README": ""})
    shop.write({"shop.py": "def price(): return 1", "test_speed.py": TEST})
    done = shop.gate()
    assert done.returncode == 2
    assert "The base cannot run it." in done.stdout
    assert "test_price: ModuleNotFoundError: No module named 'shop'" in done.stdout


@pytest.mark.parametrize(
    ("words", "phrases"),
    [
        (["-k", "nothing"], ["found no test", "deselected 1"]),
        (["--no-such-option"], ["cannot collect", "--no-such-option"]),
        (["--build", "echo no compiler; false"], ["build failed", "no compiler"]),
        (["--base", "nowhere"], ["no revision 'nowhere'"]),
        (["--threshold", "nan"], ["invalid percentage"]),
    ],
)
def test_what_cannot_be_compared_has_status_2(tmp_path, words, phrases):
    done = changed_shop(tmp_path, "shop.py").gate(*words)
    assert (done.returncode, done.stdout) == (2, "")
    assert all(phrase in done.stderr for phrase in phrases), done.stderr
    assert "Traceback" not in done.stderr


def test_a_compiled_module_that_git_ignores_calls_for_a_build(tmp_path):
    shop = changed_shop(tmp_path, "shop/__init__.py", **{".gitignore": "*.so"})
    shop.write({"shop/_speedups.abi3.so": ""})
    done = shop.gate()
    assert done.returncode == 2
    assert "shop/_speedups.abi3.so, so each side must build its own" in done.stderr


def test_an_error_is_reported_in_json_too(tmp_path):
    done = changed_shop(tmp_path, "shop.py").gate("--base", "HEAD~1", "--json")
    assert done.returncode == 2
    assert json.loads(done.stdout) == {"status": 2, "error": "git knows no revision 'HEAD~1'"}


def test_a_side_can_ask_git_for_its_version(tmp_path):
    pytest.importorskip("setuptools_scm")
    tests = """
        import setuptools_scm
        VERSION = setuptools_scm.get_version()
        def test_version(benchmark): benchmark(lambda: VERSION[:3])
    """
    shop = Repository(tmp_path, {"test_it.py": tests, "a": ""})
    shop.git("tag", "v1.2")
    shop.write({"a": "changed"})
    (note, _) = shop.verdicts()[1]["test_version"]["notes"]
    assert note == "value is '1.2' on the base, and '1.3' on the working tree."


def hide_both_plugins(patch):
    for name in ("pytest_benchmark.plugin", "pytest_codspeed"):
        patch.setitem(sys.modules, name, None)


@pytest.mark.parametrize(
    ("lack", "phrase"),
    [
        (lambda patch: patch.setenv("PATH", os.devnull), "apt install valgrind"),
        (lambda patch: patch.setattr(sys, "platform", "darwin"), "Linux container"),
        (hide_both_plugins, "[gate]"),
    ],
)
def test_a_missing_tool_says_how_to_get_it(monkeypatch, lack, phrase):
    lack(monkeypatch)
    done = command("gate", "--base", "HEAD")
    assert done.returncode == 2
    assert phrase in done.stderr

"""Small git repositories, such as a user of the gate has."""

import json
import subprocess
import sysconfig
import textwrap

from fastmines._gate.sides import Side
from tests.support import command, need_program

BUILD = "cc -O2 -shared -fPIC src/shop/mix.c -o src/shop/libmix.so"
SHOP = {
    ".gitignore": "*.so\n",
    "src/shop/mix.c": """
        unsigned stir(unsigned steps) {
            unsigned state = 1;
            while (steps--) state = state * 69069 + steps;
            return state;
        }

        unsigned mix(unsigned steps) {
            volatile unsigned spare = stir(0);
            return stir(steps);
        }
    """,
    "src/shop/__init__.py": """
        import ctypes

        library = ctypes.CDLL(__path__[0] + "/libmix.so")

        def squares(count):
            return sum(number * number for number in range(count))

        def total(count):
            # more
            return squares(count)

        def ordered(words):
            return sorted(set(words))
    """,
    "tests/test_speed.py": """
        import shop

        def test_python(benchmark):
            assert benchmark(shop.total, 2000) == 2664667000

        def test_compiled(benchmark):
            assert benchmark(shop.library.mix, 200_000)

        def test_strings(benchmark):
            def words():
                return ([str(number % 700) for number in range(1000)],), {}

            assert len(benchmark.pedantic(shop.ordered, setup=words, rounds=3)) == 700
    """,
}


def contents_of(folder):
    """Every file, those of git too."""
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


class Repository:
    def __init__(self, folder, files):
        need_program("git")
        self.folder = folder
        folder.mkdir(exist_ok=True)
        self.git("init", "--quiet")
        self.write(files)
        self.commit()

    def git(self, *words):
        settings = ["user.name=test", "user.email=test@example.com", "commit.gpgSign=false"]
        settings += ["protocol.file.allow=always"]
        options = [word for setting in settings for word in ("-c", setting)]
        program = ["git", *options, *map(str, words)]
        return subprocess.check_output(program, cwd=self.folder, text=True)

    def write(self, files):
        for name, text in files.items():
            (self.folder / name).parent.mkdir(parents=True, exist_ok=True)
            (self.folder / name).write_text(textwrap.dedent(text))

    def replace(self, name, old, new):
        text = (self.folder / name).read_text()
        assert old in text
        (self.folder / name).write_text(text.replace(old, new))

    def commit(self):
        self.git("add", "--all")
        self.git("commit", "--quiet", "--message", "A change")

    def contents(self):
        return contents_of(self.folder)

    def gate(self, *words, env=None):
        need_program("valgrind")
        return command("gate", "--base", "HEAD", *words, cwd=self.folder, env=env)

    def verdicts(self, *words):
        """The exit status, and each test's entry by its function's name."""
        done = self.gate("--json", *words)
        report = json.loads(done.stdout)
        assert "tests" in report, done.stderr
        assert report["status"] == done.returncode
        return done.returncode, {test["test"].split("::", 1)[-1]: test for test in report["tests"]}


def slow_down_by_five_percent(shop):
    shop.replace("src/shop/__init__.py", "# more", "squares(count // 20 + 4)")
    shop.replace("src/shop/mix.c", "stir(0)", "stir(steps / 20)")


def packages_of(venv):
    return sysconfig.get_path("purelib", "venv", {"base": str(venv)})


def count_by_tracing(monkeypatch):
    real = Side.pytest

    def traced(side, task, **options):
        return real(side, "trace" if task == "count" else task, **options)

    monkeypatch.setattr(Side, "pytest", traced)

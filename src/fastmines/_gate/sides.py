"""One side of the comparison: a copy of the project, with a Python environment of its own."""

import json
import os
import re
import shutil
import sysconfig
import tempfile
import venv
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import asdict
from pathlib import Path

from fastmines._gate import GateError, probe, trees
from fastmines._gate.probe import steadiness
from fastmines._gate.probe.records import Listing, Measurement, Outcome, Plan, Task, file_of
from fastmines._gate.processes import Program
from fastmines._gate.project import Project, site_folders
from fastmines._kernel.base import callgrind

PROBE = "_fastmines_probe"
# The probe knows the marker itself, and a side that is an older fastmines lacks the plugin.
WITHOUT_OUR_PLUGIN = ["-p", "no:fastmines", "-o", "required_plugins="]
CALLGRIND = [
    "valgrind",
    "--command-line-only=yes",
    "--tool=callgrind",
    "--instr-atstart=no",
    "--fair-sched=try",
    "--vgdb=no",
    "--separate-recs=1",
    "--compress-strings=no",
    "--compress-pos=no",
]


class Run:
    """One run of pytest, and what it has recorded so far."""

    def __init__(self, title: str, program: Program) -> None:
        self.title, self.program = title, program
        self.listing: Listing | None = None
        self.outcomes: dict[str, Outcome] = {}
        self.current_test: str | None = None
        self.bytes_read = 0

    def read(self) -> None:
        with self.program.log.with_name("records").open("rb") as file:
            file.seek(self.bytes_read)
            lines = [line for line in file if line.endswith(b"\n")]  # the last may be half written
        self.bytes_read += sum(map(len, lines))
        for line in lines:
            match json.loads(line):
                case {"listing": listing}:
                    self.listing = Listing(**listing)
                case {"started": test}:
                    self.current_test = test
                case {"finished": test, "outcome": outcome}:
                    outcome["calls"] = [Measurement(**call) for call in outcome["calls"]]
                    self.outcomes[test], self.current_test = Outcome(**outcome), None
                case {"stray": file}:
                    raise GateError(
                        f"{self.title} ran {file}, not its own copy of that code: install the "
                        "project with pip install -e, or add --build 'pip install --no-deps .'"
                    )

    def read_last(self) -> None:
        """Once pytest has ended, a test that is still running has crashed."""
        self.read()
        if self.current_test:
            error = f"pytest stopped during this test, with status {self.program.status}"
            if b"valgrind: Unrecognised instruction" in self.program.log.read_bytes():
                error = "Valgrind does not know one of its instructions, such as those of AVX-512"
            self.outcomes[self.current_test] = Outcome(error=error)


class Side:
    def __init__(self, title: str, folder: Path, project: Project, arguments: list[str]) -> None:
        self.title, self.folder, self.project = title, folder, project
        self.tree, self.venv = folder / "tree", folder / "venv"
        inside = re.compile(rf"(?<![^=]){re.escape(str(project.repository))}(?![^/])")
        self.arguments = [inside.sub(lambda _: str(self.tree), word) for word in arguments]
        (self.tree / project.folder).mkdir(parents=True)
        self._make_venv()
        self.environment = self._environment()
        self.values = folder.with_name("values")
        self.values.mkdir(exist_ok=True)
        self.listing = Listing()
        self.first_paths: set[Path] = set()
        # These two go into each `Plan`, which explains them.
        self.numbered: list[str] = []
        self.unchecked: list[str] = []

    def _make_venv(self) -> None:
        """It sees the user's packages, but what a build installs lands here and comes first."""
        venv.create(self.venv, symlinks=True)
        packages = Path(sysconfig.get_path("purelib", "venv", {"base": str(self.venv)}))
        shutil.copytree(probe.__path__[0], packages / PROBE)
        shutil.copy(callgrind.__file__, packages / PROBE)
        lines = [str(self.tree / folder) for folder in self.project.import_folders()]
        # To isolate a build, pip reads this file again and removes the paths that it then adds.
        # The empty set of known paths makes it add them, though they are there already.
        lines += [f"import site; site.addsitedir({folder!a}, set())" for folder in site_folders()]
        # Python reads these files in the order of their names.
        (packages / "~fastmines.pth").write_text("\n".join(lines), "locale")
        for name in ("pip", "pip3"):
            (self.venv / "bin" / name).write_text('#!/bin/sh\nexec python -m pip "$@"\n')
            (self.venv / "bin" / name).chmod(0o755)

    def _environment(self) -> dict[str, str]:
        variables = steadiness.ENVIRONMENT | trees.environment_outside_git()
        variables.pop("PYTHONDONTWRITEBYTECODE", None)  # compiling under Valgrind is slow
        variables.pop("PYTEST_XDIST_WORKER", None)  # pytest-benchmark would make no rounds
        paths = filter(None, variables.get("PYTHONPATH", "").split(os.pathsep))
        places = [(self.project.place_of(path), os.path.abspath(path)) for path in paths]
        return variables | {
            "PATH": os.pathsep.join([str(self.venv / "bin"), *os.get_exec_path()]),
            "PWD": str(self.tree / self.project.folder),
            "PYTHONHASHSEED": "0",
            "PYTHONPATH": os.pathsep.join(str(self.tree / (own or path)) for own, path in places),
            "VIRTUAL_ENV": str(self.venv),
        }

    def build(self, command: str) -> Program:
        folder, log = self.tree / self.project.folder, self.folder / "build.log"
        return Program(["/bin/sh", "-c", command], folder, self.environment, log, has_children=True)

    def pytest(
        self,
        task: Task,
        *,
        targets: list[str] | None = None,
        tests: Sequence[str] = (),
        measured: Sequence[str] = (),
    ) -> Run:
        output, project = Path(tempfile.mkdtemp(dir=self.folder)), self.project
        if tests:  # other test modules are not even imported
            targets = list(dict.fromkeys(str(self.tree / file_of(test)) for test in tests))
        plan = Plan(
            task=task,
            tree=str(self.tree),
            repository=str(project.repository),
            environments=project.environments,
            installed_names=project.installed_names,
            output=str(output),
            values=str(self.values),
            arguments=[f"--basetemp={output / 'tmp'}", *WITHOUT_OUR_PLUGIN, *self.arguments],
            numbered=self.numbered,
            targets=targets,
            tests=list(tests),
            measured=list(measured),
            whole=self.listing.whole,
            unchecked=self.unchecked,
        )
        (output / "plan").write_text(json.dumps(asdict(plan)), "utf-8")
        (output / "records").touch()
        command = [str(self.venv / "bin" / "python"), "-P", "-m", PROBE, str(output / "plan")]
        if task == "count":
            command = [*CALLGRIND, f"--callgrind-out-file={output}/callgrind.%p", *command]
        # Later runs compile nothing to disk, where the other side or the next pass would find it.
        variables = self.environment | ({} if task == "list" else {"PYTHONDONTWRITEBYTECODE": "1"})
        folder = self.tree / project.folder
        return Run(self.title, Program(command, folder, variables, output / "log"))

    def forget_earlier_passes(self) -> None:
        """Remove what tests have added to the tree since the first call, such as a cache."""
        paths = set(self.tree.rglob("*"))
        self.first_paths = self.first_paths or paths
        for path in sorted(paths - self.first_paths, reverse=True):
            with suppress(OSError):  # a test may leave a folder read-only
                path.rmdir() if path.is_dir() and not path.is_symlink() else path.unlink()

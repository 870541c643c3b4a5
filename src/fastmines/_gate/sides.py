"""One side of the comparison: a copy of the project, with a Python environment of its own."""

import json
import os
import re
import shutil
import sysconfig
import tempfile
import venv
from dataclasses import asdict, dataclass, field
from pathlib import Path

from fastmines._gate import GateError, probe, trees
from fastmines._gate.probe import steadiness
from fastmines._gate.probe.records import Listing, Measurement, Plan, Task
from fastmines._gate.processes import Program
from fastmines._gate.project import Project, site_folders
from fastmines._kernel.base import callgrind

PROBE = "_fastmines_probe"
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


@dataclass
class Outcome:
    """What one run of pytest recorded."""

    listing: Listing | None = None
    measurements: dict[str, Measurement] = field(default_factory=dict)


class Side:
    def __init__(self, title: str, folder: Path, project: Project, arguments: list[str]) -> None:
        self.title, self.folder, self.project = title, folder, project
        self.tree, self.venv = folder / "tree", folder / "venv"
        inside = re.compile(rf"(?<![^=]){re.escape(str(project.repository))}(?![^/])")
        self.arguments = [inside.sub(lambda _: str(self.tree), word) for word in arguments]
        (self.tree / project.folder).mkdir(parents=True)
        self._make_venv()
        self.environment = self._environment()

    def _make_venv(self) -> None:
        """It sees the user's packages, but what a build installs lands here and comes first."""
        venv.create(self.venv, symlinks=True)
        packages = Path(sysconfig.get_path("purelib", "venv", {"base": str(self.venv)}))
        shutil.copytree(probe.__path__[0], packages / PROBE)
        shutil.copy(callgrind.__file__, packages / PROBE)
        lines = [str(self.tree / folder) for folder in self.project.import_folders()]
        lines += [f"import site; site.addsitedir({folder!a})" for folder in site_folders()]
        # Python reads these files in the order of their names.
        (packages / "~fastmines.pth").write_text("\n".join(lines), "locale")
        for name in ("pip", "pip3"):
            (self.venv / "bin" / name).write_text('#!/bin/sh\nexec python -m pip "$@"\n')
            (self.venv / "bin" / name).chmod(0o755)

    def _environment(self) -> dict[str, str]:
        variables = steadiness.ENVIRONMENT | trees.environment_outside_git()
        variables.pop("PYTHONDONTWRITEBYTECODE", None)  # compiling under Valgrind is slow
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
        self, task: Task, *, targets: list[str] | None = None, tests: list[str] | None = None
    ) -> Program:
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
            arguments=[f"--basetemp={output / 'tmp'}", *self.arguments],
            targets=targets,
            tests=tests,
        )
        (output / "plan").write_text(json.dumps(asdict(plan)), "utf-8")
        (output / "records").touch()
        command = [str(self.venv / "bin" / "python"), "-P", "-m", PROBE, str(output / "plan")]
        if task == "count":
            command = [*CALLGRIND, f"--callgrind-out-file={output}/callgrind.%p", *command]
        return Program(command, self.tree / project.folder, self.environment, output / "log")

    def outcome_of(self, pytest: Program) -> Outcome:
        is_countable = b"valgrind: Unrecognised instruction" not in pytest.log.read_bytes()
        outcome = Outcome()
        for line in pytest.log.with_name("records").read_text("utf-8").splitlines():
            match json.loads(line):
                case {"listing": listing}:
                    outcome.listing = Listing(**listing)
                case {"started": test}:
                    error = f"pytest stopped during this test, with status {pytest.status}"
                    outcome.measurements[test] = Measurement(error=error, is_countable=is_countable)
                case {"finished": test, "measurement": measurement}:
                    outcome.measurements[test] = Measurement(**measurement)
                case {"stray": file}:
                    raise GateError(
                        f"{self.title} ran {file}, not its own copy of that code: install the "
                        "project with pip install -e, or add --build 'pip install --no-deps .'"
                    )
        return outcome


def file_of(test: str) -> str:
    return test.partition("::")[0]

"""Copies a revision and the working tree out of a git repository, which it only reads."""

import os
import shutil
import subprocess
from collections.abc import Iterator
from pathlib import Path

from fastmines._gate import GateError

_SUBMODULE_MODE = "160000"
_SETTINGS = ["core.hooksPath=/dev/null", "core.splitIndex=false", "core.sparseCheckout=false"]


def environment_outside_git() -> dict[str, str]:
    """A git hook sets these, and they would turn any git command on the user's index."""
    unwanted = {"GIT_DIR", "GIT_INDEX_FILE", "GIT_WORK_TREE", "GIT_PREFIX"}
    return {name: value for name, value in os.environ.items() if name not in unwanted}


def _git(folder: Path, *words: str, **variables: str) -> str:
    command = ["git", *(word for setting in _SETTINGS for word in ("-c", setting)), *words]
    env = environment_outside_git() | variables
    done = subprocess.run(command, cwd=folder, env=env, capture_output=True)
    if done.returncode:
        raise GateError(f"git {words[0]} failed in {folder}", os.fsdecode(done.stderr))
    return os.fsdecode(done.stdout).removesuffix("\n")


def find_repository(folder: Path) -> Path:
    if not shutil.which("git"):
        raise GateError("the gate needs git, which is not installed")
    try:
        return Path(_git(folder, "rev-parse", "--show-toplevel")).resolve()
    except GateError as error:
        raise GateError("run the gate inside your project's git repository", error.log) from None


def find_commit(repository: Path, revision: str) -> str:
    try:
        return _git(repository, "rev-parse", "--verify", "--end-of-options", revision + "^{commit}")
    except GateError:
        message = f"git knows no revision {revision!r}"
    if _git(repository, "rev-parse", "--is-shallow-repository") == "true":
        message += (
            " in this shallow clone: run git fetch --unshallow, "
            "or give actions/checkout fetch-depth: 0"
        )
    raise GateError(message)


def _is_repository(folder: Path) -> bool:
    return (folder / ".git").exists()


def export_commit(repository: Path, commit: str, target: Path) -> None:
    """Through an index of our own. `git archive` would drop whatever is marked export-ignore."""
    target.mkdir(parents=True, exist_ok=True)
    index = target / ".fastmines-index"
    _git(repository, "read-tree", commit, GIT_INDEX_FILE=str(index))
    _git(repository, "checkout-index", "--all", f"--prefix={target}/", GIT_INDEX_FILE=str(index))
    index.unlink()
    for entry in _git(repository, "ls-tree", "-r", "-z", commit).split("\0"):
        details, _, name = entry.partition("\t")
        if details.startswith(_SUBMODULE_MODE) and _is_repository(repository / name):
            export_commit(repository / name, details.split()[2], target / name)


def working_files(repository: Path) -> Iterator[Path]:
    """Every file that git does not ignore, committed or not."""
    names = _git(repository, "ls-files", "-z", "--cached", "--others", "--exclude-standard")
    for name in sorted(set(names.split("\0")) - {""}):
        path = repository / name
        if path.is_symlink() or path.is_file():
            yield path
        elif _is_repository(path):
            yield from working_files(path)


def copy_file(source: Path, target: Path) -> None:
    target.parent.mkdir(parents=True, exist_ok=True)
    shutil.copy(source, target, follow_symlinks=False)

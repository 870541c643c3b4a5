"""Makes checkouts of a revision and of the working tree, from a repository that it only reads."""

import os
import re
import shlex
import shutil
import subprocess
from collections.abc import Iterator
from pathlib import Path

from fastmines._gate import GateError

_SUBMODULE_MODE = "160000"
_SHORT_HASH = re.compile("[0-9a-f]{7,39}")
# What a checkout needs of the user's .git, besides its objects, refs and settings.
_COPIED = ["shallow", "info/attributes", "info/exclude", "git-crypt/keys/*"]
_OWN_SETTINGS = """[core]
bare = false
fsmonitor = false
hooksPath = /dev/null
sparseCheckout = false
"""


def environment_outside_git() -> dict[str, str]:
    """A git hook sets these, and they would turn any git command on the user's index."""
    unwanted = {"GIT_DIR", "GIT_INDEX_FILE", "GIT_WORK_TREE", "GIT_PREFIX"}
    return {name: value for name, value in os.environ.items() if name not in unwanted}


def _git(folder: Path, *words: str, given: str = "") -> str:
    done = subprocess.run(
        ["git", *words],
        cwd=folder,
        env=environment_outside_git(),
        input=os.fsencode(given),
        capture_output=True,
    )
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


def _commit(repository: Path, revision: str) -> str | None:
    try:
        return _git(repository, "rev-parse", "--verify", "--end-of-options", revision + "^{commit}")
    except GateError:
        return None


def find_commit(repository: Path, revision: str) -> str:
    """The checkout of a pull request has no `main`, so `origin/main` stands in for it."""
    remotes = sorted(_git(repository, "remote").split(), key=lambda remote: remote != "origin")

    def find(name: str) -> str | None:
        names = [name, *(f"{remote}/{name}" for remote in remotes if not name.startswith("HEAD"))]
        return next(filter(None, (_commit(repository, each) for each in names)), None)

    if commit := find(revision):
        return commit
    message = f"git knows no revision {revision!r}"
    name = re.split("[~^@]", revision)[0]
    if remotes and name and not find(name) and not _SHORT_HASH.fullmatch(name):
        # Fetching more history would not help: such a clone often follows only one branch.
        remote = next((remote for remote in remotes if name.startswith(f"{remote}/")), remotes[0])
        branch = name.removeprefix(f"{remote}/")
        fetch = shlex.join(["git", "fetch", remote, f"{branch}:refs/remotes/{remote}/{branch}"])
        message += f": if {remote} has it, run {fetch}"
    elif _git(repository, "rev-parse", "--is-shallow-repository") == "true":
        message += (
            " in this shallow clone: give actions/checkout fetch-depth: 0, "
            "or run git fetch --unshallow"
        )
    raise GateError(message)


def _is_repository(folder: Path) -> bool:
    return (folder / ".git").exists()


def _clone(repository: Path, target: Path) -> None:
    """Make `target` a repository that borrows the objects, and has the same refs and settings.

    `git clone` would leave out the settings, and the commits of a shallow clone that no ref has.
    """
    source, own = repository / _git(repository, "rev-parse", "--git-common-dir"), target / ".git"
    object_format = _git(repository, "rev-parse", "--show-object-format")
    target.mkdir(parents=True, exist_ok=True)
    _git(target, "init", "--template=", f"--object-format={object_format}")
    (own / "objects/info/alternates").write_bytes(os.fsencode(source / "objects"))
    for file in (file for pattern in _COPIED for file in source.glob(pattern)):
        copy_file(file.resolve(), own / file.relative_to(source))
    refs = _git(repository, "for-each-ref", "--format=create %(refname) %(objectname)")
    _git(target, "update-ref", "--stdin", given=refs and f"{refs}\n")
    _git(target, "config", "include.path", str(source / "config"))
    with (own / "config").open("a") as settings:
        settings.write(_OWN_SETTINGS)


def check_out_commit(repository: Path, commit: str, target: Path) -> None:
    _clone(repository, target)
    _git(target, "checkout", "--force", "--no-recurse-submodules", "--detach", commit)
    for entry in _git(target, "ls-tree", "-r", "-z", commit).split("\0"):
        details, _, path = entry.partition("\t")
        if details.startswith(_SUBMODULE_MODE):
            _check_out_submodule(repository / path, details.split()[2], target / path)


def _check_out_submodule(folder: Path, commit: str, target: Path) -> None:
    if not _is_repository(folder):  # not checked out, so the working tree lacks it as well
        return
    if not _commit(folder, commit):
        fetch = shlex.join(["git", "-C", str(folder), "fetch", "origin", commit])
        raise GateError(
            f"the submodule {folder.name} lacks the commit that the base uses: run {fetch}"
        )
    check_out_commit(folder, commit, target)


def check_out_working_tree(repository: Path, files: list[Path], target: Path) -> None:
    """With the user's HEAD and index, in submodules too. `files` are relative."""
    for file in files:
        copy_file(repository / file, target / file)
    folders = {Path(), *(folder for file in files for folder in file.parents)}
    for folder in sorted(folders, reverse=True):  # a submodule before its parent
        if _is_repository(source := repository / folder):
            _clone(source, target / folder)
            _copy_head_and_index(source, target / folder)


def _copy_head_and_index(repository: Path, target: Path) -> None:
    if branch := _git(repository, "branch", "--show-current"):
        _git(target, "symbolic-ref", "HEAD", f"refs/heads/{branch}")
    else:
        _git(target, "update-ref", "--no-deref", "HEAD", _git(repository, "rev-parse", "HEAD"))
    entries = _git(repository, "ls-files", "-z", "--stage")
    _git(target, "update-index", "-z", "--index-info", given=entries)
    _git(target, "update-index", "-q", "--unmerged", "--refresh")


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

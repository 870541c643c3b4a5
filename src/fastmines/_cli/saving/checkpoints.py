"""The small file from which `--resume` goes on: what the run is, and how far it has come."""

import glob
import hashlib
import json
import os
from contextlib import ExitStack, suppress
from typing import Any

from fastmines._cli.saving.locks import locked
from fastmines._core.limits import MOST_FILE_BYTES
from fastmines._version import __version__
from fastmines.errors import WrongValue

Facts = dict[str, Any]
SUFFIX = ".checkpoint"
FORMAT = 4


def _as_json(value: object) -> bytes:
    return json.dumps(value, default=lambda array: array.tolist()).encode()


def _digest(value: object) -> str:
    return hashlib.sha256(_as_json(value)).hexdigest()[:12]


class Checkpoint(ExitStack):
    """With no `path`, it is named for the run and lasts only until the run is over.

    Two runs that differ in their `options` or seeds then never share one. A difference in the
    `details` is refused too, but does not change the name.
    """

    def __init__(self, path: str | None, seed: int, options: Facts, details: Facts) -> None:
        super().__init__()
        self.seed, self._given_path, self._facts = seed, path, options | details
        self._stem = f"fastmines-{_digest(options)}-"
        self.is_temporary = path is None
        self.holds_this_run = self._is_claimed = False

    @property
    def path(self) -> str:
        return self._given_path or f"{self._stem}{self.seed}{SUFFIX}"

    def claim(self) -> None:
        if not self._is_claimed:
            self.enter_context(locked(self.path))
            self._is_claimed = True

    def load(self, any_seed: bool) -> Facts | None:
        """The progress that was saved, if any. With `any_seed`, it also takes the saved seed."""
        if any_seed and self.is_temporary:
            self._find_seed()
        self.claim()
        if not (saved := _read(self.path)):
            return None
        if any_seed:
            self.seed = saved["run"]["--seed"]
        self._check(saved["run"])
        self.holds_this_run = True
        progress: Facts = saved["progress"] if "format" in saved else _upgraded(saved)
        return progress

    def _find_seed(self) -> None:
        ends = (
            name[len(self._stem) : -len(SUFFIX)] for name in glob.glob(f"{self._stem}*{SUFFIX}")
        )
        seeds = sorted(int(end) for end in ends if end.isdecimal())
        if seeds[1:]:
            raise WrongValue(
                f"{len(seeds)} such runs have stopped in this folder: choose one with "
                + " or ".join(f"--seed {seed}" for seed in seeds)
            )
        self.seed = seeds[0] if seeds else self.seed

    def _run(self) -> Facts:
        return {**self._facts, "--seed": self.seed}

    def _check(self, theirs: Facts) -> None:
        # A fact that only one has follows from another that differs, such as the command.
        differences = [
            f"{name} was {_shown(theirs[name])} and is now {_shown(value)}"
            for name, value in self._run().items()
            if theirs.get(name, value) != value
        ]
        if differences:
            raise WrongValue(f"{self.path} is from another run: {'; '.join(differences)}")

    def save(self, progress: Facts) -> None:
        from fastmines._formats.disk import write_file  # a short run starts sooner without it

        self.claim()
        run = self._run() | {"the version of fastmines": __version__}
        saved = {"format": FORMAT, "run": run, "progress": progress}
        write_file(self.path, [_as_json(saved | {"digest": _digest(saved)}), b"\n"])
        self.holds_this_run = True

    def set_aside(self, layouts: int) -> str:
        """Move an earlier try at this run out of its way, until `remove`. Returns the new name."""
        self.claim()
        os.replace(self.path, name := f"{self.path}.{layouts}")
        return name

    def remove(self) -> None:
        with suppress(OSError):
            for path in glob.glob(self.path) + glob.glob(f"{self.path}.[0-9]*"):
                self.claim()
                os.unlink(path)


def _read(path: str) -> Facts | None:
    """None if there is no such file, or if it is empty, as one from `mktemp` is."""
    if not has_content(path):
        return None
    try:
        with open(path, "rb") as file:
            saved: Facts = json.loads(file.read(MOST_FILE_BYTES))
        is_whole = saved.pop("digest") == _digest(saved)
    except (ValueError, TypeError, KeyError, AttributeError, RecursionError):
        is_whole = False
    if not is_whole:
        raise WrongValue(f"{path} is damaged, or is not a checkpoint: move it, or name another")
    if saved.get("format", 2) > FORMAT:
        raise WrongValue(f"{path} was saved by a newer fastmines: upgrade to open it")
    return saved


def has_content(path: str) -> bool:
    return os.path.isfile(path) and os.path.getsize(path) > 0


def unfinished_work(path: str) -> tuple[int, str] | None:
    """How many "games" or "boards" the run in a checkpoint has, unless it has all or none."""
    if not (saved := _read(path)):
        return None
    run = saved["run"]
    noun = "boards" if "--boards" in run else "games"
    done = sum(sums[noun] for sums in saved["progress"]["sums"])
    return (done, noun) if 0 < done < run[f"--{noun}"] * len(run["--mines"]) else None


def _upgraded(saved: Facts) -> Facts:
    """Format 2 listed a comparison's pairs, and knew a function only by a digest of its file."""
    progress: Facts = saved["progress"]
    for sums in progress["sums"]:
        if pairs := sums.get("wins_over"):
            sums["wins_over"] = {a: dict.fromkeys(sums["results"], 0) for a in sums["results"]}
            for a, b, wins in pairs:
                sums["wins_over"][a][b] = wins
    sources = [value for name, value in saved["run"].items() if name.startswith("the source of")]
    return progress | {"strategies": [None if source else "revision 1" for source in sources]}


def _shown(value: object) -> str:
    if isinstance(value, bool):
        return "on" if value else "off"
    if isinstance(value, list):
        return ", ".join(map(str, value if len(value) < 7 else [*value[:3], "...", value[-1]]))
    return str(value)

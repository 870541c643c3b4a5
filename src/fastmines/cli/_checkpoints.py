"""The small file from which `--resume` goes on: what the run is, and how far it has come."""

import glob
import hashlib
import json
import os
from contextlib import suppress
from typing import Any

from fastmines._base.limits import MOST_FILE_BYTES
from fastmines._version import __version__

Facts = dict[str, Any]
SUFFIX = ".checkpoint"


def _digest(value: object) -> str:
    return hashlib.sha256(json.dumps(value).encode()).hexdigest()[:12]


class Checkpoint:
    """With no `path`, it is named for the run and lasts only until the run is over.

    Two runs that differ in their `options` or seeds then never share one. A difference in the
    `details` is refused too, but does not change the name.
    """

    def __init__(self, path: str | None, seed: int, options: Facts, details: Facts) -> None:
        self.seed, self._given_path = seed, path
        self._facts = {**options, **details, "the version of fastmines": __version__}
        self._stem = f"fastmines-{_digest(options)}-"
        self.is_temporary = path is None
        self.holds_this_run = False

    @property
    def path(self) -> str:
        return self._given_path or f"{self._stem}{self.seed}{SUFFIX}"

    def load(self, any_seed: bool) -> Facts | None:
        """The progress that was saved, if any. With `any_seed`, it also takes the saved seed."""
        if any_seed and self.is_temporary:
            self._find_seed()
        if not os.path.exists(self.path):
            return None
        try:
            with open(self.path, "rb") as file:
                saved = json.loads(file.read(MOST_FILE_BYTES))
            is_whole = saved.pop("digest") == _digest(saved)
        except (ValueError, TypeError, KeyError, AttributeError, RecursionError):
            is_whole = False
        if not is_whole:
            raise ValueError(f"{self.path} is damaged, or is not a checkpoint")
        if any_seed:
            self.seed = saved["run"]["--seed"]
        self._check(saved["run"])
        self.holds_this_run = True
        progress: Facts = saved["progress"]
        return progress

    def _find_seed(self) -> None:
        ends = (
            name[len(self._stem) : -len(SUFFIX)] for name in glob.glob(f"{self._stem}*{SUFFIX}")
        )
        seeds = sorted(int(end) for end in ends if end.isdecimal())
        if seeds[1:]:
            raise ValueError(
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
            raise ValueError(f"{self.path} is from another run: {'; '.join(differences)}")

    def save(self, progress: Facts) -> None:
        from fastmines.formats._disk import write_file  # a short run starts sooner without it

        saved = {"run": self._run(), "progress": progress}
        write_file(self.path, json.dumps(saved | {"digest": _digest(saved)}).encode() + b"\n")
        self.holds_this_run = True

    def remove(self) -> None:
        with suppress(OSError):
            os.unlink(self.path)


def _shown(value: object) -> str:
    if isinstance(value, bool):
        return "on" if value else "off"
    if isinstance(value, list):
        return ", ".join(map(str, value if len(value) < 7 else [*value[:3], "...", value[-1]]))
    return str(value)

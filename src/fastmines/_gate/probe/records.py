"""What the gate asks of a run of pytest, and what it hears back. Both travel as JSON."""

from dataclasses import dataclass, field
from pathlib import PurePath
from typing import Any, Literal, NamedTuple

Task = Literal["list", "count", "trace", "plain"]
"""Find the benchmarks, count their instructions, count their bytecodes, or just run them."""

Notes = dict[str, str]
"""Each key is a sentence that many tests may share. Its value, if any, is about this test alone."""


@dataclass
class Plan:
    task: Task
    tree: str
    """This side's copy of the repository."""
    repository: str
    environments: list[str]
    """Folders within the repository that hold installed packages, not the project."""
    installed_names: list[str]
    """The project's modules and packages, which must not come from an installed copy."""
    output: str
    """This run's folder for records and profiles."""
    values: str
    """All runs' folder for return values. Equal values share a file."""
    arguments: list[str]
    numbered: list[str]
    """Test functions whose cases go by position, because their ids change from run to run."""
    targets: list[str] | None = None
    """Replaces the paths and test ids among the arguments."""
    tests: list[str] = field(default_factory=list)
    measured: list[str] = field(default_factory=list)
    """The other `tests` run only so that these have the same past in every run."""
    whole: list[str] = field(default_factory=list)
    """As in `Listing`."""
    unchecked: list[str] = field(default_factory=list)
    """Tests whose values are ignored."""


@dataclass
class Listing:
    """The outcome of collection."""

    targets: list[str] = field(default_factory=list)
    tests: list[str] = field(default_factory=list)
    whole: list[str] = field(default_factory=list)
    """Tests with a marker and no fixture, of which the whole function is counted."""
    rules: dict[str, dict[str, Any]] = field(default_factory=dict)
    """The arguments of each test's `fastmines_gate` markers."""
    errors: dict[str, str] = field(default_factory=dict)
    """By file or folder."""
    skips: dict[str, str] = field(default_factory=dict)
    """The reason for each file or folder that is skipped whole."""
    skipped_benchmarks: list[str] = field(default_factory=list)
    """Those of them that may hold benchmarks."""
    deselected: int = 0

    def in_place_of(self, test: str) -> "Outcome":
        """For a test that was not collected."""

        def about(messages: dict[str, str]) -> str | None:
            return next((text for path, text in messages.items() if lies_in(test, path)), None)

        return Outcome(error=about(self.errors), skip=about(self.skips), exists=False)


class Batch(NamedTuple):
    """Consecutive calls that were counted together."""

    calls: int
    cost: int
    """In instructions when counting, and in bytecodes when tracing."""
    profile: str
    """A file in Callgrind's format."""


@dataclass
class Measurement:
    """One call of a benchmark fixture, or of a test that is counted whole."""

    batches: list[Batch] = field(default_factory=list)
    """The first call alone, then the later ones that the budget allowed."""
    asked: int = 0
    """How many later calls there were to count."""
    value: str | None = None
    """The file of its outline. None if the value is ignored, or lazy."""
    unreadable: str | None = None
    """Why the outline has gaps."""
    notes: Notes = field(default_factory=dict)
    uncounted: Notes = field(default_factory=dict)
    """Why the batches, if there are any, miss the call's work."""

    def __post_init__(self) -> None:
        self.batches = [Batch(*batch) for batch in self.batches]  # JSON makes lists of them


@dataclass
class Outcome:
    """One test, in one run of pytest on one side."""

    calls: list[Measurement] = field(default_factory=list)
    error: str | None = None
    raised_at: str | None = None
    """The file and line, if they are the project's."""
    skip: str | None = None
    """The reason, if it was skipped."""
    exists: bool = True

    def call(self, number: int) -> Measurement:
        """Empty if it was not made."""
        return self.calls[number] if number < len(self.calls) else Measurement()


def lies_in(test: str, file_or_folder: str) -> bool:
    return PurePath(file_of(test)).is_relative_to(file_or_folder)


def file_of(test: str) -> str:
    return test.partition("::")[0]


def function_of(test: str) -> str:
    """Its id without the parameters."""
    file, _, name = test.partition("::")
    return f"{file}::{name.partition('[')[0]}"

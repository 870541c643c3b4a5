"""What the gate asks of a run of pytest, and what it hears back. Both travel as JSON."""

from dataclasses import dataclass, field
from typing import Literal

Task = Literal["list", "count", "trace"]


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
    """The folder for records and Callgrind's dumps."""
    arguments: list[str]
    targets: list[str] | None = None
    """Replaces the paths and test ids among the arguments."""
    tests: list[str] | None = None


@dataclass
class Listing:
    """The outcome of collection."""

    targets: list[str] = field(default_factory=list)
    tests: list[str] = field(default_factory=list)
    errors: dict[str, str] = field(default_factory=dict)
    """By file."""


@dataclass
class Measurement:
    """One test, in one run of pytest on one side."""

    counts: list[int] = field(default_factory=list)
    """The instructions of each counted call."""
    functions: dict[str, int] = field(default_factory=dict)
    """What each function did itself: instructions when counting, bytecodes when tracing."""
    digest: str | None = None
    """None if the value has none, and then a note says why."""
    notes: list[str] = field(default_factory=list)
    error: str | None = None
    is_countable: bool = True
    """False if Valgrind met an instruction that it does not know."""

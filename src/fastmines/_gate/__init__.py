"""`fastmines gate`: compares benchmarks on two revisions by their instruction counts.

`trees` checks the two sides out of git. `sides` builds them, and runs pytest with `probe` inside.
`listings` finds their benchmarks, `passes` measures them, and `comparison` orders those steps.
`verdicts` judges, with `differences` and `profiles`. `ignored` and `causes` explain the failures,
and `reports` shows it all. See docs/regressions.md.
"""


class GateError(RuntimeError):
    """The comparison could not be made. `log` is the output of the program that failed, if any."""

    def __init__(self, message: str, log: str = "") -> None:
        super().__init__(message)
        self.log = log

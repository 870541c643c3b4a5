"""One pass over the benchmarks, on both sides at once.

A pass always runs a side's tests from the first, in one process, even to measure only a few. What
a test costs may depend on those before it, which import modules and fill caches.
"""

from collections.abc import Callable

from fastmines._gate import GateError
from fastmines._gate.probe.records import Measurement, Outcome, Task
from fastmines._gate.processes import run_together
from fastmines._gate.sides import Run, Side
from fastmines._gate.verdicts import Outcomes

ID_CHANGES = "Its id changes from run to run, so it cannot be found again. Give it a fixed id."


class Pass:
    def __init__(
        self,
        task: Task,
        sides: tuple[Side, Side],
        tests: list[str],
        receive: Callable[[str, Outcomes], None],
    ) -> None:
        self.task, self.receive = task, receive
        self.wanted = {side: set(tests) & set(side.listing.tests) for side in sides}
        self.unsent = dict.fromkeys(tests)
        self.found: dict[Side, dict[str, Outcome]] = {side: {} for side in sides}
        self.runs: dict[Side, Run] = {}

    def make(self) -> None:
        """Hands over each test's pair once it is whole. After a crash, a new process goes on."""
        for side in self.wanted:
            side.forget_earlier_passes()
        while sides := [side for side in self.wanted if self._waiting(side)]:
            self.runs = {side: self._run(side) for side in sides}
            run_together([run.program for run in self.runs.values()], self._watch)
            for side, run in self.runs.items():
                run.read_last()
                if not (found := run.outcomes | self._not_collected(side, run)):
                    test = min(self._waiting(side))
                    raise GateError(f"{side.title} did not run {test}", run.program.last_output())
                self.found[side] |= found
            self._watch()
        self._watch()

    def _waiting(self, side: Side) -> set[str]:
        return self.wanted[side] - self.found[side].keys()

    def _run(self, side: Side) -> Run:
        left = [test for test in side.listing.tests if test not in self.found[side]]
        return side.pytest(self.task, tests=left, measured=sorted(self.wanted[side]))

    def _not_collected(self, side: Side, run: Run) -> dict[str, Outcome]:
        if not run.listing:
            return {}
        found = {}
        for test in self._waiting(side) - set(run.listing.tests):
            found[test] = run.listing.in_place_of(test)
            if not (found[test].error or found[test].skip):
                found[test] = Outcome([Measurement(uncounted={ID_CHANGES: ""})])
        return found

    def _watch(self) -> None:
        for side, run in self.runs.items():
            run.read()
            self.found[side] |= run.outcomes
        waiting = set().union(*map(self._waiting, self.wanted))
        for test in [test for test in self.unsent if test not in waiting]:
            del self.unsent[test]
            base, work = (self._outcome(side, test) for side in self.wanted)
            self.receive(test, (base, work))

    def _outcome(self, side: Side, test: str) -> Outcome:
        return self.found[side].get(test) or side.listing.in_place_of(test)

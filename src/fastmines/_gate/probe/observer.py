"""Measures one test: each of its calls of a benchmark fixture, or the whole function."""

from collections.abc import AsyncGenerator, Callable, Coroutine, Generator, Iterator
from dataclasses import dataclass, field
from functools import wraps
from typing import Any

from . import digests
from .fixtures import Call
from .meters import Function, Meter
from .records import Measurement, Outcome
from .tally import Tally

WARM_UP_CALLS = 10  # the interpreter specialises a function within its first eight

# Abstract classes, since compiled code has coroutines and generators of its own.
_PUT_OFF: dict[type, str] = {
    Coroutine: "It returns a coroutine, whose work has not begun. "
    "Write benchmark(lambda: asyncio.run(f())).",
    AsyncGenerator: "It returns an async generator, whose work has not begun. "
    "Use it up in a coroutine f, and write benchmark(lambda: asyncio.run(f())).",
    Generator: "It returns a generator, whose work has not begun. "
    "Write benchmark(lambda: list(f())).",
}
ITERATOR = "It returns an iterator. Work that this puts off is not counted, nor its items compared."
NO_VALUE = "It returns None, so only its assertions check its work."
RAISES = "Its call raises an exception."
NESTED = "It calls a benchmark fixture during another benchmark, and counts cannot nest."
BYPASSED = "pytest-benchmark timed a call that was made in neither of its two public ways."


@dataclass
class Observer:
    meter: Meter | None = None
    """Without one it makes the same calls, and counts none."""
    is_plain: bool = False
    """It then leaves the rounds to the fixture."""
    min_rounds: int = 0
    tree: str = ""
    values: str | None = None
    outcome: Outcome = field(default_factory=Outcome)
    is_counting: bool = False

    def observe(self, call: Call) -> Any:
        self.outcome.calls.append(measurement := Measurement())
        if self.is_plain:
            return call.plainly()
        options, warm_ups = call.options, 1
        if not call.is_pedantic:  # fixed rounds, where plain pytest goes by the clock
            options, warm_ups = options | {"rounds": WARM_UP_CALLS + self.min_rounds}, WARM_UP_CALLS
        warm_up_rounds, iterations = options["warmup_rounds"], options["iterations"]
        calls = (warm_up_rounds + options["rounds"]) * iterations
        later = range(max(warm_up_rounds * iterations, warm_ups), calls)

        def run(target: Function) -> Any:
            given = options | {"target": target}
            for chore in ("setup", "teardown"):
                if isinstance(target, Tally) and given.get(chore):
                    given[chore] = target.timed(chore, given[chore])
            return call.loop(**given)

        value = self._count(measurement, options["target"], later, run)
        self._describe(measurement, value)
        return value

    def whole(self, function: Function) -> Function:
        """A test function is called once, since plain pytest would never repeat it."""

        @wraps(function)
        def counted(*args: Any, **kwargs: Any) -> Any:
            self.outcome.calls.append(measurement := Measurement())
            return self._count(measurement, function, range(0), lambda test: test(*args, **kwargs))

        return counted

    def close(self, calls_timed: int) -> Outcome:
        """Once the test has ended. Its calls must add up to those that pytest-benchmark timed."""
        calls = self.outcome.calls
        calls += [Measurement(uncounted={BYPASSED: ""}) for _ in range(calls_timed - len(calls))]
        if self.outcome.skip:  # that is an exception too, but a call that it ends was never made
            calls[:] = [call for call in calls if RAISES not in call.uncounted]
        return self.outcome

    def _count(
        self,
        measurement: Measurement,
        function: Function,
        later: range,
        run: Callable[[Function], Any],
    ) -> Any:
        """`run` makes the calls of the function, or of what stands in for it."""
        if self.is_counting:
            measurement.uncounted[NESTED] = ""
        if self.is_counting or not self.meter:
            return run(function)
        tally, self.is_counting = Tally(function, self.meter, later), True
        try:
            value = run(tally)
        except BaseException as error:
            measurement.uncounted[RAISES] = type(error).__name__
            raise
        finally:
            self.meter.close()
            self.is_counting = False
        measurement.batches, measurement.asked = tally.batches, len(later)
        return value

    def _describe(self, measurement: Measurement, value: object) -> None:
        if reasons := [text for kind, text in _PUT_OFF.items() if issubclass(type(value), kind)]:
            measurement.uncounted[reasons[0]] = ""
        elif issubclass(type(value), Iterator):
            measurement.notes[ITERATOR] = ""
        elif self.values:
            if value is None:
                measurement.notes[NO_VALUE] = ""
            measurement.value, measurement.unreadable = digests.save(value, self.tree, self.values)

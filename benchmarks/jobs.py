"""The unit that benchmarks time."""

import gc
import time
from collections.abc import Callable
from dataclasses import dataclass


@dataclass(frozen=True)
class Job:
    run: Callable[[], object]
    """The work that is measured. It returns its output."""
    units: int = 1
    """How many clicks, cells, layouts or games one run handles."""
    reset: Callable[[], object] = lambda: None
    """Makes fresh inputs before each run, outside the measurement."""

    def seconds_a_unit(self) -> float:
        self.reset()
        gc.disable()
        try:
            started = time.perf_counter()
            self.run()
            return (time.perf_counter() - started) / self.units
        finally:
            gc.enable()

"""The two ways to measure a call: instructions under Callgrind, and bytecodes by tracing."""

import gc
import os
import re
import sys
import threading
from collections import Counter
from collections.abc import Callable, Iterable
from importlib import import_module
from pathlib import Path
from types import CodeType, FrameType
from typing import Any

from .records import Measurement

Call = tuple[Callable[..., Any], tuple[Any, ...], dict[str, Any]]

# Short calls are counted several times, since the allocator's state shows in them.
ENOUGH_INSTRUCTIONS = 50_000_000
_STARTS_A_PROCESS = re.compile(r"_*(v?fork|posix_spawnp?)\b")


def own_costs(dump: Iterable[str]) -> Counter[str]:
    """Each function's instructions, without its callees', from an uncompressed Callgrind dump."""
    costs: Counter[str] = Counter()
    library = function = ""
    is_call = False
    for line in dump:
        if line[0].isdigit():
            if not is_call:
                costs[function] += int(line.partition(" ")[2] or 0)
        elif line.startswith("ob="):
            library = os.path.basename(line[3:].strip()).partition(".")[0]
        elif line.startswith("fn="):
            # An address stands for a stripped name, and differs from build to build.
            function = f"{'unnamed code' if line.startswith('fn=0x') else line[3:-1]} ({library})"
        is_call = line.startswith("calls=")
    return costs


class Instructions:
    def __init__(self, dumps: Path) -> None:
        self.dumps = dumps
        self.callgrind = import_module(".callgrind", __package__)
        if not self.callgrind.is_running():
            raise SystemExit("Callgrind does not answer: the gate needs x86-64 or ARM64 Linux")

    def wants_more(self, measurement: Measurement) -> bool:
        return sum(measurement.counts) < ENOUGH_INSTRUCTIONS

    def measure(self, call: Call, measurement: Measurement) -> Any:
        was_enabled = gc.isenabled()
        gc.disable()  # when a collection comes, and what it costs, depends on the whole process
        try:
            return self.callgrind.count(*call)
        finally:
            if was_enabled:
                gc.enable()
            self._read_dump(measurement)

    def _read_dump(self, measurement: Measurement) -> None:
        (path,) = self.dumps.glob(f"callgrind.{os.getpid()}.*")
        with path.open(encoding="utf-8", errors="replace") as dump:
            costs = own_costs(dump)
        path.unlink()
        if not measurement.counts and any(map(_STARTS_A_PROCESS.match, costs)):
            measurement.notes.append("It starts other processes, whose work is not counted.")
        if not measurement.counts or costs.total() < min(measurement.counts):
            measurement.functions = dict(costs)
        measurement.counts.append(costs.total())


class Bytecodes:
    """Callgrind sees only the interpreter, so this is what names Python functions."""

    def __init__(self, tree: Path) -> None:
        self.tree = tree

    def wants_more(self, measurement: Measurement) -> bool:
        return not measurement.counts

    def measure(self, call: Call, measurement: Measurement) -> Any:
        steps: Counter[CodeType] = Counter()

        def trace(frame: FrameType, event: str, _: object) -> Any:
            frame.f_trace, frame.f_trace_opcodes = trace, True
            steps[frame.f_code] += event == "opcode"
            return trace

        function, args, kwargs = call
        set_for_threads = getattr(threading, "settrace_all_threads", threading.settrace)
        sys._getframe().f_trace_opcodes = True  # Python 3.12 must know this before tracing starts
        set_for_threads(trace)
        sys.settrace(trace)
        try:
            return function(*args, **kwargs)
        finally:
            sys.settrace(None)
            set_for_threads(None)
            costs: Counter[str] = Counter()
            for code, count in list(steps.items()):
                if code.co_filename != __file__:
                    costs[self._name(code)] += count
            measurement.functions = dict(costs)
            measurement.counts.append(costs.total())

    def _name(self, code: CodeType) -> str:
        path = Path(code.co_filename)
        shown = path.relative_to(self.tree) if path.is_relative_to(self.tree) else path.name
        return f"{code.co_qualname} ({shown})"

"""Ctrl-C and its kin, as a request to stop at a safe point."""

import signal
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from typing import Self

_NAMES = ["SIGINT", "SIGTERM", "SIGHUP", "SIGBREAK"]  # each platform has three of them
# One request may arrive twice, as when it is sent to a process and then to its group.
_ECHO_SECONDS = 1.0


class Signals(ExitStack):
    """Unless it `interrupts`, a signal waits until it may. A second ends the process at once."""

    def __init__(self, *, interrupts: bool = False) -> None:
        super().__init__()
        self.received: int | None = None
        self._received_at, self._interrupts = 0.0, interrupts

    def __enter__(self) -> Self:
        for number in (getattr(signal, name) for name in _NAMES if hasattr(signal, name)):
            if signal.getsignal(number) not in (signal.SIG_IGN, None):  # as under nohup
                with suppress(ValueError):  # not the main thread, which alone gets signals
                    self.callback(signal.signal, number, signal.signal(number, self._receive))
        return self

    def _receive(self, number: int, frame: object) -> None:
        if self.received is None:
            self.received, self._received_at = number, time.monotonic()
            self._raise_if_due()
        elif time.monotonic() > self._received_at + _ECHO_SECONDS:
            signal.signal(number, signal.SIG_DFL)
            signal.raise_signal(number)

    def _raise_if_due(self) -> None:
        if self.received and self._interrupts:
            raise KeyboardInterrupt

    @contextmanager
    def interrupting(self, allowed: bool) -> Iterator[None]:
        """Where it is allowed, any of the signals raises `KeyboardInterrupt`."""
        before, self._interrupts = self._interrupts, allowed
        try:
            self._raise_if_due()
            yield
        finally:
            self._interrupts = before
        self._raise_if_due()

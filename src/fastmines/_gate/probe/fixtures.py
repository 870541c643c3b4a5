"""Catches each call of a benchmark fixture, whichever plugin made it and whatever it is named."""

import inspect
import sys
from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

import pytest

from .meters import Function


class Call(NamedTuple):
    plainly: Callable[[], Any]
    """Makes it as plain pytest would."""
    loop: Function
    """Makes it in a fixed number of rounds. It takes the `options`."""
    options: dict[str, Any]
    """As `pedantic` names them."""
    is_pedantic: bool


class CodSpeedFixture:
    """Stands in where pytest-codspeed is not installed."""

    def __init__(self) -> None:
        self.extra_info: dict[str, Any] = {}

    def __call__(self, /, target: Function, *args: Any, **kwargs: Any) -> Any:
        return target(*args, **kwargs)

    def pedantic(
        self,
        target: Function,
        args: tuple[Any, ...] = (),
        kwargs: dict[str, Any] | None = None,
        setup: Function | None = None,
        teardown: Function | None = None,
        rounds: int = 1,
        warmup_rounds: int = 0,
        iterations: int = 1,
    ) -> Any:
        """It serves the real fixture too, which makes its rounds only under its own meter."""
        kwargs, value = kwargs or {}, None
        for _ in range(max(warmup_rounds + rounds, 1)):
            prepared = setup(*args, **kwargs) if setup else None
            round_args, round_kwargs = prepared or (args, kwargs)
            for _ in range(iterations):
                value = target(*round_args, **round_kwargs)
            if teardown:
                teardown(*round_args, **round_kwargs)
        return value


class StandIn:
    """A plugin. As it is registered first, pytest-codspeed's fixture replaces this one."""

    @pytest.fixture
    def codspeed_benchmark(self) -> CodSpeedFixture:
        return CodSpeedFixture()


def intercept(observe: Callable[[Call], Any]) -> None:
    """From now on, `observe` makes every call, and its value is the fixture's."""
    codspeed_loop = CodSpeedFixture.pedantic
    _patch(CodSpeedFixture, codspeed_loop, observe)
    if module := sys.modules.get("pytest_codspeed.plugin"):
        _patch(module.BenchmarkFixture, codspeed_loop, observe)
    if module := sys.modules.get("pytest_benchmark.fixture"):
        _patch(module.BenchmarkFixture, module.BenchmarkFixture.pedantic, observe)


def _patch(fixture_class: Any, loop: Function, observe: Callable[[Call], Any]) -> None:
    plain_call = fixture_class.__call__
    plain_pedantic = getattr(fixture_class, "pedantic", loop)  # new in pytest-codspeed 4
    target_name = list(inspect.signature(plain_call).parameters)[1]
    signature = inspect.signature(loop)

    def options_of(*args: Any, **kwargs: Any) -> dict[str, Any]:
        bound = signature.bind(*args, **kwargs)
        bound.apply_defaults()
        return bound.arguments

    def pedantic(*args: Any, **kwargs: Any) -> Any:
        plainly = partial(plain_pedantic, *args, **kwargs)
        return observe(Call(plainly, loop, options_of(*args, **kwargs), is_pedantic=True))

    def call(self: Any, /, *args: Any, **kwargs: Any) -> Any:
        target = args[0] if args else kwargs.pop(target_name)
        plainly = partial(plain_call, self, target, *args[1:], **kwargs)
        options = options_of(self, target, args[1:], kwargs)
        return observe(Call(plainly, loop, options, is_pedantic=False))

    fixture_class.__call__, fixture_class.pedantic = call, pedantic


def calls_timed(config: pytest.Config) -> int:
    """By pytest-benchmark's own books, against which ours are checked."""
    session = getattr(config, "_benchmarksession", None)
    return len(session.benchmarks) if session else 0

"""A caller's function as a strategy: its kind, its name and its identity."""

import hashlib
import operator
import pickle
from collections.abc import Callable
from functools import cached_property, partial
from types import CodeType, FunctionType, MethodType, ModuleType, SimpleNamespace
from typing import Any, Self

AnyFunction = Callable[..., Any]


def is_guesser(function: object) -> bool:
    marked = (getattr(one, "_is_guesser", None) for one in (function, type(function).__call__))
    return True in marked or (isinstance(function, partial) and is_guesser(function.func))


def name_of(function: object) -> str:
    while isinstance(function, partial):
        function = function.func
    named = function if hasattr(function, "__qualname__") else type(function)
    name = f"{getattr(named, '__module__', '')}.{getattr(named, '__qualname__', '')}"
    return name.replace("__mp_main__.", "__main__.")  # a script's name in a spawned process


class _Describer(pickle.Pickler):
    """Writes what a function does and holds, where a pickle has only its name."""

    def persistent_id(self, item: Any) -> Any:
        """The order of a set of strings differs from one process to the next."""
        has_text = isinstance(item, set | frozenset) and not all(type(one) is int for one in item)
        return sorted(map(repr, item)) if has_text else None

    def reducer_override(self, item: Any) -> Any:
        if isinstance(item, FunctionType):
            held = [cell.cell_contents for cell in item.__closure__ or ()]
            return tuple, ([item.__code__, item.__defaults__, item.__kwdefaults__, held],)
        if isinstance(item, CodeType):
            return tuple, ([item.co_code, item.co_names, item.co_consts],)
        if isinstance(item, ModuleType) or (isinstance(item, type) and "<" in item.__qualname__):
            return str, (item.__name__,)
        return NotImplemented


class _DescriberWithoutLuck(_Describer):
    def reducer_override(self, item: Any) -> Any:
        is_generator = f"{type(item).__module__}.".startswith(("numpy.random.", "random."))
        return (str, ("a generator",)) if is_generator else super().reducer_override(item)


def _digest_by(kind: type[_Describer], function: AnyFunction | None) -> str | None:
    digest = hashlib.sha256()
    describer = kind(SimpleNamespace(write=digest.update), 5)
    describer.fast = True  # else the bytes depend on which equal objects are the same one
    try:
        describer.dump(function)
    except Exception:
        return None
    return digest.hexdigest()


def digest_without_luck(function: AnyFunction) -> str | None:
    """As an `Identity`'s, but for any random generators, whose state differs in each process."""
    return _digest_by(_DescriberWithoutLuck, function)


class Identity:
    """Tells apart two functions of one name, by their code and the values that they hold.

    It cannot see globals, nor the code of the functions and classes that they name.
    """

    def __init__(self, function: AnyFunction) -> None:
        self.function: AnyFunction | None = function

    @cached_property
    def digest(self) -> str | None:
        """None if it holds something that has no description, such as a lock."""
        return _digest_by(_Describer, self.function)

    def __reduce__(self) -> tuple[Any, ...]:
        """A pickle keeps the digest, and neither the function nor this private class."""
        return SimpleNamespace, (), {"function": None, "digest": self.digest}

    def __deepcopy__(self, memo: object) -> Self:
        return self


def are_same(one: Identity, other: Identity) -> bool:
    """Not by a caller's own `==`, which may compare arrays. A method is bound anew at each use."""
    same = operator.eq if isinstance(one.function, MethodType) else operator.is_
    is_one_object = one.function is not None and same(one.function, other.function)
    return is_one_object or (one.digest is not None and one.digest == other.digest)

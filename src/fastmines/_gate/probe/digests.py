"""Signatures of return values that hold from one process, and one revision, to another."""

import copyreg
import hashlib
import marshal
import math
import os
import sys
from collections.abc import Iterator, Mapping, Set
from types import BuiltinFunctionType, FunctionType
from typing import Any

FLOAT_BITS = 30  # about nine digits, so that a sum may be reordered
_PLAIN = {type(None), bool, int, str, bytes}


class NoDigest(Exception):
    """Says why a value has none."""


def digest(value: object, own_folder: str = "") -> str:
    """`own_folder` is left out of paths, since each side runs in another."""
    try:
        return _Digester(own_folder).of(value).hex()[:12]
    except NoDigest:
        raise
    except Exception as error:  # an object's own pickling code may raise anything
        raise NoDigest(f"{type(error).__name__}: {error}") from None


def _rounded(number: float) -> bytes:
    if math.isfinite(number):
        fraction, exponent = math.frexp(number)
        number = round(fraction * 2**FLOAT_BITS) / 2**FLOAT_BITS * 2.0 ** (exponent - 1) * 2
    return repr(number).encode()


class _Digester:
    def __init__(self, own_folder: str) -> None:
        self.own_folder = os.fsencode(own_folder)
        # Holding each object keeps its id from being used again.
        self.seen: dict[int, tuple[object, bytes]] = {}

    def of(self, value: object) -> bytes:
        if id(value) not in self.seen:
            self.seen[id(value)] = value, b"cycle"
            self.seen[id(value)] = value, hashlib.sha256(b"".join(self.parts(value))).digest()
        return self.seen[id(value)][1]

    def plain(self, value: Any) -> bytes:
        # Later versions of the format tell shared objects from equal ones.
        return marshal.dumps(value, 2).replace(self.own_folder, b"")

    def parts(self, value: Any) -> Iterator[bytes]:
        numpy = sys.modules.get("numpy")
        if numpy and (type(value) is numpy.ndarray or isinstance(value, numpy.generic)):
            yield from self.array_parts(numpy, value)
        elif type(value) in _PLAIN:
            yield self.plain(value)
        elif isinstance(value, float):
            yield _rounded(value)
        elif isinstance(value, complex):
            yield b"complex" + self.of([value.real, value.imag])
        elif isinstance(value, list | tuple):
            if set(map(type, value)) <= _PLAIN:
                yield self.plain(list(value))
            else:
                yield from [b"sequence", *map(self.of, value)]
        elif isinstance(value, Mapping):
            yield from [b"mapping", *sorted(map(self.of, value.items()))]
        elif isinstance(value, Set):
            yield from [b"set", *sorted(map(self.of, value))]
        elif isinstance(value, bytearray | memoryview):
            yield self.plain(bytes(value))
        elif isinstance(value, os.PathLike):
            yield b"path" + self.plain(os.fspath(value))
        elif isinstance(value, type | FunctionType | BuiltinFunctionType):
            yield value.__qualname__.encode()  # without the module, so that code may be moved
        elif isinstance(value, Iterator):
            raise NoDigest("it is an iterator, and work that it puts off is not counted either")
        else:
            reduce = copyreg.dispatch_table.get(type(value))
            recipe = reduce(value) if reduce else value.__reduce_ex__(4)
            yield b"object"
            yield self.of([list(part) if isinstance(part, Iterator) else part for part in recipe])

    def array_parts(self, numpy: Any, array: Any) -> Iterator[bytes]:
        if not array.shape or array.dtype.kind not in "biufSUmM":
            item = array.tolist()
            yield from self.parts(repr(item) if isinstance(item, numpy.generic) else item)
            return
        yield f"{array.dtype.str}{array.shape}".encode()
        if array.dtype.kind == "f":
            with numpy.errstate(all="ignore"):
                fraction, exponent = numpy.frexp(array.astype(float))
                array = numpy.ldexp(numpy.rint(fraction * 2**FLOAT_BITS), exponent - FLOAT_BITS)
                array = numpy.where(numpy.isnan(array), numpy.nan, array + 0.0)  # one NaN, one zero
        yield array.tobytes()

"""Values as JSON, Python and NumPy spell them. They are only parsed: nothing is evaluated."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache
from itertools import accumulate
from typing import Any, NamedTuple

from fastmines._formats.lines import line_at
from fastmines.errors import FormatError


class Found(NamedTuple):
    name: str
    """Empty if it has none."""
    offset: int
    value: Any
    """An object is a tuple of keys and values."""


class _Word(NamedTuple):
    offset: int
    text: str


_NAME = re.compile(r"[\s,;]*(?:(\w+)\s*=\s*)?")
# A bracket, or a call that only gives its first argument a type.
_OPENER = r"(?i)[\[{(]|(\w+\.)?(array|matrix|tensor|u?int\d*|float\d*|str_|bytes_|bool_?)\("
_CELL = r"'[^'\\\n\[\]]*+'|-?[\w.]++"
_ROW = rf"\[\s*+(?:{_CELL})(?:(?:,\s*+(?:{_CELL}))++,?|(?:\s++(?:{_CELL}))*+)\s*+\]"
_CLOSERS = {"[": "]", "(": ")", "{": "}"}
_CONSTANTS = {"true": True, "false": False, "null": None}
_NO_LITERAL = ValueError, SyntaxError, TypeError, OverflowError, MemoryError, RecursionError
_MOST_DEPTH = 20
_MOST_BITS = 1000  # of an integer: Python refuses to print a very long one, as in a message


def values_in(text: str) -> Iterator[Found]:
    """JSON's own parser is far quicker, so it goes as far as it can."""
    at, decoder = 0, json.JSONDecoder(object_pairs_hook=tuple, parse_constant=str)
    while (name := _NAME.match(text, at)) and name.end() < len(text):
        try:
            value, end = decoder.raw_decode(text, name.end())
        except (ValueError, RecursionError):
            yield from _Parser(text, at).items("", 0)
            return
        yield Found(name[1] or "", name.end(), value)
        at = end


class _Parser:
    """Of what Python and NumPy print."""

    def __init__(self, text: str, start: int) -> None:
        self._text = text
        words = _words(text[start:])
        self._words = (_Word(start + offset, word) for offset, word in words if word)

    def items(self, closer: str, depth: int) -> list[Found]:
        """Up to a closing bracket. Commas part all the items, or none, as NumPy prints them."""
        items: list[Found] = []
        name, commas = "", list[int]()  # how many items come before each
        for word in self._words:
            if word.text == closer:
                between = list(range(1, len(items)))
                if commas not in ([], between, [*between, len(items)]):
                    raise self._error(word, f"a comma is missing or doubled before this {closer}")
                return items
            if word.text in (",", ";"):
                commas.append(len(items))
            elif word.text in ("=", ":") and items and closer != "]":
                name = str(items.pop().value)
            else:
                items.append(Found(name, word.offset, self._value(word, depth)))
                name = ""
        if closer:
            raise FormatError("the JSON or Python ends before its brackets are closed")
        return items

    def _value(self, word: _Word, depth: int) -> Any:
        text = word.text
        if not (text[-1] in _CLOSERS and re.fullmatch(_OPENER, text)):
            with suppress(*_NO_LITERAL):
                is_row = text[0] == "[" and re.fullmatch(_ROW, text)
                return list(map(_atom, re.findall(_CELL, text))) if is_row else _atom(text)
            raise self._error(word, f"{text!r:.40} is no plain value, and nothing is evaluated")
        if depth == _MOST_DEPTH:
            raise self._error(word, "it is nested too deeply")
        items = self.items(_CLOSERS[text[-1]], depth + 1)
        if text == "{":
            return tuple((item.name, item.value) for item in items)
        is_call = len(text) > 1
        return items[0].value if is_call and items else [item.value for item in items]

    def _error(self, word: _Word, cause: str) -> FormatError:
        return FormatError(f"line {line_at(self._text, word.offset)}: {cause}")


def _words(text: str) -> Iterator[tuple[int, str]]:
    """Python's tokens, with their offsets. Those that touch are joined, as in `-1` and `array(`."""
    from tokenize import COMMENT, TokenError, generate_tokens

    # The tokenizer is slow, so it is shown each row of simple cells as one long name.
    lines = re.sub(_ROW, lambda row: "_" * len(row[0]), text).split("\n")
    line_ends = list(accumulate(len(line) + 1 for line in lines))
    unindented = [f"{line.lstrip()}\n" for line in lines]  # as it would mind the indentation
    start = end = 0
    with suppress(TokenError, SyntaxError, UnicodeError):
        for kind, token, (number, col), _, _ in generate_tokens(iter(unindented).__next__):
            if kind == COMMENT or not token.strip():
                continue
            at = line_ends[number - 1] - len(unindented[number - 1]) + col
            if at > end or token in "[]{}),;:=" or text[end - 1] in "[]{}(),;:=":
                yield start, text[start:end]
                start = at
            end = at + len(token)
    yield start, text[start:end]
    yield end, re.sub("#.*", "", text[end:]).strip()  # what the tokenizer gave up on


@lru_cache
def _atom(word: str) -> Any:
    from ast import literal_eval

    if word.replace(".", "_").isidentifier() and word[0] != ".":  # such as `nan`: a mark
        return _CONSTANTS.get(word.removeprefix("np.").rstrip("_").lower(), word)
    value = literal_eval(word)
    if isinstance(value, int) and value.bit_length() > _MOST_BITS:
        raise OverflowError
    return value.decode("latin-1") if isinstance(value, bytes) else value

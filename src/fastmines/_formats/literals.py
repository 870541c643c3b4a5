"""Values as JSON, Python and NumPy spell them. They are only parsed: nothing is evaluated."""

import json
import re
from bisect import bisect
from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache
from io import StringIO
from typing import Any

from fastmines._formats.text import line_starts
from fastmines.errors import FormatError

# A name or "", an offset in the text, and a value. An object is a tuple of keys and values.
Found = tuple[str, int, Any]
_NAME = re.compile(r"[\s,;]*(?:(\w+)\s*=\s*)?")
# A bracket, or a call that only gives its first argument a type.
_OPENER = r"(?i)[\[{(]|(\w+\.)?(array|matrix|tensor|u?int\d*|float\d*|str_|bytes_|bool_?)\("
_CELL = r"'[^'\\\n\[\]]*+'|-?[\w.]++"
_ROW = rf"\[\s*+(?:{_CELL})(?:(?:,\s*+(?:{_CELL}))++,?|(?:\s++(?:{_CELL}))*+)\s*+\]"
_CLOSERS = {"[": "]", "(": ")", "{": "}"}
_CONSTANTS = {"true": True, "false": False, "null": None}
_MOST_DEPTH = 20
_MOST_BITS = 1000  # of an integer: Python refuses to print a very long one, as in a message


def values_in(text: str) -> list[Found]:
    found, at, decoder = [], 0, json.JSONDecoder(object_pairs_hook=tuple, parse_constant=str)
    with suppress(ValueError, RecursionError):  # JSON's own parser is far quicker
        while (name := _NAME.match(text, at)) and name.end() < len(text):
            value, at = decoder.raw_decode(text, name.end())
            found.append((name[1] or "", name.end(), value))
        return found
    return _items((word for word in _words(text) if word[2]), "", 0)


def _words(text: str) -> Iterator[tuple[int, int, str]]:
    """Python's tokens by line and offset. Those that touch are joined, as in `-1` and `array(`."""
    from tokenize import COMMENT, TokenError, generate_tokens

    # The tokenizer is slow, so it is shown each row of simple cells as one long name.
    shown = re.sub(_ROW, lambda row: "_" * len(row[0]), text)
    starts, true_starts, line, start, end = line_starts(shown), line_starts(text), 1, 0, 0
    with suppress(TokenError, SyntaxError, UnicodeError):
        for kind, token, (number, col), _, _ in generate_tokens(StringIO(shown).readline):
            if kind != COMMENT and token.strip():
                at = starts[number - 1] + col
                if at > end or token in "[]{}),;:=" or text[end - 1] in "[]{}(),;:=":
                    yield line, start, text[start:end]
                    line, start = bisect(true_starts, at), at
                end = at + len(token)
    yield line, start, text[start:end]
    yield line, end, re.sub("#.*", "", text[end:]).strip()  # what the tokenizer gave up on


def _items(words: Iterator[tuple[int, int, str]], closer: str, depth: int) -> list[Found]:
    """Up to a closing bracket. Commas part all the items, or none, as NumPy prints them."""
    items: list[Found] = []
    name, commas = "", list[int]()
    for line, at, word in words:
        if word == closer:
            if commas and commas not in ([*range(1, len(items))], [*range(1, len(items) + 1)]):
                raise FormatError(f"line {line}: a comma is missing or doubled before this {word}")
            return items
        if word in (",", ";"):
            commas.append(len(items))
        elif word in ("=", ":") and items and closer != "]":
            name = str(items.pop()[2])
        else:
            items.append((name, at, _value(words, line, word, depth)))
            name = ""
    if closer:
        raise FormatError("the JSON or Python ends before its brackets are closed")
    return items


def _value(words: Iterator[tuple[int, int, str]], line: int, word: str, depth: int) -> Any:
    if not (word[-1] in _CLOSERS and re.fullmatch(_OPENER, word)):
        with suppress(
            ValueError, SyntaxError, TypeError, OverflowError, MemoryError, RecursionError
        ):
            is_row = word[0] == "[" and re.fullmatch(_ROW, word)
            return [*map(_atom, re.findall(_CELL, word))] if is_row else _atom(word)
        raise FormatError(f"line {line}: {word!r:.40} is no plain value, and nothing is evaluated")
    if depth == _MOST_DEPTH:
        raise FormatError(f"line {line}: it is nested too deeply")
    items = _items(words, _CLOSERS[word[-1]], depth + 1)
    if word == "{":
        return tuple((key, value) for key, _, value in items)
    return items[0][2] if word[1:] and items else [value for _, _, value in items]


@lru_cache
def _atom(word: str) -> Any:
    from ast import literal_eval

    if word.replace(".", "_").isidentifier() and word[0] != ".":  # such as `nan`: a mark
        return _CONSTANTS.get(word.removeprefix("np.").rstrip("_").lower(), word)
    value = literal_eval(word)
    if isinstance(value, int) and value.bit_length() > _MOST_BITS:
        raise OverflowError
    return value.decode("latin-1") if isinstance(value, bytes) else value

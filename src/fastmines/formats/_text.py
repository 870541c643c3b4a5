"""Text as people save and paste it: any line ending, perhaps in a fence or under a title."""

import json
import re
from collections.abc import Iterator
from itertools import chain, islice, pairwise
from typing import NamedTuple

from fastmines.errors import FormatError

_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")
_FILLED_LINE = re.compile(r"\S.*")
# Any other word after a fence may be a first row, so it is left to be judged as a title.
_LANGUAGE = r"te?xt|plain\w*|js(?:on)?|[ct]sv|py(?:thon)?|console|(?:ba)?sh|shell|md|markdown"
_FENCE = rf"(?m)`{{3,}}(?:(?:{_LANGUAGE}) *$)?"
_SPOILER = r"\|\|`?([^|`\n]+)`?\|\|"
_WORD_AS_CELL = r"true|false|:\w{1,40}:"
_NOT_GRID_LETTER = re.compile(r"[^\W\d_embxfEMBXF]|\ufffd")
# A number, a size or a date.
_WORDLESS_TITLE = re.compile(r"# ?\d+|\d{1,3} ?[x×] ?\d{1,3}(/\d+)?|\d{1,4}([-/])\d\d?\2\d{1,4}")
_TITLE_LENGTH, _TITLE_LINES = 200, 5
_SEPARATORS = str.maketrans("", "", " \t,;'\"")
# What word processors put in place of what was typed, and what turns a digit into an emoji.
_TYPOGRAPHY = {
    "\r\r\n": "\n", "\r\n": "\n", "\r": "\n", "\xa0": " ", "\ufeff": "", "\u200b": "",
    "\u2018": "'", "\u2019": "'", "\u201c": '"', "\u201d": '"', "\u2212": "-",
    "\ufe0f": "", "\u20e3": "",
}  # fmt: skip


def decode(data: bytes) -> str:
    """Lines of the result end in a line feed. Chat markup is gone, but no line is."""
    text = plain(data.decode(json.detect_encoding(data), "replace"))
    text = text.rstrip("\x1a")  # the end-of-file mark of DOS
    if control := _CONTROL.search(text):
        raise FormatError(
            f"line {line_at(text, control.start())}: the character {control[0]!r} is not text, "
            "and the file is in no binary format that can be told from its content"
        )
    if "\ufffd" in text:
        for number, line in filled_lines(text):
            if "\ufffd" in line and not looks_like_title(line):
                raise FormatError(f"line {number}: this is not UTF-8: save the file as UTF-8")
    if "`" in text:
        text = re.sub(_FENCE, "", text)
    return re.sub(_SPOILER, lambda cell: cell[1].strip() or " ", text) if "|" in text else text


def plain(text: str) -> str:
    for typographic, typed in _TYPOGRAPHY.items():
        text = text.replace(typographic, typed)
    return text


def line_at(text: str, offset: int) -> int:
    return text.count("\n", 0, offset) + 1


def filled_lines(text: str) -> Iterator[tuple[int, str]]:
    """The lines that are not blank, stripped, with their numbers."""
    number, counted = 1, 0
    for line in _FILLED_LINE.finditer(text):
        number += text.count("\n", counted, line.start())
        counted = line.start()
        yield number, line[0].rstrip()


def without_separators(line: str) -> str:
    return line.translate(_SEPARATORS)


def strange_letters(line: str) -> set[str]:
    """The letters that words have and rows lack."""
    if not _NOT_GRID_LETTER.search(line, 0, _TITLE_LENGTH):
        return set()
    # The cut may split a word such as "false", so it is made again once the words are gone.
    start = re.sub(
        _WORD_AS_CELL, lambda word: " " * len(word[0]), line[: 2 * _TITLE_LENGTH].lower()
    )
    return set(_NOT_GRID_LETTER.findall(start, 0, _TITLE_LENGTH))


def looks_like_title(line: str) -> bool:
    """One strange letter is more likely a mark, or a slip."""
    letters, line = strange_letters(line), line.strip()
    return len(letters) > 1 or bool(
        (letters and (line[0] == "#" or line[-1] == ":"))
        or ("\ufffd" * 3 in line and not re.search("[*EMem]", line))  # a word in another encoding
        or _WORDLESS_TITLE.fullmatch(line)
    )


def lines_under_title(text: str, start: re.Pattern[str]) -> Iterator[tuple[int, str]]:
    """The filled lines, less a title above the line that a format starts with."""
    lines = filled_lines(text)
    for number, line in lines:
        if start.match(line) or not looks_like_title(line):
            return chain([(number, line)], lines)
    return lines


class Sample(NamedTuple):
    """What a format's recogniser looks at."""

    data: bytes
    text: str
    """Empty if the file is not text."""
    openings: list[tuple[str, str]]
    """The titles and the first line after them, each with the filled line below it."""

    @classmethod
    def of(cls, data: bytes) -> "Sample":
        try:
            text = decode(data)
        except FormatError:
            return cls(data, "", [])
        lines = [line for _, line in islice(filled_lines(text), _TITLE_LINES + 1)]
        openings = []
        for line, below in islice(pairwise([*lines, ""]), _TITLE_LINES):
            openings.append((line, below))
            if not looks_like_title(line):
                break
        return cls(data, text, openings)

    def opens_with(self, start: re.Pattern[str]) -> bool:
        return any(start.match(line) for line, _ in self.openings)

"""Text as people save and paste it: any line ending, perhaps in a fence or under a title."""

import json
import re
from collections.abc import Iterator
from itertools import accumulate, dropwhile, islice
from typing import NamedTuple

from fastmines.errors import FormatError

Line = str | list[str]  # its text, or its fields
Lines = list[tuple[int, Line]]

BARS = "|│┃║"
RULE = re.compile(r"[-=+_:\s\u2500-\u257f]*")
_BAR = re.compile(f"[{BARS}]")
_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")
# Any other word after a fence may be a first row, so it is left to be judged as a title.
_LANGUAGE = r"te?xt|plain\w*|js(?:on)?|[ct]sv|py(?:thon)?|console|(?:ba)?sh|shell|md|markdown"
_FENCE = rf"(?m)`{{3,}}(?:(?:{_LANGUAGE}) *$)?"
_SPOILER = r"\|\|`?([^|`\n]+)`?\|\|"
_STRANGE_LETTER = re.compile(r"true|false|:\w{1,40}:|\bw\b|([^\W\d_embxf])")
# A prompt, a number, a size, a date, or a word in another encoding.
_WORDLESS_TITLE = (
    r">>> [a-z]\w*|# ?\d+|\d{1,3} ?[x×] ?\d{1,3}(/\d+)?|\d{1,4}([-/])\d\d?\2\d{1,4}"
    r"|(?!.*[*EM]).*[\udca1-\udcff\ufffd]{3}.*"
)
_SEPARATORS = str.maketrans("", "", " \t,;'\"")
# What word processors put in place of what was typed, and what turns a digit into an emoji.
_TYPOGRAPHY = {
    "\r\r\n": "\n", "\r\n": "\n", "\r": "\n", "\xa0": " ", "\ufeff": "", "\u200b": "",
    "\u2018": "'", "\u2019": "'", "\u201c": '"', "\u201d": '"', "\u2212": "-",
    "\ufe0f": "", "\u20e3": "",
}  # fmt: skip


def decode(data: bytes) -> str:
    """Lines of the result end in a line feed. Chat markup is gone, but no line is."""
    try:  # a byte that is not UTF-8 becomes a surrogate, which a title may have
        text = data.decode(encoding := json.detect_encoding(data), "surrogateescape")
    except UnicodeDecodeError as error:
        raise FormatError(f"it starts as {encoding} text, but byte {error.start} is not") from None
    text = plain(text).rstrip("\x1a")  # the end-of-file mark of DOS
    if control := _CONTROL.search(text):
        cause = f"the byte 0x{ord(control[0]):02X} is not text, nor is this a known binary format"
        raise FormatError(f"line {len(line_starts(text[: control.start()])) - 1}: {cause}")
    if "`" in text:
        text = re.sub(_FENCE, "", text)
    return re.sub(_SPOILER, lambda cell: cell[1].strip() or " ", text) if "|" in text else text


def plain(text: str) -> str:
    for typographic, typed in _TYPOGRAPHY.items():
        text = text.replace(typographic, typed)
    return text


def line_starts(text: str) -> list[int]:
    return [0, *accumulate(len(line) + 1 for line in text.split("\n"))]


def filled_lines(text: str) -> Iterator[tuple[int, str]]:
    """The lines that are not blank, stripped, with their numbers."""
    lines = enumerate(re.finditer("(?m)^.*", text), 1)
    return ((number, filled) for number, line in lines if (filled := line[0].strip()))


def is_blank(line: Line) -> bool:
    return isinstance(line, str) and not line.strip()  # empty fields may be cells


def text_of(line: Line) -> str:
    """With spaces between its fields, and in place of its bars."""
    return _BAR.sub(" ", line) if isinstance(line, str) else " ".join(line)


def fields_of(line: Line) -> list[str]:
    """Its words, and a space for each field that is empty."""
    if isinstance(line, str):
        line = _BAR.split(line.strip().strip(BARS))
    return [word for field in line for word in field.split() or [" "]]


def without_separators(line: str) -> str:
    return line.translate(_SEPARATORS)


def has_words(line: str, fewest: int = 2) -> bool:
    """Letters that no usual mark has. One may be a slip, unless it is in a comment or a name."""
    letters = {*_STRANGE_LETTER.findall(line.strip("*. ").lower())} - {""}
    is_named = line[:1] == "#" or line[-1:] == ":" or " = " in line
    return len(letters) + is_named >= fewest or bool(re.fullmatch(_WORDLESS_TITLE, line))


def lines_under_title(text: str, start: re.Pattern[str]) -> Iterator[tuple[int, str]]:
    """The filled lines, less a title above the line that a format starts with."""
    return dropwhile(lambda x: not start.match(x[1]) and has_words(x[1]), filled_lines(text))


class Sample(NamedTuple):
    """What a format's recogniser looks at."""

    data: bytes
    text: str  # empty if the file is not text

    @classmethod
    def of(cls, data: bytes) -> "Sample":
        try:
            return cls(data, decode(data))
        except FormatError:
            return cls(data, "")

    def opening(self, start: re.Pattern[str]) -> tuple[re.Match[str] | None, str]:
        """The match of a format's start with the first line under a title, and the next line."""
        head = "\n".join(line for _, line in islice(filled_lines(self.text), 12))
        lines = (line for _, line in lines_under_title(head, start))
        return start.match(next(lines, "")), next(lines, "")

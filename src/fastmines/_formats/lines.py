"""Text as people save and paste it: any line ending, perhaps in a fence or under a title."""

import json
import re
from collections.abc import Iterator
from itertools import dropwhile

from fastmines.errors import FormatError

Line = tuple[int, str]
"""Its number in the file, from 1, and its text."""

_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")
# Any other word after a fence may be a first row, so it is left to be judged as a title.
_LANGUAGE = r"te?xt|plain\w*|js(?:on)?|[ct]sv|py(?:thon)?|console|(?:ba)?sh|shell|md|markdown"
_FENCE = rf"(?m)`{{3,}}(?:(?:{_LANGUAGE}) *$)?"
_SPOILER = r"\|\|`?([^|`\n]+)`?\|\|"
# What word processors put in place of what was typed, and what turns a digit into an emoji.
_TYPOGRAPHY = {
    "\r\r\n": "\n", "\r\n": "\n", "\r": "\n", "\xa0": " ", "\u202f": " ", "\ufeff": "",
    "\u200b": "", "\u2018": "'", "\u2019": "'", "\u201c": '"', "\u201d": '"', "\u2212": "-",
    "\ufe0f": "", "\u20e3": "",
}  # fmt: skip
_SEPARATORS = str.maketrans("", "", " \t,;'\"")

_MARKS_WITH_LETTERS = re.compile(r"true|false|:\w{1,40}:|\bw\b|[embxf]")
_WORDLESS_TITLE = re.compile(
    r"""  >>>[ ][a-z]\w*                                # a prompt
        | \#[ ]?\d+                                     # a number
        | \d{1,3}[ ]?[x×][ ]?\d{1,3}(/\d+)?             # a size
        | \d{1,4}([-/])\d\d?\2\d{1,4}                   # a date
        | (?!.*[*EM]).*[\udca1-\udcff\ufffd]{3}.*       # a word in another encoding
    """,
    re.VERBOSE,
)
_SAMPLE_BYTES = 4096


def decode(data: bytes) -> str:
    """Lines of the result end in a line feed. Chat markup is gone, but no line is."""
    encoding = json.detect_encoding(data)
    try:  # a byte that is not UTF-8 becomes a surrogate, which a title may have
        text = data.decode(encoding, "surrogateescape")
    except UnicodeDecodeError as error:
        raise FormatError(f"it starts as {encoding} text, but byte {error.start} is not") from None
    text = plain(text).rstrip("\x1a")  # the end-of-file mark of DOS
    used = characters_in(text)
    if any(map(_CONTROL.match, used)) and (control := _CONTROL.search(text)):
        cause = f"the byte 0x{ord(control[0]):02X} is not text, nor is this a known binary format"
        raise FormatError(f"line {line_at(text, control.start())}: {cause}")
    if "`" in used:
        text = re.sub(_FENCE, "", text)
    if "|" in used:
        text = re.sub(_SPOILER, lambda cell: cell[1].strip() or " ", text)
    return text


def plain(text: str) -> str:
    for typographic, typed in _TYPOGRAPHY.items():
        if typographic[0] in text:  # one character is found many times as fast as several
            text = text.replace(typographic, typed)
    return text


def bytes_in(data: bytes) -> set[int]:
    """Deleting those that are known is thirty times as quick as `set(data)`."""
    found: set[int] = set()
    while data:
        found.update(data[:_SAMPLE_BYTES])
        data = data.translate(None, bytes(found))
    return found


def characters_in(text: str) -> set[str]:
    narrow = text.encode("latin-1", "ignore")
    return set(map(chr, bytes_in(narrow))) if len(narrow) == len(text) else set(text)


def line_at(text: str, offset: int) -> int:
    return 1 + text.count("\n", 0, offset)


def filled_lines(text: str) -> Iterator[Line]:
    """The lines that are not blank, stripped."""
    lines = enumerate(re.finditer("(?m)^.*", text), 1)
    return ((number, filled) for number, line in lines if (filled := line[0].strip()))


def without_separators(line: str) -> str:
    return line.translate(_SEPARATORS)


def has_words(line: str, fewest: int = 2) -> bool:
    """Letters that no usual mark has. One may be a slip, unless it is in a comment or a name."""
    others = set(_MARKS_WITH_LETTERS.sub("", line.lower()))
    letters = sum(character.isalpha() for character in others)
    is_named = line.startswith("#") or line.endswith(":") or " = " in line
    return letters + is_named >= fewest or bool(_WORDLESS_TITLE.fullmatch(line))


def mentions_mines(line: str) -> bool:
    """Then it is a total or a remark, and no row."""
    return "mines" in line.lower()


def lines_under_title(text: str, start: re.Pattern[str]) -> Iterator[Line]:
    """The filled lines, less a title above the line that a format starts with."""

    def is_title(line: Line) -> bool:
        return not start.match(line[1]) and has_words(line[1])

    return dropwhile(is_title, filled_lines(text))

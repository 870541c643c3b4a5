"""Tells a title from a row, and finds the total that a title states."""

import re
from collections.abc import Sequence

from fastmines._formats.alphabets import is_cell, sign_of
from fastmines._formats.lines import has_words, mentions_mines
from fastmines._formats.marks import Marks, doubt
from fastmines._formats.pasted.headers import cells_on
from fastmines._formats.pasted.sheets import FIELD, words_of

# A whole number, perhaps in groups of thousands or as a float. The last lookahead refuses a part
# of anything longer, such as `1,5` or `20%`.
_NUMBER = r"(?P<total>\d{1,3}(?:[,.' ]\d{3}){1,2}|\d{1,9})(?:\.0)?(?![\w%]|[,.'/]\d)"
_SO_FAR = r"(?:-?\d+\s?(?:/|of)\s?)?"  # as in `12/99`
_NAMED_TOTAL = re.compile(
    rf"""(?: ^\#\s*mines\b [\s:=,;]*
           | (?:^|[,;(|\d]|total|of)\s* "?mines \s*[:=][\s,;"]* )
         {_SO_FAR} {_NUMBER}""",
    re.VERBOSE,
)
_COUNTED_TOTAL = re.compile(rf"(?<![\w.])(?<!\d[,']){_NUMBER} mines\b(?!\s*[:=])")
_SIZE = re.compile(r"\d{1,9} ?[x×] ?\d{1,9}")
# Words before and after a count of only some of the mines.
_SOME = r"left|remain|flagged|found|marked"
_SOME_BEFORE = re.compile(rf"(?:{_SOME})\w*[ :]*$")
_SOME_AFTER = re.compile(
    rf"(?: are| still)* \(?(?:(?:{_SOME})\w*+(?![:=])|to |in the (?!board|grid|game|field))"
)


def total_on(line: str) -> int | None:
    """As in `Mines: 1,500`, `#mines 10`, `Mines: 12/99` or `10 mines`."""
    if not mentions_mines(line):
        return None
    text = _SIZE.sub("size,", line.strip().lower())  # so that its digits join no total
    named = _NAMED_TOTAL.search(text)
    found = named or _COUNTED_TOTAL.search(text)
    if not found or _SOME_AFTER.match(text, found.end()):
        return None
    if not named and _SOME_BEFORE.search(text[: found.start()][-20:]):
        return None
    if " " in found["total"] and not (named and re.match(r"$|[,;)|]", text[found.end() :])):
        return None  # it may be two numbers, as in `Level 3 100 mines`
    return int(re.sub(r"\D", "", found["total"]))


def has_own_words(line: str, marks: Marks) -> bool:
    """Words that are not made of the caller's marks."""
    text = words_of(line)
    for mark in sorted(marks.keys() - {" "}, key=len, reverse=True):
        text = re.sub(re.escape(mark), ".", text, flags=re.IGNORECASE)
    return has_words(text)


def is_title(number: int, line: str, row: str, marks: Marks) -> bool:
    """For a line with words. If it is as wide as the row below, it must be plain prose."""
    text, cells, others = words_of(line), cells_on(line), cells_on(row)
    if FIELD not in line and set(row) == {"*", " "}:  # whose spaces are cells
        cells, others = line, row
    elif FIELD not in line:  # cut it as the row is cut
        cells = text if isinstance(others, str) else text.split()
    if len(cells) != len(others) or total_on(line) is not None:
        return True
    odd = [cell for cell in cells if not sign_of(cell, marks) and cell not in others]
    if _is_prose(text, cells, odd, "".join(others)):
        return True
    if FIELD in line or (text.startswith("#") and not odd):
        return False  # and any cell of it that is wrong gets its own error
    raise doubt(f"line {number}: this may be a title or a row: delete a title", [*odd, *cells][0])


def _is_prose(text: str, cells: Sequence[str], odd: list[str], row: str) -> bool:
    if not isinstance(cells, str):  # a row repeats its few marks, as in `NaN NaN 1`
        words = sum(not is_cell(word) for word in set(odd))
        return 2 * words > len(cells) - cells.count(" ")
    if not odd and " " not in text:
        return False
    text = re.sub(r"^(\*{1,3}|__?)(.{4,})\1$", r"\2", text)  # Markdown's emphasis
    has_own_punctuation = any(sign in text and sign not in row for sign in " :")
    is_file_name = bool(re.fullmatch(r"[-\w]+\.(te?xt|[ct]sv|json)", text))
    return has_own_punctuation or is_file_name or _is_unlike_word(text, row)


def _is_unlike_word(text: str, row: str) -> bool:
    """A word or a name, in another case than the row, and with none of its signs."""
    shared = set(text) & {*row, "*"} - {" "}
    is_same_case = (text.isupper() and row.isupper()) or (text.islower() and row.islower())
    if is_same_case or not all(map(str.isalnum, shared)):
        return False
    is_name = text.istitle() and bool(re.fullmatch(r"[^\W\d_]{3,}[\W_]?\d*", text))
    return has_words(text, 4) or (is_name and not any(map(str.isalpha, shared)))

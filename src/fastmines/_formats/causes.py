"""Why a file was refused, where its reader's complaint is beside the point."""

import re
import unicodedata

from fastmines._formats.lines import filled_lines, has_words, line_at
from fastmines._formats.source import Source
from fastmines.errors import FormatError

_IMAGE = rb"(?s)\x89PNG|\xff\xd8\xff|GIF8|BM.{4}\0{4}|RIFF.{4}WEBP|II\*\0|MM\0\*|.{4}ftyp|<svg"
_ZIP = b"PK\3\4"
_POLARS = r"(?m)^[ \t]*shape: \([\d_]+, [\d_]+\)[ \t]*\n[ \t]*[┌+]|^[ \t]*│ --- +┆"
# The one group of each holds what stands in place of the missing cells.
_CUTS = [
    r'\A[^\[]*\[\[[^"]*?\s(\.\.\.)[,\s]',  # NumPy
    r"\d[ \t|]+(\.\.\.)[ \t|]+\d\d",  # pandas, among the labels of the columns
    r"(?m)^[ |]*(\.\.+)(?:[ \t|]+\.\.+){2}",  # pandas, as a row
    r"(?m)\d +(\\)$",  # pandas, where it wraps a table
]
_WHOLE = "print(array.tolist()) does for NumPy, or print(frame.to_string()) for pandas"


def real_cause(error: FormatError, source: Source) -> FormatError:
    if re.match(_IMAGE, source.data):
        return FormatError("this is an image, not text: type the board, or export it as a file")
    if source.data.startswith(_ZIP):
        return FormatError("this is a zip archive, such as .xlsx or .npz: save it as .csv or .npy")
    text = source.text_if_any
    if re.search(_POLARS, text):
        return FormatError("this is a table as polars prints it: use print(frame.rows()) instead")
    return _cut_short(text) or _other_encoding(text, error) or error


def _cut_short(text: str) -> FormatError | None:
    cuts = [cut for pattern in _CUTS if (cut := re.search(pattern, text))]
    if not cuts:
        return None
    cut = min(cuts, key=lambda cut: cut.start(1))
    return FormatError(
        f"line {line_at(text, cut.start(1))}: this print is cut short at {cut[1]}, so cells are "
        f"missing. Print it whole, as {_WHOLE}"
    )


def _other_encoding(text: str, error: FormatError) -> FormatError | None:
    """A title may have bytes that are not UTF-8, so those are blamed only for their own error."""
    for number, line in () if text.isascii() else filled_lines(text):
        for bad in dict.fromkeys(re.findall("[\udc80-\udcff]", line)):
            if not has_words(line) or re.search(rf"\\u{ord(bad):x}|no board", str(error)):
                byte = bad.encode(errors="surrogateescape")
                name = unicodedata.name(byte.decode("cp1252", "replace")).lower()
                cause = f"the byte 0x{byte[0]:X} (in Windows-1252, a {name}) is not UTF-8"
                return FormatError(f"line {number}: {cause}: save the file as UTF-8")
    return None

"""Why a file was refused, where its reader's complaint is beside the point."""

import re
import unicodedata

from fastmines._formats.text import Sample, filled_lines, has_words
from fastmines.errors import FormatError

_IMAGE = rb"(?s)\x89PNG|\xff\xd8\xff|GIF8|BM.{4}\0{4}|RIFF.{4}WEBP|II\*\0|MM\0\*|.{4}ftyp|<svg"
_CUT = r"""(?mx) \A[^\[]*\[\[[^"]*?\s(\.\.\.)[,\s]  # NumPy's dots
    | \d[ \t|]+(\.\.\.)[ \t|]+\d\d | ^[ |]*(\.\.+)(?:[ \t|]+\.\.+){2} | \d[ ]+(\\)$  # pandas's"""
_WHOLE = "print(array.tolist()) does for NumPy, or print(frame.to_string()) for pandas"


def real_cause(error: FormatError, data: bytes) -> FormatError:
    if re.match(_IMAGE, data):
        return FormatError("this is an image, not text: type the board, or export it as a file")
    if data.startswith(b"PK\3\4"):
        return FormatError("this is a zip archive, such as .xlsx or .npz: save it as .csv or .npy")
    if (cut := re.search(_CUT, text := Sample.of(data).text)) and (sign := cut.lastindex):
        number = text.count("\n", 0, cut.start(sign)) + 1
        cause = f"line {number}: this print is cut short at {cut[sign]}, so cells are missing"
        return FormatError(f"{cause}. Print it whole, as {_WHOLE}")
    for number, line in () if text.isascii() else filled_lines(text):
        for bad in dict.fromkeys(re.findall("[\udc80-\udcff]", line)):  # a title may have them
            if not has_words(line) or re.search(rf"\\u{ord(bad):x}|no board", str(error)):
                byte = bad.encode(errors="surrogateescape")
                name = unicodedata.name(byte.decode("cp1252", "replace")).lower()
                cause = f"the byte 0x{byte[0]:X} (in Windows-1252, a {name}) is not UTF-8"
                return FormatError(f"line {number}: {cause}: save the file as UTF-8")
    return error

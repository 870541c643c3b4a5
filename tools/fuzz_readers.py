"""Fuzzes the file readers with atheris. Only FormatError may come out of them.

Arguments go to libFuzzer, as in `python tools/fuzz_readers.py -max_total_time=60`.
"""

import runpy
import sys
import tempfile
from contextlib import suppress
from pathlib import Path

import atheris

with atheris.instrument_imports(include=["fastmines._formats", "fastmines.recordings"]):
    from fastmines import FormatError, recordings
    from fastmines import _formats as formats
    from fastmines._formats.positions import board_of, position_of
    from fastmines._formats.printing import stacks_of
    from fastmines._formats.source import Options

REPLAYS = runpy.run_path(str(Path(__file__).parents[1] / "tests/formats/replays.py"))["REPLAYS"]
# The first byte of an input picks how the reader is chosen, and its top two bits the options.
MARKS = {"x": "hidden", "-": "safe", "11": "flag", "[]": "mine", ".": "0"}
OPTIONS = [Options(), Options.checked(MARKS), Options(key="b"), Options(shape=(2, 2))]
CHOICES = [("", None), *(("", name) for name in formats.FORMATS)]
CHOICES += [(f"file{suffix}", None) for suffix in formats.BY_SUFFIX]
STACKS = stacks_of([["MEE", "EEM"]])
SAMPLES = [
    b"board = [['E','M'],['B','1']], click = [0,0]",
    b'{"board": ["*.", ".."], "click": [1, 1]}',
    b"Title\nE;M\nTRUE;0.0\n",
    b"*1 \n11 \n   \n\n* *",
    b"Mines: 2\n```\n. 1 #\n. 1 F\n```",
    b"2 3\n+---+\n| 9 | 1 | |\n+---+\n|1 1 0|",
    "||:one:|| ||💣||\n11 x []".encode(),
    b"[[ 1. -1.]\n [ 1.  1.]]",
    b"field = np.array([['0' '?'], (1, np.int8(-1))], dtype='<U1')  # a",
    b"[0, 1]\n[1, 0]\n\n[[1 ... 0]]",
    b'{"a": [[0]], "b": ["*"], "mines": 1}\n{"map": [[1]]}',
    b"2\n2 2\n1\n.*\n..\n3\n010\n000\n100",
    b"    1\n  0 1 2\n0 . 1 #\n1   1 W",
    b"| | A | B |\n|-|-|-|\n| 1 | 1 | ? |\n| 2 | | ? |",
    b",0,1\n0,1,-1\n1,1,1",
    b"row 0: 1 ?\nrow 1: 1 *\nMines: 1/2",
    b"0,1,2\n0,0,1\n1,0,0",
    b"0100\n1001",
    b'{"info": {"b": [0, 1, 0, 0], "mines": 1.0}}',
    b"https://puzz.link/p?mines/4/3/01h12l",
    b"9x9:4,4,mb071b49fbd1cb6a0d5868",
    *(data for _, data, _ in REPLAYS),
    bytes([0, 0, 0, 0, 0, 6, 2, 2, 0, 1, 1, 1]),
    *(b"".join(formats.writer_for("", name)(STACKS)) for name in formats.WRITABLE),
]


def read(data: bytes) -> None:
    if not data:
        return
    options, choice = divmod(data[0], 64)
    name, format = CHOICES[choice % len(CHOICES)]
    with suppress(FormatError):
        document = formats.parse(data[1:], name, format, OPTIONS[options])
        with suppress(FormatError):
            document.layouts()
        for grid in document.grids():
            for mines in (None, 2):
                with suppress(FormatError):
                    position_of(grid, mines)
            with suppress(FormatError):
                board_of(grid)
            grid.check_layouts()
        if document.tapes:
            recordings.parse_recordings(data[1:], name, format=format)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as corpus:
        for choice in [*range(len(CHOICES)), 64, 128, 192]:
            for number, sample in enumerate(SAMPLES):
                Path(corpus, f"{choice}-{number}").write_bytes(bytes([choice]) + sample)
        atheris.Setup([*sys.argv, "-timeout=10", corpus], read)
        atheris.Fuzz()

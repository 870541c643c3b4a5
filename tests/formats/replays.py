"""Small replays of one game, for the tests and as the fuzzer's first inputs."""

from struct import pack

ROWS = ["..*..", ".....", "*...*"]
BBBV, START = 3, (1, 3)
MINES = [(row, col) for row, line in enumerate(ROWS) for col in range(5) if line[col] == "*"]
BITS = (int("".join(ROWS).replace(".", "0").replace("*", "1"), 2) << 1).to_bytes(2)


def mine_list(first):
    return pack(">BBH", 5, 3, 3) + b"".join(bytes([x + first, y + first]) for y, x in MINES)


def rmv(version, bbbv=BBBV):
    board = bytes(4) + mine_list(0)
    if version == 1:
        head, release = b"", pack(">BIHH", 3, 0, 12 + 3 * 16, 56 + 31)
        sections = [b"\nNAME:\xff#3BV:%d#NF:0#\n" % bbbv, b"v", b"\0\0", board, b"\0\0", bytes(4)]
    else:
        head, release = b"\1\5", pack(">BIHH", 3, 0, 3 * 24, 47)
        sections = [b"v", b"\0\0", board, b"\0\0", pack("<4xHB", bbbv, 24), b"\0\0"]
    sizes = pack(">6HIH", *map(len, sections), len(release), 2)
    return (
        b"*rmv"
        + pack(">H", version)
        + head
        + bytes(4)
        + sizes
        + b"".join(sections)
        + release
        + b"ok"
    )


def evf(version, bbbv=BBBV, flags=0x80, total=3):
    head = bytes([version, flags]) + bytes(version >= 3) + pack(">BBHBHH", 3, 5, total, 20, 0, bbbv)
    if version < 4:
        events = b"".join(pack(">B3xHH", *event) for event in [(4, 0, 0), (2, 5, 5), (3, 60, 39)])
        return head + bytes(3) + b"a\0" * (8 if version >= 2 else 7) + BITS + events + b"\xff"
    strings = b"a\0" * (6 if flags & 8 else 4) + b"\0\2id"
    events = pack(">BBhh", 2, 0, 70, 10) + b"\xff\1\1" + pack(">BBhh", 3, 9, -10, 29)
    return head + bytes(22) + strings + BITS + b"\0\1key\0" + events + bytes(3)


def mvf(year, bbbv=BBBV):
    """With no year it has lost its header."""
    head = (b"\x11M".ljust(27) + year).ljust(74 if year in b"58" else 71) if year else bytes(7)
    figures = pack(">H8x", bbbv) if year in (b"", b"5", b"8") else b""
    return head + bytes(12) + figures + b"\1" + mine_list(1) + bytes(9)


def avf(bbbv=BBBV):
    mines = b"".join(bytes([row + 1, col + 1]) for row, col in MINES)
    return bytes([52, 0, 0, 0, 0, 6, 4, 2, 0, 3]) + mines + b"[3|W5H3M3|1.1.2020|B%dT1.50]" % bbbv


def rawvf(bbbv=BBBV, total=3, events="Events:\n0.00 lc 1 1 (8 8)\n0.10 lr 4 2 (50 20)\n"):
    board = "\n".join(ROWS).replace(".", "0")
    head = f"Program: Any\nWidth: 5\nHeight: 3\nMines: {total}\nBBBV: {bbbv}\n"
    return f"{head}\nBoard:\n{board}\n{events}".encode()


# The file's name, its bytes, and the first click that is read from it.
REPLAYS = [
    *((f"{version}.rmv", rmv(version), START) for version in (1, 2)),
    *((f"{version}.evf", evf(version), START) for version in range(5)),
    ("transcoded.evf", evf(4, flags=0x88), START),
    *((f"{year}.mvf", mvf(year.encode()), None) for year in "5678"),
    ("headless.mvf", mvf(b""), None),
    ("headless-0.96.mvf", mine_list(0) + bytes(9), None),
    ("custom.avf", avf(), None),
    ("cells.rawvf", rawvf(), START),
    ("pixels.rawvf", rawvf(events="0.000 start\n0.000 lr (32 0)\n0.000 lr (50 20)\n"), START),
    ("id.txt", b"5x3n3:3,1,u" + BITS.hex().encode(), START),
    ("url.txt", b"https://example.org/mines.html#5x3:" + BITS.hex().encode(), None),
]

"""Writes recordings, for the tests and as the fuzzer's first inputs. Real ones hold people's names.

An event is (milliseconds, name, row, col), with the names of RAWVF and EVF.
"""

from itertools import accumulate, pairwise
from math import cos, sin, sqrt
from struct import pack

ROWS = ["..*..", ".....", "*...*"]
BBBV, START = 3, (1, 3)
GESTURES = {"open": ["lc", "lr"], "flag": ["rc", "rr"], "chord": ["lc", "rc", "lr", "rr"]}
NAMES = ["mv", "lc", "lr", "rc", "rr", "mc", "mr", "pf", "cc", "l", "r", "m"]
CODES = {name: code for code, name in enumerate(NAMES, 1)}


def events_of(clicks):
    """For (kind, cell) pairs, a second apart. The mouse moves to each cell first."""
    return [
        (1000 * second, name, *cell)
        for second, (kind, cell) in enumerate(clicks)
        for name in ["mv"] * bool(second) + GESTURES[kind]
    ]


def played(rows, clicks):
    return rawvf(rows, events_of(clicks))


def mines_of(rows):
    return [(y, x) for y, line in enumerate(rows) for x, cell in enumerate(line) if cell == "*"]


def bits_of(rows):
    bits = "".join(rows).replace(".", "0").replace("*", "1")
    size = -(-len(bits) // 8)
    return int(bits.ljust(8 * size, "0"), 2).to_bytes(size)


def mine_list(rows, first):
    head = pack(">BBH", len(rows[0]), len(rows), len(mines_of(rows)))
    return head + b"".join(bytes([x + first, y + first]) for y, x in mines_of(rows))


def in_pixels(events, size, left=0, top=0):
    """As (milliseconds, name, x, y), at the last pixel of each cell."""
    return [
        (time, name, left + size * (col + 1) - 1, top + size * (row + 1) - 1)
        for time, name, row, col in events
    ]


def avf(rows, events, bbbv=0, marks=False, time=0):
    codes = {"mv": 1, "lc": 3, "lr": 5, "rc": 9, "rr": 17, "mc": 33, "mr": 65, "sc": 11}
    mines = mines_of(rows)
    data = bytes([52, 0, 0, 0, 0, 6]) + pack(">BBH", len(rows[0]) - 1, len(rows) - 1, len(mines))
    data += b"".join(bytes([row + 1, col + 1]) for row, col in mines)
    data += b"\x0b" * 20 + bytes([17 if marks else 127, 9])
    data += b"[3|W5H3M3|1.1.2020.10:00:00:0000|1.10:00:01:0000|"
    data += b"B%dT%.2f]\x0b\x09" % (bbbv, 1 + time / 1000)
    for at, name, x, y in in_pixels(events, 16):
        seconds, hundredths = divmod(at // 10 + 100, 100)
        high = [codes[name], x >> 8, seconds, x, hundredths, y >> 8, seconds >> 8, y]
        data += bytes(value & 255 for value in high)
    return data + b"\1" + bytes(7) + b"cs=checksum\rSkin: 1\rme\r"


def rmv(rows, events, bbbv=0, marks=False, version=1, mode=0, ending=16, time=0, opened=()):
    """`opened` has (number, row, col) of the cells that the file lists after its last click."""
    early = [bytes([col, row]) for _, name, row, col in events if name == "pf"]
    flags, board = pack(">H", len(early)) + b"".join(early), bytes(4) + mine_list(rows, 0)
    if version == 1:
        head, frame, other = b"", (16, 12, 56), b"\0time\x09\2\2"
        properties = bytes([marks, 0, mode, 3])
        sections = [b"\nNAME:\xff#3BV:%d#NF:0#\n" % bbbv, b"v", b"\0\0", board, flags, properties]
    else:
        head, frame, other = b"\1\5", (24,), b"\x1c\0\3\x0b\2\2"
        sections = [b"v", b"\0\0", board, flags, pack("<BxBxHB", marks, mode, bbbv, 24), b"\0\0"]
    # It starts to record after the first press.
    mouse = [event for event in in_pixels(events, *frame) if event[1] != "pf"]
    body = b"".join(
        pack(">BIhh", CODES[name], at << 8, x, y) + other
        for at, name, x, y in mouse[mouse[0][1] == "lc" :]
    )
    body += b"".join(bytes([0x12 + number, col, row]) for number, row, col in opened)
    body += bytes([ending]) + time.to_bytes(3) + bytes(5)
    sizes = pack(">6HIH", *map(len, sections), len(body), 2)
    start = b"*rmv" + pack(">H", version) + head + bytes(4) + sizes
    return start + b"".join(sections) + body + b"ok"


def evf(rows, events, bbbv=0, marks=False, version=4, mode=0, flags=0, total=None, time=0):
    flags |= 8 * marks
    total = len(mines_of(rows)) if total is None else total
    data = bytes([version, flags]) + bytes([128 * marks]) * (version >= 3)
    data += pack(">BBHBHH", len(rows), len(rows[0]), total, 20, mode, bbbv)
    mouse = in_pixels(events, 20)
    if version < 4:
        data += time.to_bytes(3) + b"a\0" * (8 if version >= 2 else 7) + bits_of(rows)
        body = (pack(">Ihh", (CODES[name] << 24) | at, x, y) for at, name, x, y in mouse)
        return data + b"".join(body) + b"\xff"
    data += time.to_bytes(4) + bytes(18) + b"a\0" * (6 if flags & 8 else 4)
    data += b"\0\2id" + bits_of(rows) + b"\0\1key\0"
    for (then, _, x0, y0), (now, name, x, y) in pairwise([(0, "", 0, 0), *mouse]):
        wait = now - then
        if wait >= 10:  # a pause, a cell, a state and both kinds of metric each take some of it
            data += pack(">BH", 255, wait - 10) + b"\x64\1\2\3" + b"\x51\2"
            data, wait = data + b"\xc8\3\x27\x10" + bytes(8) + b"\xc9\1\x27\x10text\0", 3
        data += pack(">BBhh", CODES[name], wait, x - x0, y - y0)
    return data + bytes(3)


def evfs(*games):
    units = (b"name\0" + pack(">I", len(game)) + game + b"sum" for game in games)
    return b"\0\0\3" + b"".join(units)


def mvf(rows, events, bbbv=0, marks=False, year=b"5", mode=1, time=0):
    """With no year it has lost its header."""
    is_097 = year in (b"", b"5", b"8")
    data = (b"\x11M".ljust(27) + year).ljust(74 if is_097 else 71) if year else bytes(7)
    data += bytes(8) + bytes([mode])
    data += stopwatch(time) + pack(">H8x", bbbv) if is_097 else time.to_bytes(3)
    data += bytes([marks]) + mine_list(rows, 1) + b"\2me" + pack(">H", key := 1234)
    size, width, margin = (5, 9, 0) if is_097 else (6, 11, 32)
    a, b = sqrt(key), sqrt(key + 1000)
    c, d = sqrt(a + 1000), sqrt(b + 1000)
    waves = [cos(c + 1000), sin(sqrt(b)), cos(c), sin(sqrt(a) + 1000), cos(d), sin(d)]
    digits = "".join(f"{abs(wave):.8f}"[2:] for wave in waves[:size])
    places = [at for digit in "0123456789" for at in range(8 * size) if digits[at] == digit]
    data += len(events).to_bytes(3)
    for at, held, x, y in samples(events, {"r": 1, "m": 2, "l": 4}, margin):
        clock = ((at // 1000) << 7) | (at % 1000 // 10) if is_097 else at
        plain = held | (y << 3) | (x << (3 + width)) | (clock << (3 + 2 * width))
        shuffled = sum(((plain >> bit) & 1) << place for bit, place in enumerate(places))
        data += shuffled.to_bytes(size, "little")
    return data + bytes(9)


def early_mvf(rows, events, bbbv=0, marks=False, tail=b" " * 100 + b"\0" * 22, time=None):
    data = mine_list(rows, 0) + bytes([marks, 0])
    for at, held, x, y in samples(events, {"l": 1, "m": 2, "r": 4}):
        data += pack(">3B2hx", *divmod(at // 10, 100), held, x, y)
    return data + stopwatch(events[-1][0] if time is None else time) + tail


def stopwatch(milliseconds):
    return pack(">HB", *divmod(milliseconds // 10, 100))


def samples(events, bits, margin=0):
    """As (milliseconds, buttons held, x, y)."""
    mouse = in_pixels(events, 16, margin, margin)
    flips = (0 if name == "mv" else bits[name[0]] for _, name, _, _ in mouse)
    held = accumulate(flips, int.__xor__)
    return [(time, down, x, y) for (time, _, x, y), down in zip(mouse, held, strict=True)]


def rawvf(rows, events, bbbv=0, marks=False, header="", total=None, cells=True, time=0):
    header += f"\nTime: {time / 1000}" if time else ""
    total = len(mines_of(rows)) if total is None else total
    lines = [
        f"Program: Any\nWidth: {len(rows[0])}\nHeight: {len(rows)}\nMines: {total}\nBBBV: {bbbv}",
        f"Marks: {'On' if marks else 'Off'}\n{header}\nBoard:",
        *(row.replace(".", "0") for row in rows),
        "Events:" if cells else "0.000 start",
    ]
    for at, name, x, y in in_pixels(events, 16):
        cell = f"{x // 16 + 1} {y // 16 + 1} " * cells
        lines += [f"{at / 1000:.3f} {name} {cell}({x} {y})", "pressed 1 1"]
    return "\n".join(lines).encode()


# A file's name, its writer, and the options that pick the version.
WRITERS = [
    ("custom.avf", avf, {}),
    *((f"{version}.rmv", rmv, {"version": version}) for version in (1, 2)),
    *((f"{version}.evf", evf, {"version": version}) for version in range(5)),
    ("transcoded.evf", evf, {"flags": 8}),
    ("one.evfs", lambda *game, **options: evfs(evf(*game, **options)), {}),
    *((f"{year}.mvf", mvf, {"year": year.encode()}) for year in "5678"),
    ("headless.mvf", mvf, {"year": b""}),
    ("headless-0.96.mvf", early_mvf, {}),
    ("headless-0.76.mvf", early_mvf, {"tail": b"me".ljust(100) + b"1234567890"}),
    ("headless-0.75.mvf", early_mvf, {"tail": b"1234567890"}),
    ("cells.rawvf", rawvf, {}),
    ("pixels.rawvf", rawvf, {"cells": False}),
]
CLICKS = [("open", START), ("flag", (0, 2)), ("open", (2, 2)), ("open", (0, 4)), ("chord", (1, 2))]
CLICKS += [("open", (0, 0))]
EVENTS = events_of(CLICKS)

# The file's name, its bytes, and the first click that is read from it.
REPLAYS = [
    *(
        (name, write(ROWS, EVENTS, BBBV, time=5000, **options), START)
        for name, write, options in WRITERS
    ),
    ("id.txt", b"5x3n3:3,1,u" + bits_of(ROWS).hex().encode(), START),
    ("url.txt", b"https://example.org/mines.html#5x3:" + bits_of(ROWS).hex().encode(), None),
]

"""The dealer, written from docs/internals/dealing.md."""

import numpy as np

MASK = 2**64 - 1
GOLDEN = 0x9E3779B97F4A7C15


def scramble(word):
    word &= MASK
    word = (word ^ word >> 30) * 0xBF58476D1CE4E5B9 & MASK
    word = (word ^ word >> 27) * 0x94D049BB133111EB & MASK
    return word ^ word >> 31


def stream(seed, index, purpose):
    """NumPy's SFC64 stands in for ours, which so is checked to be the published generator."""
    words = [scramble(value + n * GOLDEN) for n, value in enumerate([seed, index, purpose], 1)]
    generator = np.random.SFC64()
    generator.state = generator.state | {"state": {"state": np.array([*words, 1], np.uint64)}}
    generator.random_raw(12)
    return lambda: int(generator.random_raw())


def below(bits, bound):
    high, low = divmod(bits * bound, 2**32)
    return high if low >= 2**32 % bound else None


def deal(rows, cols, mines, first_click, start, draw):
    reach = {"any": -1, "safe": 0, "opening": 1}[first_click]
    free = {
        (row, col)
        for row in range(rows)
        for col in range(cols)
        if max(abs(row - start[0]), abs(col - start[1])) > reach
    }
    crowded = 2 * mines > len(free)
    wanted = len(free) - mines if crowded else mines
    digits = f"{16 * wanted // max(len(free), 1):04b}".rstrip("0")[::-1]
    pitch = (cols // 32 + 1) * 32
    marked = set()
    for first in range(0, rows * pitch, 64):
        word = 0
        for digit in digits:
            word = word | draw() if digit == "1" else word & draw()
        marked |= {divmod(first + bit, pitch) for bit in range(64) if word >> bit & 1} & free
    while len(marked) != wanted:
        high, low = divmod(draw(), 2**32)
        cell = below(high, rows), below(low, cols)
        if cell in free:
            marked = marked - {cell} if len(marked) > wanted else marked | {cell}
    chosen = free - marked if crowded else marked
    return [[(row, col) in chosen for col in range(cols)] for row in range(rows)]

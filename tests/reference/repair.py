"""Repair, as docs/internals/dealing.md specifies it."""

from itertools import product

from tests.reference import dealing
from tests.reference.game import Game


def within(reach, cell):
    return list(product(*(range(at - reach, at + reach + 1) for at in cell)))


def cleared_by_numbers(layout, start):
    """Whether single numbers, pairs and the total clear it. This sees only what a player sees."""
    game, proved = Game(layout), set()
    game.reveal(start)
    while not game.status:
        clues = {
            cell: (unknown, game.numbers[cell] - len(game.around[cell] & proved))
            for cell in game.opened
            if (unknown := game.around[cell] - game.opened - proved)
        }
        safe, mined, nothing = set(), set(), (set(), 0)
        for cell, clue in clues.items():
            partners = [clues.get(other, nothing) for other in within(2, cell)]
            for (a, a_needs), (b, b_needs) in [(nothing, clue), *product([clue], partners)]:
                if a_needs - b_needs == len(a - b):
                    mined |= a - b
                    safe |= b - a
            mined |= clue[0] if len(clue[0]) == clue[1] else set()
        proved |= mined
        if len(proved) == len(game.mines):
            safe = set(game.cells) - proved
        if not safe and not mined:
            return False
        game.open_all(safe)
    return game.status == 1


class Repair:
    def __init__(self, layout, draw):
        self.rows, self.cols, self.draw = len(layout), len(layout[0]), draw
        self.unknown = set(product(range(self.rows), range(self.cols)))
        self.mines = {(row, col) for row, col in self.unknown if layout[row][col]}
        self.opened, self.walls, self.buried = set(), [], []
        self.singles, self.pairs, self.stuck = {}, {}, {}  # queues without repeats

    def beside(self, cell):
        return set(within(1, cell)) & self.unknown

    def wake(self, cell):
        self.singles |= dict.fromkeys(near for near in within(1, cell) if near in self.opened)

    def decide(self, cells):
        for cell in sorted(cells):
            self.unknown.discard(cell)
            self.opened |= {cell} - self.mines
            self.wake(cell)

    def below(self, bound):
        while (value := dealing.below(self.draw() >> 32, bound)) is None:
            pass
        return value

    def make(self, cells, mined):
        for cell in sorted(cells - self.mines if mined else cells & self.mines):
            other = None
            while other not in self.unknown or other in cells or (other in self.mines) != mined:
                other = self.below(self.rows), self.below(self.cols)
            self.mines ^= {cell, other}
            self.wake(other)

    def single(self, number):
        cells = self.beside(number)
        if cells & self.mines and cells - self.mines:
            self.pairs.setdefault(number)
            return
        if cells & self.mines:
            self.walls.append(cells)
        self.decide(cells)

    def pair(self, number):
        cells = self.beside(number)
        for partner in sorted(self.opened.intersection(within(2, number))):
            ours, theirs = cells - self.beside(partner), self.beside(partner) - cells
            held = (ours | theirs) & self.mines
            if ours != cells and ours | theirs and held in (ours, theirs):
                self.decide(ours)
                self.decide(theirs)
                self.singles.setdefault(number)
                return
        if cells:
            self.stuck.setdefault(number)

    def unstick(self, number):
        cells = self.beside(number)
        safe, mines = len(self.unknown - self.mines), len(self.unknown & self.mines)
        piling_up = mines * self.rows * self.cols > len(self.mines) * len(self.unknown)
        wants_fill = piling_up and 2 * len(cells & self.mines) >= len(cells)
        if len(cells) <= max(safe, mines):
            self.make(cells, len(cells) > safe or (len(cells) <= mines and wants_fill))
            self.single(number)

    def breach(self):
        is_wall = bool(self.walls)
        group = (self.walls or self.buried).pop()
        if is_wall and not any(map(self.beside, group)):
            self.buried.append(group)
        elif len(group) <= len(self.unknown - self.mines):
            self.make(group, False)
            self.decide(group)

    def run(self, start):
        self.decide({start})
        steps = [(self.singles, self.single), (self.pairs, self.pair), (self.stuck, self.unstick)]
        while self.unknown & self.mines and self.unknown - self.mines:
            for queue, step in steps:
                if queue:
                    number = next(iter(queue))
                    del queue[number]
                    step(number)
                    break
            else:
                if not self.walls and not self.buried:
                    return None
                self.breach()
        return [[(row, col) in self.mines for col in range(self.cols)] for row in range(self.rows)]


def deal(rows, cols, mines, start, seed, index, attempts):
    """None if all the attempts at repair fail."""
    for attempt in range(attempts):
        first, second = (dealing.stream(seed, index, 2 + 2 * attempt + at) for at in (0, 1))
        layout = dealing.deal(rows, cols, mines, "opening", start, first)
        if repaired := Repair(layout, second).run(start):
            return repaired
    return None

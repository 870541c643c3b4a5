"""The `efficient` strategy, from the view alone. Only its solver is the package's."""

from itertools import product
from pathlib import Path

import numpy as np

from fastmines import analyze
from fastmines._kernel.clicks.critic import FILE
from tests.reference.game import Game

SEEN = [(row, col) for row, col in product(range(-2, 3), repeat=2) if abs(row * col) < 4]
LOOKS, STAGE_TERMS, ENDGAME_CELLS = 182, 4, 48
NETWORKS = np.frombuffer(Path(FILE).read_bytes(), np.int8).astype(int)
NETWORKS = NETWORKS.reshape(2, len(SEEN) * LOOKS + STAGE_TERMS + 1, -1)


def clipped(value, low, high):
    return min(max(value, low), high)


class Player:
    def __init__(self, layout, start):
        self.game, self.clicks = Game(layout), []
        self.total = len(self.game.mines)
        self.unknown, self.safe, self.mines = set(self.game.cells), set(), set()
        self.judged = {}  # a move is judged again only when its 5x5 looks different
        self.click("open", start)

    def click(self, kind, cell):
        game = self.game
        {"open": game.reveal, "flag": game.toggle_flag, "chord": game.chord}[kind](cell)
        self.clicks.append((kind, cell))
        self.unknown -= game.opened
        self.safe -= game.opened

    def learn(self, safe, mines):
        """Returns whether a cell was unknown."""
        news = self.unknown & {*safe, *mines}
        self.safe |= news & set(safe)
        self.mines |= news & set(mines)
        self.unknown -= news
        return bool(news)

    def clue(self, cell):
        near = self.game.around[cell]
        return near & self.unknown, self.game.numbers[cell] - len(near & self.mines)

    def apply_a_rule(self):
        """A number alone, or with one that is one or two cells away in its row or column."""
        for row, col in self.game.opened:
            cells, need = self.clue((row, col))
            if not need and self.learn(cells, []):
                return True
            if need == len(cells) and self.learn([], cells):
                return True
            for step in (-2, -1, 1, 2) if cells else ():
                for other in {(row + step, col), (row, col + step)} & self.game.opened:
                    theirs, their_need = self.clue(other)
                    own = cells - theirs
                    if need - their_need == len(own) and self.learn(theirs - cells, own):
                        return True
        return False

    def ask_solver(self):
        """When no safe cell is known. The total is used only if the numbers prove none."""
        view = np.maximum(self.game.view(), -1)
        beside = set().union(*(self.game.around[cell] for cell in self.game.opened))
        for total in (None, self.total):
            analysis = analyze(view, total)
            self.learn(analysis.safe, beside.intersection(analysis.mines))
            if analysis.safe:
                return
        self.click("open", analysis.best)

    def counts(self, cell):
        near = self.game.around.get(cell, set())
        kinds = self.unknown, self.safe, self.mines - self.game.flags, self.mines
        return [len(near & kind) for kind in kinds]

    def look(self, cell):
        unknown, safe, unflagged, mines = self.counts(cell)
        cost, pairs = (mines > 0) + min(unflagged, 2), (unknown + safe + 1) // 2
        if cell in self.unknown:
            return 6 + cost
        if cell in self.safe:
            return 10 + 25 * cost + 5 * min(unknown, 4) + min(safe, 4)
        if not pairs or cell in self.game.flags:
            return min(pairs, 2)
        if cell in self.mines:
            return 2 + min(pairs, 3)
        doubt, hidden = clipped(unknown - 1, 0, 3), clipped(self.clue(cell)[1] - 1, 0, 2)
        return 110 + 18 * doubt + 6 * hidden + clipped(safe - unflagged + 1, 0, 5)

    def merit(self, cell, looks):
        row, col = cell

        def pull(down, right):
            unknown, safe, *_ = self.counts((row + down, col + right))
            return 2 * unknown + safe

        down, right = pull(1, 0) - pull(-1, 0), pull(0, 1) - pull(0, -1)
        steps = [step[::-1] for step in SEEN] if abs(down) < abs(right) else SEEN
        seen = [(row + (-r if down < 0 else r), col + (-c if right < 0 else c)) for r, c in steps]
        network = NETWORKS[int(cell in self.game.opened)]
        unknown, mines = len(self.unknown), self.total - len(self.mines)
        density = min(160 * mines // max(unknown, 1), 64)
        stage = np.array([64, density, 128 // (2 + mines), 512 // (8 + unknown)])
        sums = (stage @ network[-5:-1] / 16).astype(int)
        for at, near in enumerate(seen):
            sums += network[at * LOOKS + looks.get(near, 0)]
        return clipped(192 - int(np.maximum(sums, 0) @ network[-1] / 128), 1, 255)

    def best_move(self):
        ready = {cell for cell in self.game.opened if not self.clue(cell)[0]}
        moves = self.safe | {cell for cell in ready if self.counts(cell)[1] > 1}
        looks, judged = {cell: self.look(cell) for cell in self.game.cells}, {}
        for row, col in sorted(moves):
            square = product(range(row - 2, row + 3), range(col - 2, col + 3))
            scene = list(map(looks.get, square))
            known = self.judged.get((row, col))
            is_same = known and known[0] == scene
            judged[row, col] = known if is_same else (scene, self.merit((row, col), looks))
        self.judged = judged
        return max(judged, key=lambda cell: judged[cell][1], default=None)

    def move(self):
        while self.apply_a_rule():
            pass
        if 0 < len(self.unknown) <= ENDGAME_CELLS:
            analysis = analyze(np.maximum(self.game.view(), -1), self.total)
            self.learn(analysis.safe, analysis.mines)
        cell = self.best_move()
        if cell is None:
            self.ask_solver()
        elif cell in self.safe:
            self.click("open", cell)
        else:
            for mine in sorted(self.game.around[cell] & self.mines - self.game.flags):
                self.click("flag", mine)
            self.click("chord", cell)


def clicks_of(layout, start):
    player = Player(layout, start)
    while not player.game.status:
        player.move()
    return player.clicks

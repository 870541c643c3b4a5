"""The score of `deep`'s lines of play, from a list of every layout that fits."""

import math
from collections import Counter
from functools import cached_property

from tests.reference.lookahead import number_at, parts_by_number
from tests.reference.reveal import neighbours
from tests.reference.solver import layouts_fitting

LEAST_LINE, LEAST_NUMBERS = 0.05, 0.02


class Position:
    def __init__(self, shape, hidden, layouts):
        self.shape, self.hidden, self.layouts = shape, set(hidden), layouts
        mined = Counter(cell for layout in layouts for cell in layout)
        self.risks = {cell: mined[cell] / len(layouts) for cell in self.hidden}
        self.undecided = {  # `deep` takes no note of what the total proves of the interior
            cell for cell, risk in self.risks.items() if 0 < risk < 1 or self.is_interior(cell)
        }
        self.doubt = sum(risk * (1 - risk) for risk in self.risks.values())

    @classmethod
    def of(cls, view, mines):
        return cls((len(view), len(view[0])), *layouts_fitting(view, mines))

    def around(self, cell):
        return set(neighbours(*self.shape, *cell))

    def is_interior(self, cell):
        return self.around(cell) <= self.hidden

    def reach(self, cell):
        return self.around(cell) & self.undecided

    @cached_property
    def useful(self):
        """All but the mines, and the cells whose number a neighbour's plainly gives away."""
        return [
            cell
            for cell, risk in self.risks.items()
            if risk < 1
            and (
                self.is_interior(cell)
                or self.reach(cell)
                not in [set(), *(self.reach(n) - {cell} for n in self.around(cell) - self.hidden)]
            )
        ]

    def after(self, cell):
        """For each number from the lowest, its chance if the cell is safe, and the position."""
        parts = parts_by_number(self.shape, self.layouts, cell)
        for part in sorted(parts, key=lambda part: number_at(self.shape, next(iter(part)), cell)):
            yield len(part) / sum(map(len, parts)), Position(self.shape, self.hidden - {cell}, part)


def terms_at_end(position, safe, risks):
    if not risks:
        return {}
    if not safe:
        return {"stuck": 1, "lowest risk": risks[0], "second risk": risks[:2][-1]}
    # Safe cells of the interior count up to three, and their neighbours are not looked at.
    beside = [cell for cell in safe if not position.is_interior(cell)]
    count = len(beside) + min(len(safe) - len(beside), 3)
    if count == 1:
        return {"lone cell": sum(len(position.reach(cell)) for cell in beside)}
    no_opening = math.prod(
        1 - math.prod(1 - position.risks[near] for near in position.reach(cell)) for cell in beside
    )
    return {"few cells": 2 / count, "dead end": risks[0] * no_opening / count}


def score_range(start, first_cell, weights, length):
    """The least and the most that the lines after a guess score, however ties are broken."""

    def follow(position, cell, opened, line, replied):
        low = high = seen = 0
        for share, later in position.after(cell):
            if 1 - seen >= LEAST_NUMBERS * opened:
                scores = go_on(later, opened, line * share, replied)
                low, high, seen = (
                    low + share * min(scores),
                    high + share * max(scores),
                    seen + share,
                )
        return low / seen, high / seen

    def go_on(position, opened, line, replied):
        safe = [cell for cell in position.useful if position.risks[cell] == 0]
        risks = sorted(position.risks[cell] for cell in position.useful if cell not in safe)
        if opened < length and line > LEAST_LINE and risks:
            beside = [cell for cell in safe if not position.is_interior(cell)]
            if beside and len(safe) <= 2:
                least = min(len(position.reach(cell)) for cell in beside)
                return [
                    score
                    for cell in beside
                    if len(position.reach(cell)) == least
                    for score in follow(position, cell, opened + 1, line, replied)
                ]
            if not safe and not replied:
                return [
                    risk * weights["reply risk"] + (1 - risk) * score
                    for cell in position.useful
                    if (risk := position.risks[cell]) <= risks[:2][-1]
                    for score in follow(position, cell, opened + 1, line, True)
                ]
        terms = terms_at_end(position, safe, risks) | {"doubt": position.doubt - start.doubt}
        return [sum(weights[name] * value for name, value in terms.items())]

    return follow(start, first_cell, 1, 1, False)


def forced_guesses(position):
    """Each pair or square that no number could settle: its cells, and its layouts one way round."""
    for row, col in position.hidden:
        for mines, safe in [
            ({(row, col)}, {(row, col + 1)}),
            ({(row, col)}, {(row + 1, col)}),
            ({(row, col), (row + 1, col + 1)}, {(row, col + 1), (row + 1, col)}),
        ]:
            cells = mines | safe
            tellers = {
                other
                for cell in cells
                for other in position.around(cell) - cells
                if len(position.around(other) & mines) != len(position.around(other) & safe)
            }
            layouts = [one for one in position.layouts if mines | tellers <= one and not safe & one]
            if cells <= position.hidden and layouts:
                yield cells, layouts


def stakes(position, cell, least_share):
    """A cell's shared and spared risk, and a bound on what the rarer guesses add to them."""
    shared = spared = slack = 0
    for cells, layouts in forced_guesses(position):
        share = len(layouts) / len(position.layouts)
        if share < least_share:
            slack += share
        elif cell in cells:
            shared += share
        else:
            spared += share * (
                sum(cell in one for one in layouts) / len(layouts) - position.risks[cell]
            )
    return shared, spared, slack


def patch_around(view, risks, density, cell):
    """The 7x7 walls, numbers and risks around a cell, in the board's own orientation."""
    shape = len(view), len(view[0])

    def seen(row, col):
        if not (0 <= row < shape[0] and 0 <= col < shape[1]):
            return 1, 0, 0
        if (row, col) in risks:
            return 0, 0, risks[row, col] - density
        is_live = view[row][col] >= 0 and any(n in risks for n in neighbours(*shape, row, col))
        return (0, 1, 0) if is_live else (1, 0, 0)

    steps = range(-3, 4)
    return [[seen(cell[0] + down, cell[1] + across) for across in steps] for down in steps]


def correction(weights, inputs):
    """A network whose layers each have a row of weights for each input, and then their biases."""
    weights = iter(weights)
    for units in (64, 32, 1):
        sums = [0] * units
        for value in [*inputs, 1]:
            sums = [total + value * next(weights) for total in sums]
        inputs = [max(total, 0) for total in sums]
    return min(max(sums[0], -0.1), 0.1)

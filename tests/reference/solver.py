from fractions import Fraction
from itertools import combinations

from tests.reference.game import Game
from tests.reference.reveal import neighbours


def layouts_fitting(view, mines):
    """Every set of mines that a view of numbers and hidden cells allows."""
    rows, cols = len(view), len(view[0])
    cells = [(row, col) for row in range(rows) for col in range(cols)]
    hidden = [(row, col) for row, col in cells if view[row][col] < 0]
    clues = [
        (set(neighbours(rows, cols, row, col)), view[row][col])
        for row, col in cells
        if view[row][col] >= 0
    ]
    fitting = [
        layout
        for layout in map(frozenset, combinations(hidden, mines))
        if all(len(around & layout) == number for around, number in clues)
    ]
    return hidden, fitting


def probabilities(view, mines):
    """By hidden cell, or None if no layout fits."""
    hidden, layouts = layouts_fitting(view, mines)
    if not layouts:
        return None
    return {cell: Fraction(sum(cell in one for one in layouts), len(layouts)) for cell in hidden}


def needs_no_guess(layout, start):
    game = Game(layout)
    safe = [start]
    while safe and not game.status:
        game.open_all(safe)
        chances = probabilities(game.view(), len(game.mines)) if not game.status else {}
        safe = [cell for cell, chance in chances.items() if chance == 0]
    return game.status == 1

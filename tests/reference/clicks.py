from itertools import count

from tests.reference.game import Game
from tests.reference.metrics import terrain


def fewest_by_search(layout):
    """Tries every open, flag and chord. A flag on a safe cell could only make a chord explode."""
    game = Game(layout)
    safe = set(game.cells) - game.mines

    def after(opened, flags, move, cell):
        game.opened, game.flags = set(opened), set(flags)
        move(cell)
        return frozenset(game.opened), frozenset(game.flags)

    positions = seen = {(frozenset(), frozenset())}
    for clicks in count():
        if any(opened == safe for opened, _ in positions):
            return clicks
        positions = {
            after(opened, flags, move, cell)
            for opened, flags in positions
            for move, cells in [
                (game.reveal, safe - opened),
                (game.toggle_flag, game.mines - flags),
                (game.chord, opened),
            ]
            for cell in cells
        } - seen
        seen = seen | positions


def fewest_by_rows(layout):
    """Chords each number or not, row by row, and merges only the states that are the same.

    A state has the flags, the solved lonely cells, and the groups. A group holds its openings, and
    the later cells that its chords open.
    """
    game = Game(layout)
    openings, lonely = terrain(game)
    openings = set(map(frozenset, openings))
    later = {cell for cell in game.cells if game.numbers[cell] and cell not in game.mines}
    shores = {one: {cell for cell in later if game.around[cell] & one} for one in openings}
    first = frozenset(), frozenset(), frozenset(frozenset([one]) for one in openings)
    states = {first: len(openings) + len(lonely)}
    for cell in sorted(later):
        later.remove(cell)
        mines, units = game.around[cell] & game.mines, (game.around[cell] | {cell}) & lonely
        joins = {cell} | {one for one in openings if cell in shores[one]}
        in_reach = later.union(*(game.around[other] for other in later))
        can_grow = later | {one for one in openings if shores[one] & later}
        options = list(states.items())
        for (flags, solved, groups), clicks in states.items():
            met = {group for group in groups if group & joins}
            joined = frozenset(game.around[cell]).union(*met)
            extra = 2 + len(mines - flags) - len(units - solved) - len(met)
            options.append(
                ((flags | mines, solved | units, groups - met | {joined}), clicks + extra)
            )
        states = {}
        for (flags, solved, groups), clicks in options:
            # Two groups may come to look alike, so each is named by a count too.
            growing = sorted((group & can_grow for group in groups), key=hash)
            named = frozenset(
                group | {growing[:at].count(group)} for at, group in enumerate(growing) if group
            )
            state = flags & in_reach, solved & in_reach, named
            states[state] = min(clicks, states.get(state, clicks))
    return min(states.values())


def wins_with(layout, clicks):
    """Whether the last click wins, with each changing the view."""
    game = Game(layout)
    moves = {"open": game.reveal, "flag": game.toggle_flag, "chord": game.chord}
    for click in clicks:
        before = len(game.opened), len(game.flags)
        moves[click.kind](click.cell)
        assert click.effective
        assert (len(game.opened), len(game.flags)) > before
    return game.status == 1

"""Whole games, played by the built-in strategies."""

from libc.stdint cimport int64_t

from ..base.memory cimport Arena, Memory, writable
from ..base.rng cimport GUESSING, Stream, draw_below, stream_for
from ..base.status cimport OK, STOPPED, Status
from ..base.stopping cimport Stop, StopFlag, own_or_watching
from ..bits.planes cimport has_cell, nth_cell
from ..bits.words cimport count_bits
from ..metrics.bbbv cimport Ruler, make_ruler, measure_plane
from ..solver.position cimport Solver, first_safe_cell
from ..strategy.choice cimport SIMPLE, Chooser, choose_move, set_strategy
from ..strategy.lookahead cimport ALL_IDEAS, Guess
from .dealer cimport Dealer
from .proofs cimport play_proofs, solve_afresh
from .tile_rules cimport Left, Table, cover_all, settle, uncover


cdef struct Player:
    Table* table
    Solver* solver
    Chooser chooser
    Stop* stop

cdef struct Score:
    bint won, inexact
    int64_t guesses

cdef struct Record:
    int64_t won, guesses, opened, bbbv


cdef inline Status play_simply(Player* player, int64_t cell, Stream stream,
                               Score* score) noexcept nogil:
    cdef Table* table = player.table
    cdef Left left
    while not has_cell(table.mines, cell):
        uncover(table, cell)
        left = settle(table, False, player.stop)
        if player.stop.requested:
            return STOPPED
        if left.cells == left.mines:
            score.won = True
            break
        cell = nth_cell(table.unknown, draw_below(&stream, left.cells))
        score.guesses += 1
    return OK


cdef Status play_with_solver(Player* player, int64_t cell, Score* score) noexcept nogil:
    cdef Table* table = player.table
    cdef Solver* solver = player.solver
    cdef bint tidy = player.chooser.wants_tidy
    cdef Status status
    cdef Guess guess
    while not has_cell(table.mines, cell):
        uncover(table, cell)
        status = play_proofs(table, solver, tidy, &score.won, player.stop)
        if status != OK or score.won:
            return status
        if not solver.census.exact:
            # An estimate depends on the route to it, so this one must take that of `analyze`.
            status = solve_afresh(table, solver, tidy, player.stop)
            if status != OK:
                return status
            score.inexact |= not solver.census.exact
            cell = first_safe_cell(solver)
            if cell >= 0:
                continue
        status = choose_move(&player.chooser, solver, &guess, player.stop)
        if status != OK:
            return status
        cell = guess.cell
        score.guesses += 1
    return OK


cdef inline int64_t count_opened(const Table* table) noexcept nogil:
    cdef int64_t word, closed = 0
    for word in range(table.grid.words):
        closed += count_bits(table.unknown[word] | table.mines[word])
    return table.grid.rows * table.grid.cols - closed


def play_range(Dealer dealer not None, str strategy, int64_t index, int64_t count, out,
               StopFlag flag, int ideas=ALL_IDEAS):
    """Play consecutive layouts, and return the totals of wins, guesses and inexact games.

    `out` is None, or an int64 array of (count, 4) for each game's won, guesses, opened and 3BV.
    `ideas` is a mask of those that `lookahead` may use.
    """
    cdef Memory records = None if out is None else writable(out, count * sizeof(Record))
    cdef Arena arena = Arena("the strategy")
    cdef int64_t start = dealer.deck.start_row * dealer.grid.pitch + dealer.deck.start_col
    cdef int64_t at, wins = 0, guesses = 0, inexact = 0
    cdef Status status = OK
    cdef Score score
    cdef Ruler ruler
    cdef Player player
    flag = own_or_watching(flag)
    player.table, player.solver, player.stop = &dealer.table, &dealer.solver, &flag.stop
    player.chooser.has_lookahead = False
    set_strategy(&player.chooser, arena, &dealer.grid, strategy)
    player.chooser.lookahead.ideas = ideas
    if player.chooser.strategy != SIMPLE:
        dealer.need_solver()
    if records is not None:
        make_ruler(&ruler, arena, &dealer.grid)
    with nogil:
        for at in range(count):
            status, score = dealer.deal(index + at, player.stop), Score(False, False, 0)
            if status != OK:
                break
            cover_all(player.table)
            if player.chooser.strategy == SIMPLE:
                status = play_simply(&player, start, stream_for(dealer.seed, index + at, GUESSING),
                                     &score)
            else:
                status = play_with_solver(&player, start, &score)
            if status != OK:
                break
            wins += score.won
            guesses += score.guesses
            inexact += score.inexact
            if records is not None:
                (<Record*>records.data)[at] = Record(
                    score.won, score.guesses, count_opened(player.table),
                    measure_plane(&ruler, player.table.mines, player.stop).bbbv
                )
    dealer.check(status, flag)
    return wins, guesses, inexact

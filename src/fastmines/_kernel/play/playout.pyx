"""Whole games, played by the built-in strategies."""

from libc.stdint cimport int64_t, uint64_t
from libc.string cimport memcpy

from ..base.memory cimport Arena, Memory, writable
from ..base.rng cimport GUESSING, Stream, draw_below, stream_for
from ..base.status cimport OK, STOPPED, Status
from ..base.stopping cimport Stop, StopFlag, own_or_watching
from ..bits.planes cimport Grid, cell_of_flat, flat_index, has_cell, nth_cell
from ..bits.words cimport count_bits, lowest_bit, without_lowest
from ..clicks.critic cimport load_weights
from ..metrics.bbbv cimport Ruler, make_ruler, measure_plane
from ..solver.census cimport equalise_chances
from ..solver.position cimport Solver, chance_at, first_safe_cell
from ..strategy.choice cimport Chooser, Scratch, choose_cell, make_chooser
from ..strategy.openings cimport Recall, remember_guess
from .clicker cimport Clicker, click_unproved, make_clicker, sit_down
from .dealer cimport Dealer, number_of
from .proofs cimport play_proofs, solve_afresh
from .tile_rules cimport Left, Table, cover_all, settle, uncover


cdef void cover(Table* table, const uint64_t* closed) noexcept nogil:
    cdef int64_t word
    cdef uint64_t cells
    cover_all(table)
    if closed != NULL and table.grid.is_tile:   # its rules need not be told what has changed
        memcpy(table.unknown, closed, table.grid.words * sizeof(uint64_t))
    elif closed != NULL:
        for word in range(table.grid.words):
            cells = table.grid.board[word] & ~closed[word]
            while cells:
                uncover(table, 64 * word + lowest_bit(cells))
                cells = without_lowest(cells)


cdef Status play_to_guess(Table* table, Solver* solver, bint tidy, int64_t cell, Score* score,
                          Recall* recall, Stop* stop) noexcept nogil:
    cdef Status status
    while not has_cell(table.mines, cell):
        uncover(table, cell)
        status = play_proofs(table, solver, tidy, &score.won, recall, stop)
        if status != OK or score.won or (recall and recall.cell >= 0) or solver.census.exact:
            score.is_over = score.won
            return status
        if recall:
            recall.key = 0
        # An estimate depends on the route to it, so this one must take that of `analyze`.
        status = solve_afresh(table, solver, tidy, stop)
        if status != OK:
            return status
        score.inexact |= not solver.census.exact
        cell = first_safe_cell(solver)
        if cell < 0:
            return OK
    score.is_over = True
    return OK


cdef int64_t safe_cells_left(const Table* table) noexcept nogil:
    cdef int64_t word, count = 0
    for word in range(table.grid.words):
        count += count_bits(table.unknown[word] & ~table.mines[word])
    return count


cdef Record record_of(const Table* table, Score score, Ruler* ruler, Stop* stop) noexcept nogil:
    cdef int64_t word, closed = 0
    for word in range(table.grid.words):
        closed += count_bits(table.unknown[word] | table.mines[word])
    return Record(score.won, score.guesses, table.grid.rows * table.grid.cols - closed,
                  measure_plane(ruler, table.mines, stop).bbbv)


cdef struct Playout:
    Table* table
    Solver* solver
    Chooser chooser
    Scratch scratch
    Recall* recall      # NULL if the solver must hold the position of each guess
    Clicker* clicker    # NULL unless the strategy saves clicks; the table is then its own
    Stream stream       # of `simple`'s guesses
    Stop* stop


cdef inline Status next_guess(Playout* playout, int64_t* cell) noexcept nogil:
    if playout.recall and playout.recall.cell >= 0:
        cell[0] = playout.recall.cell
        return OK
    cdef Status status = choose_cell(&playout.chooser, playout.solver, cell, playout.stop)
    if playout.recall and status == OK:
        remember_guess(playout.recall, cell[0])
    return status


cdef inline Status take_turn(Playout* playout, int64_t* cell, Score* score) noexcept nogil:
    """Open a cell and what follows from it, and then choose the next guess, if one is due."""
    cdef Table* table = playout.table
    cdef Status status = OK
    cdef Left left
    if playout.clicker:
        click_unproved(playout.clicker, cell[0])
    if playout.chooser.strategy.uses_solver:
        status = play_to_guess(table, playout.solver, playout.chooser.strategy.wants_tidy,
                               cell[0], score, playout.recall, playout.stop)
        if status == OK and playout.clicker:
            status = playout.clicker.status
        if status == OK and not score.is_over:
            status = next_guess(playout, cell)
    elif has_cell(table.mines, cell[0]):
        score.is_over = True
    else:
        uncover(table, cell[0])
        left = settle(table, False, playout.stop)
        if playout.stop.requested:
            return STOPPED
        score.is_over = score.won = left.cells == left.mines
        if not score.won:
            cell[0] = nth_cell(table.unknown, draw_below(&playout.stream, left.cells))
    score.guesses += not score.is_over
    return status


cdef Playout* make_playout(Arena arena, Dealer dealer, str strategy, StopFlag flag) except NULL:
    cdef Playout* playout = <Playout*>arena.take(1, sizeof(Playout))
    playout.table, playout.solver, playout.stop = &dealer.table, &dealer.solver, &flag.stop
    make_chooser(&playout.chooser, strategy, &playout.scratch, arena, &dealer.grid)
    if playout.chooser.strategy.uses_solver:
        dealer.need_solver()
    if playout.chooser.strategy.saves_clicks:
        playout.clicker = <Clicker*>arena.take(1, sizeof(Clicker))
        make_clicker(playout.clicker, arena, &dealer.table, &dealer.solver, load_weights())
        playout.table = &playout.clicker.table
    return playout


cdef inline Status begin_game(Playout* playout, Dealer dealer, int64_t index,
                              int64_t* start) noexcept nogil:
    cdef Status status = dealer.deal(index, playout.stop)
    if playout.clicker:
        sit_down(playout.clicker, dealer.closed)
    else:
        cover(playout.table, dealer.closed)
    if not playout.chooser.strategy.uses_solver:
        playout.stream = stream_for(dealer.seed, number_of(dealer, index), GUESSING)
    start[0] = dealer.deck.start_row * dealer.grid.pitch + dealer.deck.start_col
    return status


def play_range(Dealer dealer not None, str strategy, int64_t index, int64_t count, out,
               StopFlag flag, out_clicks=None):
    """Play consecutive layouts, and return the totals of wins, guesses and inexact games.

    `out` is None, or an int64 array of (count, 4) for each game's won, guesses, opened and 3BV.
    `out_clicks` is another for the clicks, if the strategy saves them.
    """
    cdef Memory records = None if out is None else writable(out, count * sizeof(Record))
    cdef Arena arena = Arena("the strategy")
    cdef int64_t at, cell, wins = 0, guesses = 0, inexact = 0
    cdef Status status = OK
    cdef Score score
    cdef Ruler ruler
    flag = own_or_watching(flag)
    cdef Playout* playout = make_playout(arena, dealer, strategy, flag)
    cdef Recall recall = Recall(playout.chooser.strategy.number, 0, -1)
    playout.recall = &recall
    cdef Memory clicks = writable(out_clicks, count * sizeof(int64_t)) if playout.clicker else None
    if records is not None:
        make_ruler(&ruler, arena, &dealer.grid)
    with nogil:
        for at in range(count):
            status, score = begin_game(playout, dealer, index + at, &cell), Score(0, 0, 0, 0)
            while status == OK and not score.is_over:
                status = take_turn(playout, &cell, &score)
            if status != OK:
                break
            wins += score.won
            guesses += score.guesses
            inexact += score.inexact
            if records is not None:
                (<Record*>records.data)[at] = record_of(playout.table, score, &ruler, playout.stop)
            if playout.clicker:
                (<int64_t*>clicks.data)[at] = playout.clicker.clicks
    dealer.check(status, flag)
    return wins, guesses, inexact


cdef tuple due_guess(Playout* playout, Dealer dealer, StopFlag flag, int64_t cell):
    """The flat index of a guess that is about to be made, its risk, and whether that is exact."""
    cdef Solver* solver = playout.solver
    cdef double risk
    if not playout.chooser.strategy.uses_solver:
        dealer.need_solver()
        dealer.check(solve_afresh(playout.table, solver, False, playout.stop), flag)
    equalise_chances(&solver.census)
    if has_cell(solver.position.unknown, cell):
        risk = chance_at(solver, cell)
    else:   # it has been proved
        risk = has_cell(playout.table.mines, cell)
    return flat_index(&dealer.grid, cell), risk, solver.census.exact or risk == 0


def trace_game(Dealer dealer not None, str strategy, int64_t index, list given, out):
    """Play one layout. Returns how many cells it opened, its guesses, and its clicks.

    The cells go to `out`, an int64 array of the board's size, as flat indices. They begin with the
    start, and include those that floods open. Each that is no guess is proved by those before it.
    `given` is None, or has guesses to make in the place of the strategy's. The guesses are as
    `due_guess` gives them. The clicks are None, or as a `Clicker` notes them.
    """
    cdef const Grid* grid = &dealer.grid
    cdef Memory memory = writable(out, grid.rows * grid.cols * sizeof(int64_t))
    cdef Arena arena = Arena("the strategy")
    cdef StopFlag flag = own_or_watching(None)
    cdef Playout* playout = make_playout(arena, dealer, strategy, flag)
    cdef Clicker* clicker = playout.clicker
    cdef int64_t** journal = &clicker.shown if clicker else &dealer.table.journal
    cdef int64_t* cells = <int64_t*>memory.data
    cdef Score score = Score(0, 0, 0, 0)
    cdef int64_t at, cell, noted, count = 0
    cdef list guesses = []
    dealer.check(begin_game(playout, dealer, index, &cell), flag)
    if clicker:     # each click changes a cell
        clicker.log = <int64_t*>arena.take_unset(grid.rows * grid.cols, sizeof(int64_t))
    journal[0] = cells
    try:
        while not score.is_over:
            dealer.check(take_turn(playout, &cell, &score), flag)
            if not score.is_over:
                if given is not None:
                    cell = cell_of_flat(grid, given[len(guesses)])
                guesses.append(due_guess(playout, dealer, flag, cell))
    finally:
        noted, journal[0] = journal[0] - cells, NULL
    for at in range(noted):     # the table's journal has the proved mines too
        if not has_cell(dealer.table.mines, cells[at]):
            cells[count] = flat_index(grid, cells[at])
            count += 1
    if not score.won:
        cells[count] = flat_index(grid, cell)
        count += 1
    return count, guesses, [at for at in clicker.log[:clicker.clicks]] if clicker else None


def first_guesses(Dealer dealer not None, str strategy, int64_t count, list given):
    """For each of the first layouts, `due_guess` and then the safe cells left, or else None.

    `given` is None, or has each layout's guesses, to make in the place of the strategy's.
    """
    cdef Arena arena = Arena("the strategy")
    cdef StopFlag flag = own_or_watching(None)
    cdef Playout* playout = make_playout(arena, dealer, strategy, flag)
    cdef int64_t at, cell
    cdef Score score
    cdef list found = [None] * count
    for at in range(count):
        score = Score(0, 0, 0, 0)
        dealer.check(begin_game(playout, dealer, at, &cell) or take_turn(playout, &cell, &score),
                     flag)
        if not score.is_over:
            if given is not None:
                cell = cell_of_flat(&dealer.grid, given[at][0])
            found[at] = due_guess(playout, dealer, flag, cell) + (safe_cells_left(playout.table),)
    return found

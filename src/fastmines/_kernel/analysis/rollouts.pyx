"""Random layouts that fit a position, and games on them that measure what a move is worth.

Where a guess would hit a mine, the unknown mines are drawn again so that it does not. The product
of the guesses' safeties then has the chance to win as its mean, and varies far less than a win.
Past its opening, a game ends where its strategy has searched the rest, which gives the chance.
"""

from libc.math cimport NAN, sqrt
from libc.stdint cimport int64_t, uint64_t
from libc.string cimport memcpy

from ..base.memory cimport Arena, Memory, writable
from ..base.rng cimport Stream, draw, stream_for
from ..base.status cimport OK, OUT_OF_MEMORY, Status
from ..base.stopping cimport Stop, should_stop
from ..bits.planes cimport Grid, has_cell, layout_of_plane, make_plane
from ..play.playout cimport Score, cover, play_to_guess
from ..play.tile_rules cimport Table, make_table
from ..solver.census cimport key_of_position
from ..solver.drawing cimport Drawer, begin_draws, draw_mines, make_drawer, redraw
from ..solver.position cimport Solver, make_solver, risk_of
from ..strategy.choice cimport Chooser, choose_cell, choose_move
from ..strategy.lookahead cimport ENDGAME, SAFEST, Guess
from ..strategy.openings cimport is_opening
from .analyst cimport Question


# The streams' purpose, far from those of dealing and of noise.
cdef uint64_t DRAWING = <uint64_t>1 << 63
# A riskier guess is played as it falls, as a layout in which it is safe could take long to draw.
cdef double MOST_REDRAWN_RISK = 0.999

# Draws layouts for a question's position.
cdef struct Sampler:
    Drawer drawer
    Stream stream
    uint64_t* mines     # the last layout

cdef enum:
    PAST_GUESSES = 256

cdef struct PastGuess:
    uint64_t key
    Guess guess

cdef struct Rollout:
    Sampler sampler
    uint64_t* closed    # at the start, but for the proved mines
    Table table
    Solver solver
    Drawer drawer
    Chooser chooser
    PastGuess past[PAST_GUESSES]    # games on one layout soon meet, whatever their first cells
    Stop* stop

# Welford's running sums, for one cell.
cdef struct WinTally:
    int64_t cell
    double mean, squares


cdef int make_sampler(Sampler* sampler, Arena arena, Question question, uint64_t seed) except -1:
    make_drawer(&sampler.drawer, arena, question.grid)
    sampler.stream, sampler.mines = stream_for(seed, 0, DRAWING), make_plane(question.grid, arena)
    return question.check(begin_draws(&sampler.drawer, question.solver))


cdef inline void draw_layout(Sampler* sampler) noexcept nogil:
    cdef const Solver* solver = sampler.drawer.solver
    memcpy(sampler.mines, solver.mined, solver.position.grid.words * sizeof(uint64_t))
    draw_mines(&sampler.drawer, sampler.mines, &sampler.stream)


def sample(Question question not None, uint64_t seed, int64_t count, out):
    """Fill a stack with layouts."""
    cdef int64_t at, cells = question.grid.rows * question.grid.cols
    cdef Memory stack = writable(out, count * cells)
    cdef Arena arena = Arena("the samples")
    cdef Sampler sampler
    question.examine(False, "a sample")
    make_sampler(&sampler, arena, question, seed)
    with nogil:
        for at in range(count):
            draw_layout(&sampler)
            layout_of_plane(question.grid, sampler.mines, stack.data + at * cells)
            if should_stop(question.stop, 1 + cells // 8):
                break
    question.check(OK)


cdef Status next_guess(Rollout* rollout, Guess* guess) noexcept nogil:
    cdef Solver* solver = &rollout.solver
    guess.reason = SAFEST
    if is_opening(&solver.position) or not (rollout.chooser.strategy.method
                                            and solver.census.exact):
        return choose_cell(&rollout.chooser, solver, &guess.cell, rollout.stop)
    cdef uint64_t key = key_of_position(&solver.position)
    cdef PastGuess* past = &rollout.past[key % PAST_GUESSES]
    cdef Status status = OK
    if past.key != key:
        past.key, status = key, choose_move(&rollout.chooser, solver, &past.guess, rollout.stop)
    guess[0] = past.guess
    return status


cdef Status roll_out(Rollout* rollout, int64_t cell, Stream stream, double* worth) noexcept nogil:
    """Play on from the sampler's position and layout."""
    cdef Table* table = &rollout.table
    cdef Drawer* drawer = &rollout.sampler.drawer
    cdef Solver* solver = drawer.solver
    cdef Score score = Score(0, 0, 0, 0)
    cdef Status status = OK
    cdef Guess guess
    cdef double risk
    memcpy(table.mines, rollout.sampler.mines, table.grid.words * sizeof(uint64_t))
    cover(table, rollout.closed)
    worth[0] = 1
    while status == OK:
        risk = risk_of(solver, cell)
        if solver.census.exact and risk <= MOST_REDRAWN_RISK:
            worth[0] *= 1 - risk
            if has_cell(table.mines, cell):
                if drawer == &rollout.drawer and begin_draws(drawer, solver) != OK:
                    return OUT_OF_MEMORY
                redraw(drawer, table.mines, cell, &stream)
        solver, drawer = &rollout.solver, &rollout.drawer
        status = play_to_guess(table, solver, rollout.chooser.strategy.wants_tidy, cell, &score,
                               NULL, rollout.stop)
        if status != OK or score.is_over:
            break
        status = next_guess(rollout, &guess)
        if guess.reason == ENDGAME:
            worth[0] *= guess.figure
            return status
        cell = guess.cell
    worth[0] *= score.won
    return status


cdef Status roll_out_each(Rollout* rollout, WinTally* tallies, int64_t cells,
                          int64_t count) noexcept nogil:
    """All cells meet the same layouts and random numbers, so their differences vary little."""
    cdef double worth = 0, step
    cdef Stream stream
    cdef Status status
    cdef WinTally* tally
    cdef int64_t done
    for done in range(count if cells else 0):
        draw_layout(&rollout.sampler)
        stream = stream_for(draw(&rollout.sampler.stream), 1, DRAWING)
        for tally in tallies[:cells]:
            status = roll_out(rollout, tally.cell, stream, &worth)
            if status != OK or should_stop(rollout.stop, 16 * rollout.table.grid.words):
                return status
            step = worth - tally.mean
            tally.mean += step / (done + 1)
            tally.squares += step * (worth - tally.mean)
    return OK


def weigh_moves(Question question not None, list cells, int64_t count, str strategy, uint64_t seed):
    """Each cell's chance to win if `strategy` plays on, and the standard error of each."""
    cdef const Grid* grid = question.grid
    cdef Arena arena = Arena("the rollouts")
    cdef Rollout* rollout = <Rollout*>arena.take(1, sizeof(Rollout))
    cdef int64_t at, size = len(cells)
    cdef WinTally* tallies = <WinTally*>arena.take(size, sizeof(WinTally))
    cdef Status status
    for at in range(size):
        tallies[at].cell = question.place_of(cells[at])
    question.examine(True, "a rollout")
    make_sampler(&rollout.sampler, arena, question, seed)
    make_table(&rollout.table, arena, grid)
    make_solver(&rollout.solver, arena, grid)
    make_drawer(&rollout.drawer, arena, grid)
    rollout.chooser, rollout.stop = question.analyst.chooser_for(strategy), question.stop
    rollout.closed = make_plane(grid, arena)
    with nogil:
        for at in range(grid.words):
            rollout.closed[at] = question.solver.position.unknown[at] | question.solver.safe[at]
        status = roll_out_each(rollout, tallies, size, count)
    question.check(status)
    return [tallies[at].mean for at in range(size)], [
        sqrt(tallies[at].squares / count / (count - 1)) if count > 1 else NAN for at in range(size)
    ]

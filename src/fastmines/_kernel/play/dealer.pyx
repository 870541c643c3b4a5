"""Layout number i of a seed, with or without the promise that it needs no guess."""

from libc.stdint cimport int64_t, uint64_t

from fastmines.errors import WrongValue

from ..base.memory cimport Arena, Memory, writable
from ..base.rng cimport ATTEMPTS, DEALING, stream_for
from ..base.status cimport OK, OVER_BUDGET, STOPPED, Status, check_memory
from ..base.stopping cimport Stop, StopFlag, own_or_watching, should_stop
from ..bits.planes cimport Grid, layout_of_plane, make_grid
from ..metrics.bbbv cimport Metrics, Ruler, make_ruler, measure_plane
from ..solver.position cimport make_solver
from .proofs cimport play_proofs
from .repair cimport make_repairer, repair
from .sampling cimport Deck, deal_plane, free_cells
from .tile_rules cimport cover_all, make_table, uncover


cdef enum:
    # The search for one no-guess layout deals about this many cells before it gives up.
    SEARCH_CELLS = 1 << 27
    # Repair seldom needs a second attempt, so it can give up sooner.
    REPAIR_CELLS = 1 << 18
    FEWEST_ATTEMPTS = 8


cdef inline int64_t most_attempts(const Grid* grid, bint repairs) noexcept nogil:
    cdef int64_t cells = REPAIR_CELLS if repairs else SEARCH_CELLS
    return max(cells // (grid.rows * grid.cols + 128), FEWEST_ATTEMPTS)


cdef inline Deck with_opening(Deck deck) noexcept nogil:
    deck.clearance = 1
    return deck


cdef str too_rare(Deck deck, int64_t index):
    return (
        f"no-guess layouts are too rare with {described(deck)}: {most_attempts(deck.grid, False)} "
        f"attempts at layout {index} all needed a guess. Use fewer mines, "
        + ("" if deck.clearance else "set the first click to 'opening', ")
        + "or have layouts repaired, with no_guess='repair' or --repair"
    )


cdef str none_found(Deck deck):
    cdef Deck opening = with_opening(deck)
    cdef int64_t room = free_cells(&opening)
    return f"found no layout of {described(deck)} that needs no guess: " + (
        f"the first click must make an opening, which leaves room for {room}" if deck.mines > room
        else "try one mine more or fewer, or a wider board"
    )


cdef str described(Deck deck):
    return f"{deck.mines} mine{'' if deck.mines == 1 else 's'} on {deck.grid.rows}x{deck.grid.cols}"


cdef class Dealer:
    """The arguments must have been checked: the mines fit, and the start is on the board."""

    def __cinit__(self, int64_t rows, int64_t cols, int64_t mines, int clearance,
                  int64_t start_row, int64_t start_col, bint no_guess, uint64_t seed,
                  bint repairs=False):
        self.arena = Arena("dealing and playing")
        self.no_guess, self.repairs, self.seed = no_guess, repairs, seed
        make_grid(&self.grid, self.arena, rows, cols)
        make_table(&self.table, self.arena, &self.grid)
        self.deck = Deck(&self.grid, mines, clearance, start_row, start_col)
        if no_guess:
            self.need_solver()
        if repairs:
            make_repairer(&self.repairer, self.arena, &self.grid, self.table.mines)

    cdef int need_solver(self) except -1:
        if not self.has_solver:
            make_solver(&self.solver, self.arena, &self.grid)
            self.has_solver = True
        return 0

    cdef Status deal(self, int64_t index, Stop* stop) noexcept nogil:
        if should_stop(stop, self.grid.words):
            return STOPPED
        if not self.no_guess:
            deal_plane(&self.deck, stream_for(self.seed, index, DEALING), self.table.mines)
            return OK
        return self.search(index, stop)

    cdef Status search(self, int64_t index, Stop* stop) noexcept nogil:
        cdef int64_t attempt, attempts = most_attempts(&self.grid, self.repairs)
        cdef int64_t start = self.deck.start_row * self.grid.pitch + self.deck.start_col
        cdef Deck opening = with_opening(self.deck)
        cdef Status status
        cdef bint won = False
        if self.repairs and opening.mines <= free_cells(&opening):
            for attempt in range(attempts):
                deal_plane(&opening, stream_for(self.seed, index, ATTEMPTS + 2 * attempt),
                           self.table.mines)
                if repair(&self.repairer, start,
                          stream_for(self.seed, index, ATTEMPTS + 2 * attempt + 1), stop):
                    return OK
                if stop.requested:
                    return STOPPED
        # Here whole layouts are rejected, so all that pass are equally likely. After repair has
        # failed, this finds the odd layouts that start with no opening.
        for attempt in range(attempts):
            deal_plane(&self.deck, stream_for(self.seed, index, ATTEMPTS + attempt),
                       self.table.mines)
            cover_all(&self.table)
            uncover(&self.table, start)
            status = play_proofs(&self.table, &self.solver, False, &won, NULL, stop)
            if won or status != OK:
                return status
        self.given_up = index
        return OVER_BUDGET

    cdef int check(self, Status status, StopFlag flag) except -1:
        flag.check()
        if status == OVER_BUDGET:
            raise WrongValue(none_found(self.deck) if self.repairs
                             else too_rare(self.deck, self.given_up))
        check_memory(status, "the solver")
        if status != OK:
            raise RuntimeError("the solver found no layout for a game that has one")
        return 0

    def deal_stack(self, out, int64_t index, int64_t count, StopFlag flag=None):
        """Fill a stack with consecutive layouts."""
        cdef int64_t at, cells = self.grid.rows * self.grid.cols
        cdef Memory stack = writable(out, count * cells)
        cdef Status status = OK
        flag = own_or_watching(flag)
        with nogil:
            for at in range(count):
                status = self.deal(index + at, &flag.stop)
                if status != OK:
                    break
                layout_of_plane(&self.grid, self.table.mines, stack.data + at * cells)
        self.check(status, flag)

    def measure_range(self, out, int64_t index, int64_t count, StopFlag flag):
        """Fill `out`, an int64 array of (count, 3), with the metrics of consecutive layouts."""
        cdef Memory metrics = writable(out, count * sizeof(Metrics))
        cdef Arena arena = Arena("measuring")
        cdef Status status = OK
        cdef Ruler ruler
        cdef int64_t at
        flag = own_or_watching(flag)
        make_ruler(&ruler, arena, &self.grid)
        with nogil:
            for at in range(count):
                status = self.deal(index + at, &flag.stop)
                if status != OK:
                    break
                (<Metrics*>metrics.data)[at] = measure_plane(&ruler, self.table.mines, &flag.stop)
        self.check(status, flag)

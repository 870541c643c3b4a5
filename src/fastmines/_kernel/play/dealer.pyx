"""Layout number i of a seed, with or without the promise that it needs no guess."""

from libc.stdint cimport int64_t, uint64_t

from ..base.memory cimport Arena, Memory, writable
from ..base.rng cimport ATTEMPTS, DEALING, stream_for
from ..base.status cimport OK, STOPPED, Status, check_memory
from ..base.stopping cimport Stop, StopFlag, own_or_watching, should_stop
from ..bits.planes cimport Grid, layout_of_plane, make_grid
from ..metrics.bbbv cimport Metrics, Ruler, make_ruler, measure_plane
from ..solver.position cimport make_solver
from .proofs cimport play_proofs
from .sampling cimport Deck, deal_plane
from .tile_rules cimport cover_all, make_table, uncover


cdef enum:
    # The search for one no-guess layout deals about this many cells before it gives up.
    SEARCH_CELLS = 1 << 27


cdef inline int64_t most_attempts(const Grid* grid) noexcept nogil:
    return SEARCH_CELLS // (grid.rows * grid.cols + 128)


cdef class Dealer:
    """The arguments must have been checked: the mines fit, and the start is on the board."""

    def __cinit__(self, int64_t rows, int64_t cols, int64_t mines, int clearance,
                  int64_t start_row, int64_t start_col, bint no_guess, uint64_t seed):
        self.arena = Arena("dealing and playing")
        self.no_guess, self.seed, self.given_up = no_guess, seed, -1
        make_grid(&self.grid, self.arena, rows, cols)
        make_table(&self.table, self.arena, &self.grid)
        self.deck = Deck(&self.grid, mines, clearance, start_row, start_col)
        if no_guess:
            self.need_solver()

    cdef int need_solver(self) except -1:
        if not self.has_solver:
            make_solver(&self.solver, self.arena, &self.grid)
            self.has_solver = True
        return 0

    cdef Status deal(self, int64_t index, Stop* stop) noexcept nogil:
        cdef int64_t attempt
        cdef Status status
        cdef bint won = False
        if should_stop(stop, self.grid.words):
            return STOPPED
        if not self.no_guess:
            deal_plane(&self.deck, stream_for(self.seed, index, DEALING), self.table.mines)
            return OK
        # Whole layouts are rejected, never repaired, so all that pass are equally likely.
        for attempt in range(most_attempts(&self.grid)):
            deal_plane(&self.deck, stream_for(self.seed, index, ATTEMPTS + attempt),
                       self.table.mines)
            cover_all(&self.table)
            uncover(&self.table, self.deck.start_row * self.grid.pitch + self.deck.start_col)
            status = play_proofs(&self.table, &self.solver, False, &won, stop)
            if won or status != OK:
                return status
        self.given_up = index
        return STOPPED

    cdef int check(self, Status status, StopFlag flag) except -1:
        cdef int64_t index = self.given_up
        self.given_up = -1
        flag.check()
        if index >= 0:
            raise ValueError(
                f"no-guess layouts are too rare with {self.deck.mines} mines on "
                f"{self.grid.rows}x{self.grid.cols}: {most_attempts(&self.grid)} "
                f"attempts at layout {index} all needed a guess. Use fewer mines"
                + ("" if self.deck.clearance else ", or set the first click to 'opening'")
            )
        check_memory(status, "the solver")
        if status != OK:
            raise RuntimeError("the solver found no layout for a game that has one")
        return 0

    def deal_stack(self, out, int64_t index, int64_t count):
        """Fill a stack with consecutive layouts."""
        cdef int64_t at, cells = self.grid.rows * self.grid.cols
        cdef Memory stack = writable(out, count * cells)
        cdef StopFlag flag = own_or_watching(None)
        cdef Status status = OK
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

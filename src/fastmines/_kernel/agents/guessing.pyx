"""Many games, each played up to its next guess, which the caller makes."""

from libc.stdint cimport int8_t, int64_t, uint8_t, uint64_t
from libc.string cimport memcpy, memset

from fastmines.errors import WrongIndex, WrongValue

from ..base.memory cimport Arena, Memory, readable, writable
from ..base.rng cimport NOISE, Stream, draw_fraction, longer_trail, stream_for
from ..base.status cimport OK, Status
from ..base.stopping cimport Stop, StopFlag, own_or_watching
from ..base.views cimport HIDDEN
from ..bits.planes cimport Grid, cell_of_flat, has_cell, make_plane
from ..bits.words cimport bits_from, low_bits
from ..metrics.bbbv cimport Ruler, make_ruler
from ..play.dealer cimport Dealer, number_of
from ..play.playout cimport Record, Score, cover, play_to_guess, record_of
from ..play.tile_rules cimport Table, make_table
from ..reveal.byte_surface cimport ByteGrid, show_numbers
from ..reveal.flood cimport Patch
from ..solver.position cimport Solver
from ..solver.viewing cimport write_chances


cdef enum:
    # A view is painted in patches of this size, with a column beside them to count from.
    PATCH_ROWS = 32
    PATCH_COLS = 30

cdef struct Seat:
    uint64_t* mines
    uint64_t* unknown
    int64_t index       # of its layout
    int64_t cell        # to open next
    Score score

# A row of an int64 table: which game waits, and how many guesses it has made.
cdef struct Turn:
    int64_t index, guesses

# Where the positions go, a row for each.
cdef struct Shown:
    int8_t* views
    double* chances
    Turn* turns
    uint8_t* exact


cdef void write_view(const Table* table, int8_t* view, Py_ssize_t room) noexcept nogil:
    """`room` is the bytes from `view` on that may be read, and written back as they were."""
    cdef const Grid* grid = table.grid
    cdef ByteGrid bytes
    cdef uint64_t opened[PATCH_ROWS]
    cdef uint64_t mines[PATCH_ROWS + 2]
    cdef uint64_t owned
    cdef int64_t down, across, row, cell, left
    cdef Patch patch
    bytes.size, bytes.row_step, bytes.col_step = room, grid.cols, 1
    memset(view, HIDDEN, grid.rows * grid.cols)
    for down in range((grid.rows + PATCH_ROWS - 1) // PATCH_ROWS):
        for across in range((grid.cols + PATCH_COLS - 1) // PATCH_COLS):
            left = across * PATCH_COLS
            patch.row, patch.col = down * PATCH_ROWS, max(left - 1, 0)
            patch.rows = <int>min(grid.rows - patch.row, <int64_t>PATCH_ROWS)
            patch.cols = <int>min(grid.cols - patch.col, PATCH_COLS + 2)
            owned = low_bits(min(grid.cols - left, <int64_t>PATCH_COLS)) << (left - patch.col)
            cell = patch.row * grid.pitch + patch.col
            for row in range(patch.rows + 2):
                mines[row] = bits_from(table.mines, cell + (row - 1) * grid.pitch)
            for row in range(patch.rows):
                opened[row] = owned & ~(mines[row + 1]
                                        | bits_from(table.unknown, cell + row * grid.pitch))
            show_numbers(bytes, <uint8_t*>view, patch, opened, &mines[1], 0, 0)


cdef void show_position(const Table* table, Solver* solver, int8_t* view, Py_ssize_t room,
                        double* chances) noexcept nogil:
    cdef int64_t word
    # With a guess due, every closed cell that is not unknown has been proved to be a mine.
    for word in range(table.grid.words):
        solver.mined[word] = table.mines[word] & ~solver.position.unknown[word]
        solver.safe[word] = 0
    write_view(table, view, room)
    write_chances(solver, view, chances)


cdef class Tables:
    """Plays `count` layouts, `size` at a time.

    `out` takes their records, as for `play_range`. Each guess lengthens its game's item of
    `trails`, a uint64 array.
    """

    cdef Dealer dealer
    cdef Arena arena
    cdef Memory records, trails
    cdef Table table        # its planes are those of the seat that is being played
    cdef Ruler ruler
    cdef Seat* seats        # the first `waiting` hold games, in the order of their layouts
    cdef int64_t size, waiting, first, dealt, count
    cdef readonly int64_t inexact_games

    def __cinit__(self, Dealer dealer not None, int64_t size, int64_t index, int64_t count, out,
                  trails):
        cdef int64_t at
        self.dealer, self.size, self.first, self.count = dealer, size, index, count
        self.arena, self.records = Arena("the games"), writable(out, count * sizeof(Record))
        self.trails = writable(trails, count * sizeof(uint64_t))
        dealer.need_solver()
        make_table(&self.table, self.arena, &dealer.grid)
        make_ruler(&self.ruler, self.arena, &dealer.grid)
        self.seats = <Seat*>self.arena.take(size, sizeof(Seat))
        for at in range(size):
            self.seats[at].mines = make_plane(&dealer.grid, self.arena)
            self.seats[at].unknown = make_plane(&dealer.grid, self.arena)

    cdef int take_guesses(self, const int64_t* guesses) except -1:
        cdef const Grid* grid = &self.dealer.grid
        cdef int64_t at, guess, game
        cdef uint64_t* trail
        cdef Seat* seat
        for at in range(self.waiting):
            seat, guess = &self.seats[at], guesses[at]
            game = number_of(self.dealer, seat.index)
            if not 0 <= guess < grid.rows * grid.cols:
                raise WrongIndex(
                    f"the guess {guess} for game {game} is outside the board: "
                    f"flat indices run from 0 to {grid.rows * grid.cols - 1}"
                )
            seat.cell = cell_of_flat(grid, guess)
            if not (has_cell(seat.unknown, seat.cell) or has_cell(seat.mines, seat.cell)):
                raise WrongValue(
                    f"the guess {guess} for game {game} is cell {divmod(guess, grid.cols)}, "
                    "which is open already (open cells have a probability of NaN)"
                )
            seat.score.guesses += 1
            trail = <uint64_t*>self.trails.data + (seat.index - self.first)
            trail[0] = longer_trail(trail[0], guess)
        return 0

    cdef Status deal_to(self, Seat* seat, Stop* stop) noexcept nogil:
        cdef Status status = self.dealer.deal(self.first + self.dealt, stop)
        seat.index, seat.score = self.first + self.dealt, Score(0, 0, 0, 0)
        seat.cell = self.dealer.deck.start_row * self.table.grid.pitch + self.dealer.deck.start_col
        self.dealt += 1
        memcpy(seat.mines, self.dealer.table.mines, self.table.grid.words * sizeof(uint64_t))
        self.table.unknown = seat.unknown
        cover(&self.table, self.dealer.closed)
        return status

    cdef Status play_seats(self, Shown shown, Stop* stop) noexcept nogil:
        """Go on with each waiting game, and then with new ones until the seats are full."""
        cdef int64_t at = 0, kept = 0, area = self.table.grid.rows * self.table.grid.cols
        cdef Solver* solver = &self.dealer.solver
        cdef Status status = OK
        cdef Seat* seat
        while at < self.waiting or (kept < self.size and self.dealt < self.count):
            seat = &self.seats[kept]
            if at < self.waiting:
                seat[0], self.seats[at] = self.seats[at], seat[0]
                at += 1
            else:
                status = self.deal_to(seat, stop)
            self.table.mines, self.table.unknown = seat.mines, seat.unknown
            if status == OK:
                status = play_to_guess(&self.table, solver, False, seat.cell, &seat.score, NULL,
                                       stop)
            if status != OK:
                break
            if seat.score.is_over:
                (<Record*>self.records.data)[seat.index - self.first] = record_of(
                    &self.table, seat.score, &self.ruler, stop
                )
                self.inexact_games += seat.score.inexact
            else:
                show_position(&self.table, solver, shown.views + kept * area,
                              (self.size - kept) * area, shown.chances + kept * area)
                shown.turns[kept] = Turn(number_of(self.dealer, seat.index), seat.score.guesses)
                shown.exact[kept] = solver.census.exact
                kept += 1
        self.waiting = kept
        return status

    def play(self, guesses, views, chances, turns, exact, StopFlag flag):
        """Make a guess in each waiting game, and return how many then wait for one.

        Their positions go to the four arrays, which have `size` rows.
        """
        cdef int64_t cells = self.size * self.table.grid.rows * self.table.grid.cols
        cdef Memory wanted = readable(guesses, self.waiting * sizeof(int64_t))
        cdef Memory shown = writable(views, cells), weighed = writable(chances, cells * 8)
        cdef Memory waiting = writable(turns, self.size * sizeof(Turn))
        cdef Memory counted = writable(exact, self.size)
        cdef Status status
        flag = own_or_watching(flag)
        self.take_guesses(<int64_t*>wanted.data)
        with nogil:
            status = self.play_seats(Shown(<int8_t*>shown.data, <double*>weighed.data,
                                           <Turn*>waiting.data, counted.data), &flag.stop)
        self.dealer.check(status, flag)
        return self.waiting


def fill_noise(uint64_t seed, turns, int64_t count, int64_t cells, out):
    """Fill `out` with a float in [0, 1) for each cell, from a stream for each turn."""
    cdef Memory given = readable(turns, count * sizeof(Turn))
    cdef Memory noise = writable(out, count * cells * sizeof(double))
    cdef int64_t at, cell
    cdef Stream stream
    cdef Turn turn
    with nogil:
        for at in range(count):
            turn = (<Turn*>given.data)[at]
            stream = stream_for(seed, turn.index, <uint64_t>NOISE - turn.guesses)
            for cell in range(at * cells, (at + 1) * cells):
                (<double*>noise.data)[cell] = draw_fraction(&stream)

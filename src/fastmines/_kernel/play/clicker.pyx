"""A player who opens what is proved with as few clicks as it can, by flags and chords.

It looks at the layout only to show the number of a cell that it opens, and to hear whether a proved
cell is a mine. It opens every proved cell before a guess, so it meets the guesses that any player
does who opens them at once.
"""

from libc.stdint cimport int32_t, int64_t, uint8_t, uint64_t
from libc.string cimport memset

from ..base.memory cimport Arena
from ..base.status cimport OK
from ..base.stopping cimport Stop, should_stop
from ..bits.planes cimport (
    Grid,
    add_cell,
    block_of_nine,
    count_plane,
    flat_index,
    has_cell,
    make_plane,
    neighbour,
    next_cell,
)
from ..bits.words cimport count_bits
from ..clicks.critic cimport Weights, make_critic, merit_of, set_stage
from ..clicks.scene cimport (
    FLAGGED,
    OPENED,
    PROVED_MINE,
    PROVED_SAFE,
    UNKNOWN,
    Scene,
    clear_scene,
    is_move,
    learn,
    make_scene,
    neighbours_of,
    review_scene,
    spot_at,
)
from ..metrics.max_tree cimport first_highest, make_max_tree, refresh
from ..solver.position cimport Solver
from .proofs cimport prove_more
from .tile_rules cimport Left, Table, cover_all, deduce, make_table, uncover


cdef enum:
    # With so few unknown cells the total may prove some, so the solver is asked after each move.
    ENDGAME_CELLS = 48


cdef int make_clicker(Clicker* clicker, Arena arena, const Table* dealt, Solver* solver,
                      const Weights* weights) except -1:
    cdef const Grid* grid = dealt.grid
    make_table(&clicker.table, arena, grid)
    clicker.table.mines, clicker.table.opened = dealt.mines, make_plane(grid, arena)
    clicker.table.open_proved = open_proved
    make_scene(&clicker.scene, arena, grid.rows, grid.cols)
    make_critic(&clicker.critic, &clicker.scene, weights)
    clicker.merits = <uint8_t*>arena.take(clicker.scene.size + 64, 1)
    make_max_tree(&clicker.best, arena, clicker.merits, clicker.scene.size)
    clicker.proved = <int64_t*>arena.take_unset(grid.rows * grid.cols, sizeof(int64_t))
    clicker.blanks = <int32_t*>arena.take_unset(grid.rows * grid.cols, sizeof(int32_t))
    clicker.solver, clicker.log, clicker.shown, clicker.steer = solver, NULL, NULL, NULL
    return 0


cdef inline int64_t spot_of_cell(const Clicker* clicker, int64_t cell) noexcept nogil:
    cdef int32_t pitch = <int32_t>clicker.table.grid.pitch
    return spot_at(&clicker.scene, <int32_t>cell // pitch, <int32_t>cell % pitch)


cdef inline int64_t cell_of_spot(const Clicker* clicker, int64_t spot) noexcept nogil:
    cdef int32_t stride = <int32_t>clicker.scene.stride
    cdef int32_t place = <int32_t>(spot - spot_at(&clicker.scene, 0, 0))
    return place // stride * clicker.table.grid.pitch + place % stride


cdef inline void count_click(Clicker* clicker, ClickKind kind, int64_t spot) noexcept nogil:
    if clicker.log:
        clicker.log[clicker.clicks] = (
            3 * flat_index(clicker.table.grid, cell_of_spot(clicker, spot)) + <int>kind
        )
    clicker.clicks += 1


cdef inline int show(Clicker* clicker, int64_t spot) noexcept nogil:
    """Open one safe cell, and return its number."""
    cdef Table* table = &clicker.table
    cdef int64_t cell = cell_of_spot(clicker, spot)
    uncover(table, cell)
    add_cell(table.opened, cell)
    clicker.has_news |= (clicker.scene.kinds[spot] == UNKNOWN
                         or neighbours_of(&clicker.scene, spot, UNKNOWN) > 0)
    learn(&clicker.scene, spot, OPENED)
    if clicker.shown:
        clicker.shown[0] = cell
        clicker.shown += 1
    clicker.scene.numbers[spot] = count_bits(block_of_nine(table.grid, table.mines, cell))
    return clicker.scene.numbers[spot]


cdef void open_around(Clicker* clicker, int64_t spot) noexcept nogil:
    """For a blank, or a number with all its flags."""
    cdef int64_t near, waiting = 1
    cdef int step
    clicker.blanks[0] = <int32_t>spot
    while waiting:
        waiting -= 1
        spot = clicker.blanks[waiting]
        for step in range(9):
            near = neighbour(spot, clicker.scene.stride, step)
            if clicker.scene.kinds[near] in (UNKNOWN, PROVED_SAFE) and show(clicker, near) == 0:
                clicker.blanks[waiting] = <int32_t>near
                waiting += 1


cdef inline void click_open(Clicker* clicker, int64_t spot) noexcept nogil:
    count_click(clicker, OPEN, spot)
    if show(clicker, spot) == 0:
        open_around(clicker, spot)


cdef inline void flag_and_chord(Clicker* clicker, int64_t spot) noexcept nogil:
    cdef int step
    cdef int64_t near
    for step in range(9):
        near = neighbour(spot, clicker.scene.stride, step)
        if clicker.scene.kinds[near] == PROVED_MINE:
            count_click(clicker, FLAG, near)
            learn(&clicker.scene, near, FLAGGED)
    count_click(clicker, CHORD, spot)
    open_around(clicker, spot)


cdef inline void hear_proofs(Clicker* clicker) noexcept nogil:
    cdef int64_t cell, spot
    while clicker.heard < clicker.table.journal:
        cell, spot = clicker.heard[0], spot_of_cell(clicker, clicker.heard[0])
        if clicker.scene.kinds[spot] == UNKNOWN:
            learn(&clicker.scene, spot,
                  PROVED_MINE if has_cell(clicker.table.mines, cell) else PROVED_SAFE)
        clicker.heard += 1


cdef inline void prove(Clicker* clicker, Stop* stop) noexcept nogil:
    cdef const Scene* scene = &clicker.scene
    if clicker.has_news:
        deduce(&clicker.table, True, stop)
    hear_proofs(clicker)
    if clicker.has_news and 0 < scene.unknown <= ENDGAME_CELLS and clicker.status == OK:
        clicker.status = prove_more(&clicker.table, clicker.solver,
                                    Left(scene.unknown, scene.mines), stop)
        hear_proofs(clicker)
    clicker.has_news = False


cdef inline void judge_moves(Clicker* clicker) noexcept nogil:
    cdef Scene* scene = &clicker.scene
    cdef int32_t spot
    review_scene(scene)
    set_stage(&clicker.critic, scene)
    for spot in scene.stale[:scene.stale_count]:
        if not is_move(scene, spot):
            clicker.merits[spot] = 0
        elif not scene.is_fresh[spot]:
            clicker.merits[spot] = merit_of(&clicker.critic, scene, spot)
            scene.is_fresh[spot] = True
            refresh(&clicker.best, spot, spot)
    scene.stale_count = 0


cdef void open_proved(Table* table, Stop* stop) noexcept nogil:
    cdef Clicker* clicker = <Clicker*>table
    cdef int64_t spot
    clicker.has_news = True
    while not should_stop(stop, 64):
        prove(clicker, stop)
        judge_moves(clicker)
        spot = first_highest(&clicker.best, 1)
        if spot < 0:
            return
        if clicker.steer:
            spot = clicker.steer(clicker, spot)
        if clicker.scene.kinds[spot] == OPENED:
            flag_and_chord(clicker, spot)
        else:
            click_open(clicker, spot)


cdef void sit_down(Clicker* clicker, const uint64_t* closed) noexcept nogil:
    cdef const Grid* grid = clicker.table.grid
    cdef int64_t cell
    cover_all(&clicker.table)
    memset(clicker.table.opened, 0, grid.words * sizeof(uint64_t))
    memset(clicker.merits, 0, clicker.scene.size)
    clear_scene(&clicker.scene, count_plane(grid, clicker.table.mines))
    clicker.table.journal = clicker.heard = clicker.proved
    clicker.clicks, clicker.status = 0, OK
    cell = next_cell(grid, grid.board, -1) if closed else -1
    while cell >= 0:
        if not has_cell(closed, cell):
            show(clicker, spot_of_cell(clicker, cell))
        cell = next_cell(grid, grid.board, cell)


cdef void click_unproved(Clicker* clicker, int64_t cell) noexcept nogil:
    if cell < 0:
        return
    if has_cell(clicker.table.mines, cell):
        count_click(clicker, OPEN, spot_of_cell(clicker, cell))
    else:
        click_open(clicker, spot_of_cell(clicker, cell))

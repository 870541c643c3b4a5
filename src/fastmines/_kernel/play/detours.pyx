"""For `tools/fit_efficient.py`: what it costs the `efficient` player to make another move.

A game that it wins is played again, with one move changed. The extra clicks are one sample.
"""

from libc.math cimport exp
from libc.stdint cimport int8_t, int64_t, uint8_t

from ..base.memory cimport Arena, Memory, readable, writable
from ..base.rng cimport GUESSING, Stream, draw_below, draw_fraction, stream_for
from ..base.status cimport OK, Status
from ..base.stopping cimport Stop, StopFlag, own_or_watching
from ..clicks.critic cimport SEEN, STAGE_TERMS, Weights, steps_around
from ..solver.position cimport safest_cell
from .clicker cimport Clicker, click_unproved, make_clicker, sit_down
from .dealer cimport Dealer
from .playout cimport Score, cover, play_to_guess
from .tile_rules cimport Table


cdef enum:
    DETOURS_IN_GAME = 12

# Close rivals teach the most: a move's chance falls to 1/e over this much merit, but never to 0.
cdef double SPREAD = 16, LEAST_CHANCE = 0.01

cdef struct DetourSample:
    uint8_t looks[2][<int>SEEN]     # around the best move, and around the other
    uint8_t stage[<int>STAGE_TERMS]
    int8_t extra

cdef struct Detour:
    Clicker clicker     # first, so that it leads to the detour
    int64_t moves, at   # those made, and the one to change
    Stream stream
    DetourSample* sample
    bint is_taken       # there was another move


cdef int64_t draw_rival(Detour* detour, int64_t best) noexcept nogil:
    cdef const uint8_t* merits = detour.clicker.merits
    cdef int64_t spot, rival = best
    cdef double chance, total = 0
    for spot in range(detour.clicker.scene.size):
        if merits[spot] and spot != best:
            chance = exp((merits[spot] - merits[best]) / SPREAD) + LEAST_CHANCE
            total += chance
            if draw_fraction(&detour.stream) * total < chance:
                rival = spot
    return rival


cdef void note_looks(const Clicker* clicker, int64_t spot, uint8_t* looks) noexcept nogil:
    cdef const int64_t* steps = steps_around(&clicker.critic, &clicker.scene, spot)
    cdef int at
    for at in range(SEEN):
        looks[at] = clicker.scene.looks[spot + steps[at]]


cdef int64_t steer(Clicker* clicker, int64_t best) noexcept nogil:
    cdef Detour* detour = <Detour*>clicker
    cdef int term
    detour.moves += 1
    if detour.moves != detour.at + 1:
        return best
    cdef int64_t rival = draw_rival(detour, best)
    detour.is_taken = rival != best
    note_looks(clicker, best, detour.sample.looks[0])
    note_looks(clicker, rival, detour.sample.looks[1])
    for term in range(STAGE_TERMS):
        detour.sample.stage[term] = clicker.critic.stage[term]
    return rival


cdef Status play_out(Dealer dealer, Clicker* clicker, bint* won, Stop* stop) noexcept nogil:
    """With `greedy`'s guesses. With no clicker, it only tells whether they win."""
    cdef Score score = Score(0, 0, 0, 0)
    cdef int64_t cell = dealer.deck.start_row * dealer.grid.pitch + dealer.deck.start_col
    cdef Table* table = &clicker.table if clicker else &dealer.table
    cdef Status status
    if clicker:
        sit_down(clicker, NULL)
    else:
        cover(table, NULL)
    while True:
        if clicker:
            click_unproved(clicker, cell)
        status = play_to_guess(table, &dealer.solver, False, cell, &score, NULL, stop)
        if status != OK or score.is_over:
            won[0] = score.won
            return status
        cell = safest_cell(&dealer.solver)


cdef Status sample_game(Dealer dealer, Detour* detour, int64_t index, const DetourSample* end,
                        Stop* stop) noexcept nogil:
    cdef bint won = False
    cdef Status status = dealer.deal(index, stop) or play_out(dealer, NULL, &won, stop)
    if status != OK or not won:
        return status
    detour.stream, detour.moves, detour.at = stream_for(dealer.seed, index, GUESSING), 0, -1
    status = play_out(dealer, &detour.clicker, &won, stop)
    cdef int64_t moves = detour.moves, clicks = detour.clicker.clicks
    for _ in range(min(moves, <int64_t>DETOURS_IN_GAME)):
        if status != OK or detour.sample == end:
            break
        detour.moves, detour.at = 0, draw_below(&detour.stream, moves)
        status = play_out(dealer, &detour.clicker, &won, stop)
        detour.sample.extra = <int8_t>(detour.clicker.clicks - clicks)
        detour.sample += detour.is_taken
    return status


def take_detours(Dealer dealer not None, weights, out):
    """Fill an array of samples, from the dealer's first games."""
    cdef Memory given = readable(weights, sizeof(Weights))
    cdef Memory samples = writable(out, len(out) * sizeof(DetourSample))
    cdef const DetourSample* end = <DetourSample*>samples.data + <Py_ssize_t>len(out)
    cdef Arena arena = Arena("the detours")
    cdef StopFlag flag = own_or_watching(None)
    cdef Detour* detour = <Detour*>arena.take(1, sizeof(Detour))
    cdef Status status = OK
    cdef int64_t index = 0
    dealer.need_solver()
    make_clicker(&detour.clicker, arena, &dealer.table, &dealer.solver, <Weights*>given.data)
    detour.clicker.steer, detour.sample = steer, <DetourSample*>samples.data
    with nogil:
        while status == OK and detour.sample != end:
            status = sample_game(dealer, detour, index, end, &flag.stop)
            index += 1
    dealer.check(status, flag)

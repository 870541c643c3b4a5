# Two small networks, which say how many clicks a move is likely to waste.
#
# `tools/fit_efficient.py` makes their weights. All is in whole numbers, so every CPU moves alike.

from libc.stdint cimport int8_t, int16_t, int64_t, uint8_t

from ..bits.planes cimport TURNS
from .scene cimport LOOKS, Scene


cdef enum:
    SEEN = 21       # the 5x5 around a move, less its corners
    STAGE_TERMS = 4
    UNITS = 128

cdef struct MoveNetwork:
    int8_t of_looks[<int>SEEN * <int>LOOKS * <int>UNITS]
    int8_t of_stage[<int>STAGE_TERMS * <int>UNITS]
    int8_t last[<int>UNITS]

cdef struct Weights:
    MoveNetwork networks[2]     # for opening a cell, and for a chord

cdef struct Critic:
    const Weights* weights
    int64_t steps[<int>TURNS][<int>SEEN]    # from a spot to those that are seen
    int stage[<int>STAGE_TERMS]             # how far the game has come, from 0 to 64 each
    int16_t biases[2][<int>UNITS]


# The file is read once, and stays in memory.
cdef const Weights* load_weights() except NULL
cdef void make_critic(Critic* critic, const Scene* scene, const Weights* weights) noexcept nogil
cdef void set_stage(Critic* critic, const Scene* scene) noexcept nogil
# The steps of the turn in which the closed cells lean down, and then to the right.
cdef const int64_t* steps_around(const Critic* critic, const Scene* scene,
                                 int64_t spot) noexcept nogil
# From 1 to 255. It falls by 128 for each click that the move wastes.
cdef uint8_t merit_of(const Critic* critic, const Scene* scene, int64_t spot) noexcept nogil

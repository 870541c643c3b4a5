"""Two small networks, which say how many clicks a move is likely to waste.

Each has one hidden layer. A cell's look picks a row of weights, so that layer is a sum of rows.
"""

import os

from libc.stdint cimport int8_t, int16_t, int32_t, int64_t, uint8_t
from libc.stdlib cimport abs
from libc.string cimport memcpy

from fastmines import _kernel

from ..base.memory cimport Memory, readable
from ..bits.planes cimport TURNS
from .scene cimport LOOKS, OPENED, OUTSIDE, PROVED_SAFE, UNKNOWN, Scene, neighbours_of

# The bytes of a `Weights`.
FILE = os.path.join(_kernel.__path__[0], "clicks", "networks.bin")

cdef enum:
    MERIT_OF_NO_WASTE = 192
    OUTPUT_FOR_MERIT = 128

cdef dict LOADED = {}


cdef const Weights* load_weights() except NULL:
    if not LOADED:
        with open(FILE, "rb") as file:
            LOADED.setdefault("weights", readable(file.read(), sizeof(Weights)))
    return <Weights*>(<Memory>LOADED["weights"]).data


cdef void make_critic(Critic* critic, const Scene* scene, const Weights* weights) noexcept nogil:
    cdef int turn, row, col, at
    cdef int64_t down, right
    critic.weights = weights
    for turn in range(TURNS):
        down, right, at = -scene.stride if turn & 1 else scene.stride, -1 if turn & 2 else 1, 0
        if turn & 4:
            down, right = right, down
        for row in range(-2, 3):
            for col in range(-2, 3):
                if abs(row * col) < 4:
                    critic.steps[turn][at] = row * down + col * right
                    at += 1


cdef void set_stage(Critic* critic, const Scene* scene) noexcept nogil:
    cdef int32_t unknown = <int32_t>scene.unknown, mines = <int32_t>scene.mines
    cdef int kind, term, unit
    cdef int16_t sums[<int>UNITS]
    cdef const int8_t* rows
    critic.stage[0] = 64
    critic.stage[1] = min(160 * mines // max(unknown, 1), 64)
    critic.stage[2] = 64 * 2 // (2 + mines)
    critic.stage[3] = 64 * 8 // (8 + unknown)
    for kind in range(2):
        rows = &critic.weights.networks[kind].of_stage[0]
        for unit in range(UNITS):
            sums[unit] = 0
            for term in range(STAGE_TERMS):
                sums[unit] += <int16_t>critic.stage[term] * rows[term * UNITS + unit]
            sums[unit] //= 16
        memcpy(critic.biases[kind], sums, sizeof(sums))


cdef inline int pull_of(const Scene* scene, int64_t spot) noexcept nogil:
    cdef int unknown = neighbours_of(scene, spot, UNKNOWN)
    return (2 * unknown + neighbours_of(scene, spot, PROVED_SAFE)) * (scene.kinds[spot] != OUTSIDE)


cdef const int64_t* steps_around(const Critic* critic, const Scene* scene,
                                 int64_t spot) noexcept nogil:
    cdef int down = pull_of(scene, spot + scene.stride) - pull_of(scene, spot - scene.stride)
    cdef int right = pull_of(scene, spot + 1) - pull_of(scene, spot - 1)
    return critic.steps[(down < 0) | ((right < 0) << 1) | ((abs(down) < abs(right)) << 2)]


cdef uint8_t merit_of(const Critic* critic, const Scene* scene, int64_t spot) noexcept nogil:
    """The list of rows ends in NULL. If it had a length, gcc would use no vectors."""
    cdef int at, unit, is_chord = scene.kinds[spot] == OPENED
    cdef const MoveNetwork* network = critic.weights.networks + is_chord
    cdef const int64_t* steps = steps_around(critic, scene, spot)
    cdef const int8_t* rows[<int>SEEN + 1]
    cdef const int8_t** row = rows
    cdef int16_t sums[<int>UNITS]
    cdef int32_t waste = 0
    for at in range(SEEN):
        rows[at] = network.of_looks + (at * LOOKS + scene.looks[spot + steps[at]]) * UNITS
    rows[<int>SEEN] = NULL
    memcpy(sums, critic.biases[is_chord], sizeof(sums))
    while row[0]:
        for unit in range(UNITS):
            sums[unit] += row[0][unit]
        row += 1
    for unit in range(UNITS):
        waste += max(sums[unit], <int16_t>0) * <int16_t>network.last[unit]
    return min(max(<int32_t>MERIT_OF_NO_WASTE - waste // <int32_t>OUTPUT_FOR_MERIT, 1), 255)

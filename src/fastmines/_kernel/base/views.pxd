# The values of a view that are not numbers, and of a game's status.

cdef enum:
    HIDDEN = -1
    FLAG = -2
    EXPLODED = -3

cdef enum:
    PLAYING = 0
    WON = 1
    LOST = 2

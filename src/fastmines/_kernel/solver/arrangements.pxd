# The ways to put mines on a small frontier, as lists of words.
#
# Bit n of a word is spot n of the census. Cells that touch the same numbers form a group, and an
# arrangement says how many mines each group has, by setting that many of its bits. The numbers are
# added one at a time, so a trial can add one more to the lists of a position that is solved.

from libc.stdint cimport int32_t, int64_t, uint8_t, uint64_t

from ..base.memory cimport Arena
from ..base.status cimport Status
from ..bits.planes cimport Grid
from ..bits.words cimport lowest_bit, without_lowest
from .census cimport MINED, SAFE, Census, Clue, Position, Proved


cdef enum:
    # A frontier is small if it has at most so many cells, and as many numbers, ...
    MOST_SPOTS = 63
    # ... and no list grows longer than this. Past it the graph is quicker, as its nodes merge.
    LIST_BITS = 9
    LONGEST_LIST = 1 << LIST_BITS

# Some cells that share no number with the others, and all their arrangements.
cdef struct Part:
    uint64_t spots
    const uint64_t* first
    int64_t count

# A number whose need is still to be given.
cdef struct Asked:
    uint64_t spots
    uint64_t fresh      # those that are in no other number; their bits are side by side
    int part            # the one that it belongs to, ...
    Part before         # ... as it was without the fresh cells

cdef struct Groups:
    uint64_t crowded    # the spots that share their group with others
    int count
    uint8_t index_at[<int>MOST_SPOTS + 8]   # by spot, with room to write eight at once
    uint64_t spots[<int>MOST_SPOTS + 1]

cdef struct Lists:
    uint64_t spots      # of all parts
    int part_count
    Part parts[<int>MOST_SPOTS + 1]
    Groups groups
    Asked question
    # A list never changes. A new one is written at `free`, so a copy can share the old ones.
    uint64_t* store
    uint64_t* free
    uint64_t* end       # of the budget: no list starts past it
    int64_t pitch       # the grid's

# The spots that have a mine in some possible arrangement, and those that are clear in one.
cdef struct Seen:
    uint64_t mined, clear


cdef int make_lists(Lists* lists, Arena arena, const Grid* grid) except -1
# Gives the census its spots, and what the numbers alone prove. OVER_BUDGET if the frontier is not
# small. BROKEN_CLUE sets `culprit`.
cdef Status list_frontier(Lists* lists, Census* census, const Position* position,
                          int32_t* culprit) noexcept nogil
# The copy reads the original's lists, which must stay as they are while it is used.
cdef void copy_lists(Lists* lists, Census* census, const Lists* original,
                     const Census* its_census) noexcept nogil
# Keep the arrangements in which a cell is as supposed, and take it out of them. This and `ask`
# return False, and leave the lists useless, if the frontier is then no longer small.
cdef bint fix_cell(Lists* lists, Census* census, int64_t cell, bint is_mine) noexcept nogil
# Add a number, all but its need.
cdef bint ask(Lists* lists, Census* census, Clue clue) noexcept nogil
# Give that number a need, in place of any earlier one. False if no arrangement meets it.
cdef bint answer(Lists* lists, int need) noexcept nogil


cdef inline uint64_t take_group(const Groups* groups, uint64_t* spots) noexcept nogil:
    """The group of the lowest of some spots, which is taken out of them."""
    cdef uint64_t group = groups.spots[groups.index_at[lowest_bit(spots[0])]]
    spots[0] &= ~group
    return group


cdef inline uint64_t find_proved(const Lists* lists, Seen seen, Census* census) noexcept nogil:
    """A group is proved if it is always full or always empty. Returns the spots of the full."""
    cdef uint64_t group, rest, decided = seen.mined ^ seen.clear
    cdef Proved* proved = census.proved
    rest = decided & lists.groups.crowded
    while rest:
        group = take_group(&lists.groups, &rest)
        decided &= ~(group * (((group & seen.mined) != 0) & ((group & seen.clear) != 0)))
    rest = decided
    while rest:
        proved[0] = Proved(census.cells[lowest_bit(rest)],
                           MINED if (seen.mined >> lowest_bit(rest)) & 1 else SAFE)
        proved, rest = proved + 1, without_lowest(rest)
    census.proved_count = <int32_t>(proved - census.proved)
    return decided & seen.mined


cdef inline Part* parts_of(const Lists* lists) noexcept nogil:
    """Cython's loop over a slice would drop the const itself, and C compilers warn of that."""
    return <Part*>lists.parts

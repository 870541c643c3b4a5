# How a piece of kernel work ended.

cdef enum Status:
    OK
    OUT_OF_MEMORY
    STOPPED         # its result is no longer wanted
    BAD_INPUT       # whoever read it knows what and where
    OVER_BUDGET     # it needs more reach or work than it was allowed

    # A click that opens nothing:
    HITS_MINE       # the cell holds a mine, hidden or not; the caller shows that
    NO_CHANGE       # the cell is open already, or marked

    # A position that no layout fits:
    BROKEN_CLUE     # the frontier's `culprit` contradicts the numbers near it
    BROKEN_TOTAL    # the number of mines cannot be met


cdef inline object no_memory(str purpose):
    return MemoryError(f"not enough memory for {purpose}")


cdef inline int check_memory(Status status, str purpose) except -1:
    if status == OUT_OF_MEMORY:
        raise no_memory(purpose)
    return 0

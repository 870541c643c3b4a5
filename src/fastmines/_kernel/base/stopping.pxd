# How long loops learn that their result is no longer wanted.

cdef struct Stop:
    volatile bint requested
    # Set if the loop runs in its caller's thread, where nobody else can notice Ctrl-C.
    void* signal_watcher
    Py_ssize_t countdown    # of work until the next look at signals


cdef class StopFlag:
    cdef Stop stop
    cdef object error       # raised by a signal handler

    cdef int check(self) except -1


cdef StopFlag own_or_watching(StopFlag flag)
cdef void look_at_signals(Stop* stop) noexcept nogil
# For a loop that holds the GIL: lets other threads and signal handlers run, which may raise.
cdef int pause() except -1


cdef inline bint should_stop(Stop* stop, Py_ssize_t work) noexcept nogil:
    """`work` is what was done since the last call, in units of some tens of nanoseconds."""
    if stop.signal_watcher:
        stop.countdown -= work
        if stop.countdown < 0:
            look_at_signals(stop)
    return stop.requested

"""How long loops learn that their result is no longer wanted."""

from cpython.exc cimport PyErr_CheckSignals


cdef enum:
    WORK_BETWEEN_LOOKS = 1 << 20


cdef class StopFlag:
    """One thread requests a stop, and kernel calls in others end with an InterruptedError."""

    def request(self):
        self.stop.requested = True

    def raise_if_requested(self):
        self.check()

    def __reduce__(self):
        # A flag cannot reach another process, so there it is one that is never set.
        return StopFlag, ()

    cdef int check(self) except -1:
        if self.error is not None:
            error, self.error, self.stop.requested = self.error, None, False
            raise error
        if self.stop.requested:
            raise InterruptedError("the run was stopped")
        return 0


cdef StopFlag own_or_watching(StopFlag flag):
    """The caller's flag, or else one that answers signals."""
    if flag is None:
        flag = StopFlag.__new__(StopFlag)
        flag.stop.signal_watcher, flag.stop.countdown = <void*>flag, WORK_BETWEEN_LOOKS
    return flag


cdef void look_at_signals(Stop* stop) noexcept nogil:
    stop.countdown = WORK_BETWEEN_LOOKS
    with gil:
        try:
            PyErr_CheckSignals()
        except BaseException as error:
            (<StopFlag>stop.signal_watcher).error = error
            stop.requested = True


cdef int pause() except -1:
    with nogil:     # some consoles send Ctrl-C from a thread
        pass
    return PyErr_CheckSignals()

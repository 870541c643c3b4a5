# Borrowing the items of a caller's list, with the GIL or without one.
#
# Until `let_go`, no other thread changes what is held. In between, run none of the caller's code
# and drop no reference: either may wait for a lock, and a thread that waits gives up its holds.

from cpython.object cimport PyObject


cdef extern from "holds.h":
    const bint HAS_GIL

    ctypedef struct Hold:
        pass

    # Follow each of these two with `let_go`, even after a NULL.
    void hold_object(Hold* hold, PyObject* item)
    # Holds and returns an item of a plain list or tuple, or NULL if it has become too short.
    PyObject* hold_item(Hold* hold, PyObject* sequence, Py_ssize_t at)
    void let_go(Hold* hold)
    # None of them may be the last.
    void drop_references(PyObject* item, Py_ssize_t count)

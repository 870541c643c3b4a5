/* Keeps an object alive and unchanged by other threads. Where there is a GIL, that costs nothing. */
#ifndef FASTMINES_HOLDS_H
#define FASTMINES_HOLDS_H

#include <Python.h>

#ifdef Py_GIL_DISABLED

#define HAS_GIL 0
typedef struct {
    PyObject *object;
    PyCriticalSection section;
} Hold;

static inline void hold_object(Hold *hold, PyObject *object) {
    hold->object = Py_NewRef(object);
    PyCriticalSection_Begin(&hold->section, object);
}

static inline PyObject *hold_item(Hold *hold, PyObject *sequence, Py_ssize_t at) {
    hold->object = PySequence_GetItem(sequence, at);
    if (hold->object) PyCriticalSection_Begin(&hold->section, hold->object);
    else PyErr_Clear();
    return hold->object;
}

static inline void let_go(Hold *hold) {
    if (!hold->object) return;
    PyCriticalSection_End(&hold->section);
    Py_DECREF(hold->object);
}

static inline void drop_references(PyObject *object, Py_ssize_t count) {
    while (count--) Py_DECREF(object);
}

#else

#define HAS_GIL 1
typedef struct {
    char unused;
} Hold;

static inline void hold_object(Hold *hold, PyObject *object) {}

static inline PyObject *hold_item(Hold *hold, PyObject *sequence, Py_ssize_t at) {
    return at < PySequence_Fast_GET_SIZE(sequence) ? PySequence_Fast_ITEMS(sequence)[at] : NULL;
}

static inline void let_go(Hold *hold) {}

static inline void drop_references(PyObject *object, Py_ssize_t count) {
    Py_SET_REFCNT(object, Py_REFCNT(object) - count); /* which leaves an immortal object alone */
}

#endif

#endif

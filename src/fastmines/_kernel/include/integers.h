/* The value of a small Python integer, without a call. */
#ifndef FASTMINES_INTEGERS_H
#define FASTMINES_INTEGERS_H

#include <Python.h>

#if PY_VERSION_HEX >= 0x030C0000
#define is_small_integer(item) PyUnstable_Long_IsCompact((PyLongObject *)(item))
#define small_integer(item) PyUnstable_Long_CompactValue((PyLongObject *)(item))
#else
#define is_small_integer(item) ((size_t)(Py_SIZE(item) + 1) < 3)
#define small_integer(item) (Py_SIZE(item) * (Py_ssize_t)((PyLongObject *)(item))->ob_digit[0])
#endif

#endif

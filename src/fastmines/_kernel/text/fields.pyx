"""Gives each cell of a line its code, with no Python object for a cell of one character."""

from cpython.unicode cimport Py_UNICODE_ISSPACE
from libc.string cimport memset

cdef enum:
    ASCII = 128


def code_cells(str line not None, Py_UCS4 field_end, codebook):
    """The cells are its fields, if it has any, and else its words. A code is below 256."""
    cdef bint has_fields = field_end in line
    cdef Py_ssize_t size = len(line), start = 0, at, count = 0
    cdef bytearray codes = bytearray(size)
    cdef unsigned char *written = codes
    cdef unsigned char known[ASCII]  # the code of each lone character, or 0 until it is met
    cdef Py_UCS4 character
    memset(known, 0, ASCII)
    for at in range(size + 1):
        character = line[at] if at < size else " "
        if not (character == field_end if has_fields else Py_UNICODE_ISSPACE(character)):
            continue
        if at == start + 1 and (character := line[start]) < ASCII:
            if not known[character]:
                known[character] = ord(codebook[line[start:at]])
            written[count] = known[character]
            count += 1
        elif at > start or has_fields:
            written[count] = ord(codebook[line[start:at]])
            count += 1
        start = at + 1
    return written[:count].decode("latin-1")

"""What the baseline build and the CPU offer."""

cdef extern from "cpu.h":
    const char* BACKEND_NAME
    bint cpu_has_avx2()

BASELINE = BACKEND_NAME.decode()


def has_avx2():
    return cpu_has_avx2()

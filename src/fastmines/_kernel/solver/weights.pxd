# Counts of layouts. A double holds them on small boards; a Huge has the range for any board.
#
# Neither can underflow where it is used, so a weight is zero only if there is no such layout.

from libc.math cimport ldexp


# The value is mantissa * 2 ** (256 * scale). A mantissa is 0, or within 2 ** -128 to 2 ** 128.
cdef struct Huge:
    double mantissa
    Py_ssize_t scale

ctypedef fused Weight:
    double
    Huge


cdef inline Huge huge(double mantissa, Py_ssize_t scale) noexcept nogil:
    while mantissa > 2.0 ** 128:
        mantissa, scale = mantissa * 2.0 ** -256, scale + 1
    while 0 < mantissa < 2.0 ** -128:
        mantissa, scale = mantissa * 2.0 ** 256, scale - 1
    return Huge(mantissa, scale)


cdef inline Huge as_huge(Weight weight) noexcept nogil:
    if Weight is double:
        return huge(weight, 0)
    else:
        return weight


cdef inline void assign(Weight* weight, double value) noexcept nogil:
    if Weight is double:
        weight[0] = value
    else:
        weight[0] = huge(value, 0)


cdef inline bint is_zero(Weight weight) noexcept nogil:
    if Weight is double:
        return weight == 0
    else:
        return weight.mantissa == 0


cdef inline Weight plus(Weight a, Weight b) noexcept nogil:
    if Weight is double:
        return a + b
    else:
        if a.scale == b.scale:
            return huge(a.mantissa + b.mantissa, a.scale)
        if a.mantissa == 0 or (b.mantissa != 0 and a.scale < b.scale):
            a, b = b, a
        return huge(a.mantissa + b.mantissa * 2.0 ** -256, a.scale) if a.scale == b.scale + 1 else a


cdef inline Weight times(Weight a, Weight b) noexcept nogil:
    if Weight is double:
        return a * b
    else:
        return huge(a.mantissa * b.mantissa, a.scale + b.scale)


cdef inline Weight scaled(Weight weight, double factor) noexcept nogil:
    if Weight is double:
        return weight * factor
    else:
        return huge(weight.mantissa * factor, weight.scale)


cdef inline double ratio(Weight a, Weight b) noexcept nogil:
    if Weight is double:
        return a / b
    else:
        return ldexp(a.mantissa / b.mantissa, 256 * <int>max(-8, min(a.scale - b.scale, 8)))

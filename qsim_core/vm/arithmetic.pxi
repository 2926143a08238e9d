# Arithmetic as on paper: a result within rounding of a whole number, or a whole tick, is that.

cdef extern from "elementary.h" nogil:
    double logarithm "qsim_any_log"(double x)
    double power "qsim_power"(double base, double exponent)
    double sine "qsim_sine"(double x, int quarters)

cdef extern from *:
    const double ROUNDING "4e-15"  # relative; that of a few operations
    const double WHOLE_FROM "0x1p52"  # every double this large is a whole number


cdef inline double nearest_whole(double value) noexcept nogil:
    """Halves go to the even side. Adding and taking away a large number needs no library call."""
    if rarely(not fabs(value) < WHOLE_FROM):
        return value
    return (value + WHOLE_FROM) - WHOLE_FROM if value >= 0 else (value - WHOLE_FROM) + WHOLE_FROM


cdef inline double snapped(double value, double scale) noexcept nogil:
    """The nearest whole number, if that is within the rounding of `value` or of `scale`."""
    cdef double nearest = nearest_whole(value)
    return nearest if fabs(value - nearest) <= ROUNDING * max(fabs(value), scale) else value


cdef inline double in_whole_ticks(Sim* sim, double time) noexcept nogil:
    return snapped(time * sim.ticks_per_unit, sim.now)


cdef inline double on_the_tick(Sim* sim, double time) noexcept nogil:
    """A time in the model's unit, as the clock would show it if it is a whole tick."""
    cdef double ticks = time * sim.ticks_per_unit, nearest = nearest_whole(ticks)
    if fabs(ticks - nearest) <= ROUNDING * max(fabs(ticks), sim.now):
        return in_units(sim, nearest)
    return time


cdef double floor_on_paper(double value) noexcept nogil:
    return floor(snapped(value, 0))


cdef double remainder_on_paper(double dividend, double divisor) noexcept nogil:
    """It has the sign of the divisor, as in Python."""
    cdef double rest = fmod(dividend, divisor), quotient = dividend / divisor
    if quotient != 0 and snapped(quotient, 0) == nearest_whole(quotient) and fabs(quotient) < 1e12:
        return 0
    return rest + divisor if rest != 0 and (rest < 0) != (divisor < 0) else rest


cdef double quotient_on_paper(double dividend, double divisor) noexcept nogil:
    if isinf(divisor) and not isinf(dividend):
        return -1 if dividend != 0 and (dividend < 0) != (divisor < 0) else 0
    return floor_on_paper(dividend / divisor)

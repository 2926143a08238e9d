"""A quantity that changes in steps, integrated over time."""

from qsim_core.compiler cimport rarely


cdef struct Level:
    double value
    double since
    double area
    double highest  # of the values held for a positive time


cdef inline void level_advance(Level* level, double now) noexcept nogil:
    level.area += level.value * (now - level.since)
    if rarely(level.value > level.highest) and now > level.since:
        level.highest = level.value
    level.since = now


cdef inline void level_set(Level* level, double now, double value) noexcept nogil:
    level_advance(level, now)
    level.value = value


cdef inline void level_add(Level* level, double now, double change) noexcept nogil:
    level_set(level, now, level.value + change)


cdef inline double level_area(const Level* level, double now) noexcept nogil:
    return level.area + level.value * (now - level.since)


cdef inline double level_max(const Level* level) noexcept nogil:
    return max(level.highest, level.value)

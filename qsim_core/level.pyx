"""Time averages, for use from Python."""

cimport cython
from libc.math cimport INFINITY, NAN, isfinite

__all__ = ["TimeAverage"]


@cython.final
cdef class TimeAverage:
    """A quantity that holds `value` from the time `start` until it is next set."""

    cdef Level level
    cdef double start

    def __cinit__(self, double value=0.0, double start=0.0):
        self.level = Level(0, start, 0, -INFINITY)
        self.start = start
        self.set(start, value)

    def set(self, double time, double value):
        self.check(time)
        if not isfinite(value):
            raise ValueError("the value must be finite")
        level_set(&self.level, time, value)

    def average(self, double time):
        """The average from the start to `time`; nan if no time has passed."""
        self.check(time)
        return level_area(&self.level, time) / (time - self.start) if time > self.start else NAN

    @property
    def now(self):
        return self.level.value

    @property
    def max(self):
        """The highest value held for a positive time, or now."""
        return level_max(&self.level)

    cdef check(self, double time):
        if not (isfinite(time) and time >= self.level.since):
            raise ValueError(f"the time must be finite and not before {self.level.since}")

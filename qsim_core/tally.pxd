"""Observations, gathered in a block and summarised a block at a time.

Reading never empties the block, so it changes no later figure, not even in the last bit.
"""

from libc.stdint cimport int32_t, int64_t

from qsim_core.bins cimport Bins


cdef extern from "summaries.h" nogil:
    ctypedef struct Moments "qsim_moments":
        double total
        double mean
        double squares  # about the mean
        double least
        double most

    enum:
        BLOCK "QSIM_BLOCK"

cdef struct Ledger:
    bint keeps_moments
    bint keeps_bins
    double scale          # from the unit observed to the unit of the bins
    int64_t count         # observations summarised so far
    Moments moments
    Bins bins
    int bound_count
    double* bounds
    int64_t* within       # how many were at most each bound
    double block[BLOCK]

# What the hot path touches, kept apart so that it can sit inside a node.
cdef struct Intake:
    double* cursor
    double* end
    Ledger* ledger

# The state of a tally, its block included, while figures are taken from it.
cdef struct Reading:
    Ledger* ledger
    int64_t count
    Moments moments
    int pending
    int32_t low
    int32_t high
    int32_t keys[BLOCK]


# Those that return an int give -1 if memory has run out.
cdef void tally_clear(Intake* tally) noexcept nogil
cdef int tally_flush(Intake* tally) noexcept nogil
cdef int tally_read(const Intake* tally, Reading* reading) noexcept nogil
cdef void reading_close(Reading* reading) noexcept nogil
cdef void reading_percentiles(
    Reading* reading, const double* percents, int count, double* out
) noexcept nogil
cdef int64_t reading_within(const Reading* reading, int bound) noexcept nogil
cdef int reading_pool(const Reading* reading, Bins* pool) noexcept nogil


cdef inline bint tally_add(Intake* tally, double value) noexcept nogil:
    """Returns whether the block is full and must be flushed."""
    cdef double* cursor = tally.cursor
    cursor[0] = value
    tally.cursor = cursor + 1
    return cursor + 1 == tally.end

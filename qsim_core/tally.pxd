"""Observations, gathered in a block and summarised a block at a time.

Reading never empties the block, so it changes no later figure, not even in the last bit.
"""

from libc.stdint cimport int32_t, int64_t

from qsim_core.bins cimport Bins, Histogram


cdef extern from "summaries.h" nogil:
    ctypedef struct Moments "qsim_moments":
        double total
        double mean
        double squares  # about the mean
        double least
        double most

    enum:
        BLOCK "QSIM_BLOCK"

# The summary of the observations so far, and the block of those not yet summarised.
cdef struct Accumulator:
    bint keeps_moments
    bint keeps_bins
    double scale          # from the unit observed to the unit of the bins
    int64_t count         # observations summarised so far
    Moments moments
    Histogram histogram
    Bins* scratch         # for reading the histogram; many tallies can share it
    int bound_count
    double* bounds
    int64_t* within       # how many were at most each bound
    double block[BLOCK]

# Where the next observation goes in the block. It is kept apart so that it can sit inside a node.
cdef struct SampleBuffer:
    double* cursor
    double* end
    Accumulator* accumulator

# The state of a tally, its block included, while figures are taken from it.
cdef struct Reading:
    Accumulator* accumulator
    int64_t count
    Moments moments
    Bins* bins  # of all the observations; NULL if the block has them all
    int pending
    int32_t low
    int32_t high
    int32_t keys[BLOCK]


# Those that return an int give -1 if memory has run out.
cdef void tally_clear(SampleBuffer* tally) noexcept nogil
cdef int tally_flush(SampleBuffer* tally) noexcept nogil
cdef int tally_add_all(SampleBuffer* tally, const double* values, int64_t count) noexcept nogil
cdef int tally_read(const SampleBuffer* tally, Reading* reading) noexcept nogil
cdef void reading_close(Reading* reading) noexcept nogil
cdef void reading_percentiles(
    Reading* reading, const double* percents, int count, double* out
) noexcept nogil
cdef int64_t reading_within(const Reading* reading, int bound) noexcept nogil
cdef int reading_pool(const Reading* reading, Histogram* pool) noexcept nogil


cdef inline bint tally_add(SampleBuffer* tally, double value) noexcept nogil:
    """Returns whether the block is full and must be flushed."""
    cdef double* cursor = tally.cursor
    cursor[0] = value
    tally.cursor = cursor + 1
    return cursor + 1 == tally.end

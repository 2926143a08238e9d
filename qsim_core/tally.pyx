"""Tallies: count, mean, deviation, extremes and percentiles of all observations."""

cimport cython
from libc.math cimport INFINITY, NAN, isfinite, llround, sqrt
from libc.stdint cimport int32_t, int64_t
from libc.stdlib cimport free

from qsim_core.arrays cimport data_of
from qsim_core.bins cimport bins_add, bins_clear, bins_cover, bins_merge, bins_select, middle_of

import numpy as np

__all__ = ["Tally"]


cdef extern from "summaries.h" nogil:
    void block_moments "qsim_block_moments"(const double* values, int count, Moments* out)
    int count_at_most "qsim_count_at_most"(const double* values, int count, double bound)
    void block_keys "qsim_block_keys"(
        const double* values, int count, double scale, int32_t* keys, int32_t* low, int32_t* high
    )
    void select_keys "qsim_select_keys"(
        int32_t* keys, int count, int32_t low, int32_t high, const int64_t* ranks, int32_t* out
    )


cdef void tally_clear(Intake* tally) noexcept nogil:
    cdef Ledger* ledger = tally.ledger
    cdef int bound
    tally.cursor, tally.end = ledger.block, &ledger.block[0] + <int>BLOCK
    ledger.count = 0
    ledger.moments = Moments(0, 0, 0, INFINITY, -INFINITY)
    bins_clear(&ledger.bins)
    for bound in range(ledger.bound_count):
        ledger.within[bound] = 0


cdef void merge_block(Moments* all, int64_t before, const double* block, int count) noexcept nogil:
    """The pairwise update of Chan, Golub and LeVeque (1979)."""
    cdef Moments new
    block_moments(block, count, &new)
    cdef double share = count / <double>(before + count), step = new.mean - all.mean
    all.total += new.total
    all.mean += step * share
    all.squares += new.squares + step * before * share * step
    all.least, all.most = min(all.least, new.least), max(all.most, new.most)


cdef int tally_flush(Intake* tally) noexcept nogil:
    cdef Ledger* ledger = tally.ledger
    cdef int32_t keys[BLOCK]
    cdef int32_t low, high
    cdef int bound
    tally.cursor = ledger.block
    if ledger.keeps_bins:
        block_keys(ledger.block, BLOCK, ledger.scale, keys, &low, &high)
        if bins_cover(&ledger.bins, low, high) < 0:
            return -1
        bins_add(&ledger.bins, keys, BLOCK, 1)
    if ledger.keeps_moments:
        merge_block(&ledger.moments, ledger.count, ledger.block, BLOCK)
    for bound in range(ledger.bound_count):
        ledger.within[bound] += count_at_most(ledger.block, BLOCK, ledger.bounds[bound])
    ledger.count += BLOCK
    return 0


cdef int tally_read(const Intake* tally, Reading* reading) noexcept nogil:
    """Lends the block to the bins, if they are in use, until `reading_close`."""
    cdef Ledger* ledger = tally.ledger
    cdef int pending = tally.cursor - &ledger.block[0]
    reading.ledger, reading.pending, reading.count = ledger, pending, ledger.count + pending
    reading.moments = ledger.moments
    if pending and ledger.keeps_moments:
        merge_block(&reading.moments, ledger.count, ledger.block, pending)
    if ledger.keeps_bins and reading.count:
        block_keys(ledger.block, pending, ledger.scale, reading.keys, &reading.low, &reading.high)
        if ledger.count:
            if bins_cover(&ledger.bins, reading.low, reading.high) < 0:
                return -1
            bins_add(&ledger.bins, reading.keys, pending, 1)
    return 0


cdef void reading_close(Reading* reading) noexcept nogil:
    if reading.ledger.keeps_bins and reading.ledger.count:
        bins_add(&reading.ledger.bins, reading.keys, reading.pending, -1)


cdef int64_t rank_of(double percent, int64_t count) noexcept nogil:
    """floor(percent / 100 * count) as on paper: in doubles, 0.29 * 100 is below 29."""
    cdef int64_t whole = 1000000000, parts = llround(percent * 1e7)
    return min(count // whole * parts + count % whole * parts // whole, count - 1)


cdef void reading_percentiles(
    Reading* reading, const double* percents, int count, double* out
) noexcept nogil:
    """In the unit of the bins. A lone block is searched as it is, for two at a time."""
    cdef Ledger* ledger = reading.ledger
    cdef int64_t ranks[2]
    cdef int32_t keys[2]
    cdef int i
    for i in range(count):
        if reading.count == 0 or not ledger.keeps_bins:
            out[i] = NAN
        elif ledger.count:
            ranks[0] = rank_of(percents[i], reading.count)
            out[i] = middle_of(bins_select(&ledger.bins, reading.count - 1 - ranks[0]))
        else:
            if i % 2 == 0:
                ranks[0] = rank_of(percents[i], reading.count)
                ranks[1] = rank_of(percents[min(i + 1, count - 1)], reading.count)
                select_keys(reading.keys, reading.pending, reading.low, reading.high, ranks, keys)
            out[i] = middle_of(keys[i % 2])


cdef int64_t reading_within(const Reading* reading, int bound) noexcept nogil:
    cdef const Ledger* ledger = reading.ledger
    return ledger.within[bound] + count_at_most(ledger.block, reading.pending, ledger.bounds[bound])


cdef int reading_pool(const Reading* reading, Bins* pool) noexcept nogil:
    if reading.count == 0:
        return 0
    if reading.ledger.count:
        return bins_merge(pool, &reading.ledger.bins)
    if bins_cover(pool, reading.low, reading.high) < 0:
        return -1
    bins_add(pool, reading.keys, reading.pending, 1)
    return 0


def _binned_percentile(keys, counts, double percent):
    """The percentile of observations given as ascending keys and their counts."""
    running = np.cumsum(counts)
    if not (0 <= percent <= 100 and running[-1] > 0):
        raise ValueError("the percent must be from 0 to 100, of at least one observation")
    return middle_of(keys[np.searchsorted(running, rank_of(percent, running[-1]), "right")])


@cython.final
cdef class Tally:
    """Summarises any number of observations in bounded memory. What is undefined is nan."""

    cdef Ledger ledger
    cdef Intake intake

    def __cinit__(self):
        self.ledger.keeps_moments = self.ledger.keeps_bins = True
        self.ledger.scale = 1
        self.intake.ledger = &self.ledger
        tally_clear(&self.intake)

    def __dealloc__(self):
        free(self.ledger.bins.counts)

    def add(self, values):
        """Record a number, or an array of them."""
        array = np.array(values, float, order="C")
        cdef const double* data = <double*>data_of(array)
        cdef Py_ssize_t i, count = array.size
        for i in range(count):
            if not isfinite(data[i]):
                raise ValueError("observations must be finite")
        for i in range(count):
            if tally_add(&self.intake, data[i]) and tally_flush(&self.intake) < 0:
                raise MemoryError

    def percentile(self, double percent):
        """sorted[floor(percent / 100 * n)], to 0.4%; exact at zero and within [min, max]."""
        cdef Reading reading
        if not 0 <= percent <= 100:
            raise ValueError("the percent must be from 0 to 100")
        if tally_read(&self.intake, &reading) < 0:
            raise MemoryError
        cdef double value
        reading_percentiles(&reading, &percent, 1, &value)
        reading_close(&reading)
        return min(max(value, reading.moments.least), reading.moments.most) if self.n else NAN

    cdef Moments moments(self) noexcept:
        cdef Moments moments = self.ledger.moments
        cdef int pending = self.intake.cursor - &self.ledger.block[0]
        if pending:
            merge_block(&moments, self.ledger.count, self.ledger.block, pending)
        return moments

    @property
    def n(self):
        return self.ledger.count + (self.intake.cursor - &self.ledger.block[0])

    @property
    def mean(self):
        return self.moments().mean if self.n else NAN

    @property
    def sd(self):
        """With n - 1 degrees of freedom."""
        return sqrt(self.moments().squares / (self.n - 1)) if self.n > 1 else NAN

    @property
    def min(self):
        return self.moments().least if self.n else NAN

    @property
    def max(self):
        return self.moments().most if self.n else NAN

"""Tallies: count, mean, deviation, extremes and percentiles of all observations."""

cimport cython
from libc.math cimport INFINITY, NAN, isfinite, llround, sqrt
from libc.stdint cimport int32_t, int64_t
from libc.stdlib cimport free
from libc.string cimport memcpy

from qsim_core.arrays cimport data_of
from qsim_core.bins cimport (
    MOST_LISTED, bins_add, bins_cover, bins_merge, bins_select, histogram_add, histogram_bins,
    histogram_clear, histogram_close, histogram_use_bins, middle_of,
)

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


cdef void tally_clear(SampleBuffer* tally) noexcept nogil:
    cdef Accumulator* accumulator = tally.accumulator
    cdef int bound
    tally.cursor, tally.end = accumulator.block, &accumulator.block[0] + <int>BLOCK
    accumulator.count = 0
    accumulator.moments = Moments(0, 0, 0, INFINITY, -INFINITY)
    histogram_clear(&accumulator.histogram)
    for bound in range(accumulator.bound_count):
        accumulator.within[bound] = 0


cdef void merge_block(Moments* all, int64_t before, const double* block, int count) noexcept nogil:
    """The pairwise update of Chan, Golub and LeVeque (1979)."""
    cdef Moments new
    block_moments(block, count, &new)
    cdef double share = count / <double>(before + count), step = new.mean - all.mean
    all.total += new.total
    all.mean += step * share
    all.squares += new.squares + step * before * share * step
    all.least, all.most = min(all.least, new.least), max(all.most, new.most)


cdef int tally_flush(SampleBuffer* tally) noexcept nogil:
    tally.cursor = tally.accumulator.block
    return summarise(tally.accumulator, tally.accumulator.block, BLOCK)


cdef int summarise(Accumulator* accumulator, const double* values, int count) noexcept nogil:
    """Take in at most a block."""
    cdef int32_t keys[BLOCK]
    cdef int32_t low, high
    cdef int bound
    if accumulator.keeps_bins:
        block_keys(values, count, accumulator.scale, keys, &low, &high)
        if histogram_add(&accumulator.histogram, keys, count, low, high) < 0:
            return -1
    if accumulator.keeps_moments:
        merge_block(&accumulator.moments, accumulator.count, values, count)
    for bound in range(accumulator.bound_count):
        accumulator.within[bound] += count_at_most(values, count, accumulator.bounds[bound])
    accumulator.count += count
    return 0


cdef int tally_add_all(SampleBuffer* tally, const double* values, int64_t count) noexcept nogil:
    """Once the histogram is past listing whole blocks of keys, long stretches need no copy."""
    cdef int64_t some
    while count:
        if count >= BLOCK // 2 and tally.accumulator.count > MOST_LISTED:
            some = min(count & -16, <int64_t>BLOCK)
            if summarise(tally.accumulator, values, some) < 0:
                return -1
        else:
            some = min(count, tally.end - tally.cursor)
            memcpy(tally.cursor, values, some * sizeof(double))
            tally.cursor += some
            if tally.cursor == tally.end and tally_flush(tally) < 0:
                return -1
        values, count = values + some, count - some
    return 0


cdef int tally_read(const SampleBuffer* tally, Reading* reading) noexcept nogil:
    """Adds the block to the bins, if they are in use, until `reading_close`."""
    cdef Accumulator* accumulator = tally.accumulator
    cdef double* block = accumulator.block
    cdef int pending = tally.cursor - block
    reading.accumulator, reading.pending, reading.bins = accumulator, pending, NULL
    reading.count, reading.moments = accumulator.count + pending, accumulator.moments
    if pending and accumulator.keeps_moments:
        merge_block(&reading.moments, accumulator.count, block, pending)
    if accumulator.keeps_bins and reading.count:
        block_keys(block, pending, accumulator.scale, reading.keys, &reading.low, &reading.high)
        if accumulator.count:
            reading.bins = histogram_bins(&accumulator.histogram, accumulator.scratch)
            if reading.bins == NULL or bins_cover(reading.bins, reading.low, reading.high) < 0:
                return -1
            bins_add(reading.bins, reading.keys, pending, 1)
    return 0


cdef void reading_close(Reading* reading) noexcept nogil:
    if reading.bins != NULL:
        bins_add(reading.bins, reading.keys, reading.pending, -1)


cdef int64_t rank_of(double percent, int64_t count) noexcept nogil:
    """floor(percent / 100 * count) as on paper: in doubles, 0.29 * 100 is below 29."""
    cdef int64_t whole = 1000000000, parts = llround(percent * 1e7)
    return min(count // whole * parts + count % whole * parts // whole, count - 1)


cdef void reading_percentiles(
    Reading* reading, const double* percents, int count, double* out
) noexcept nogil:
    """In the unit of the bins. A lone block is searched as it is, for two at a time."""
    cdef Accumulator* accumulator = reading.accumulator
    cdef int64_t ranks[2]
    cdef int32_t keys[2]
    cdef int i
    for i in range(count):
        if reading.count == 0 or not accumulator.keeps_bins:
            out[i] = NAN
        elif reading.bins != NULL:
            ranks[0] = rank_of(percents[i], reading.count)
            out[i] = middle_of(bins_select(reading.bins, reading.count - 1 - ranks[0]))
        else:
            if i % 2 == 0:
                ranks[0] = rank_of(percents[i], reading.count)
                ranks[1] = rank_of(percents[min(i + 1, count - 1)], reading.count)
                select_keys(reading.keys, reading.pending, reading.low, reading.high, ranks, keys)
            out[i] = middle_of(keys[i % 2])


cdef int64_t reading_within(const Reading* reading, int bound) noexcept nogil:
    cdef const Accumulator* accumulator = reading.accumulator
    cdef int pending = count_at_most(accumulator.block, reading.pending, accumulator.bounds[bound])
    return accumulator.within[bound] + pending


cdef int reading_pool(const Reading* reading, Histogram* pool) noexcept nogil:
    """Add the observations to those of other replications."""
    cdef Histogram* own = &reading.accumulator.histogram
    cdef int32_t done = 0
    if reading.count == 0:
        return 0
    if reading.bins == &own.bins or (reading.bins != NULL and pool.bins.counts != NULL):
        if pool.bins.counts == NULL and histogram_use_bins(pool) < 0:
            return -1
        return bins_merge(&pool.bins, reading.bins)
    while done < own.listed:
        if histogram_add(pool, own.keys + done, BLOCK, own.low, own.high) < 0:
            return -1
        done += BLOCK
    return histogram_add(pool, reading.keys, reading.pending, reading.low, reading.high)


def _binned_percentile(keys, counts, double percent):
    """The percentile of observations given as ascending keys and their counts."""
    running = np.cumsum(counts)
    if not (0 <= percent <= 100 and running[-1] > 0):
        raise ValueError("the percent must be from 0 to 100, of at least one observation")
    return middle_of(keys[np.searchsorted(running, rank_of(percent, running[-1]), "right")])


@cython.final
cdef class Tally:
    """Summarises any number of observations in bounded memory. What is undefined is nan."""

    cdef Accumulator accumulator
    cdef SampleBuffer buffer
    cdef Bins scratch

    def __cinit__(self):
        self.accumulator.keeps_moments = self.accumulator.keeps_bins = True
        self.accumulator.scale, self.accumulator.scratch = 1, &self.scratch
        self.buffer.accumulator = &self.accumulator
        tally_clear(&self.buffer)

    def __dealloc__(self):
        histogram_close(&self.accumulator.histogram)
        free(self.scratch.counts)

    def add(self, values):
        """Record a number, or an array of them."""
        array = np.array(values, float, order="C")
        cdef const double* data = <double*>data_of(array)
        cdef Py_ssize_t i, count = array.size
        for i in range(count):
            if not isfinite(data[i]):
                raise ValueError("observations must be finite")
        for i in range(count):
            if tally_add(&self.buffer, data[i]) and tally_flush(&self.buffer) < 0:
                raise MemoryError

    def percentile(self, double percent):
        """sorted[floor(percent / 100 * n)], to 0.4%; exact at zero and within [min, max]."""
        cdef Reading reading
        if not 0 <= percent <= 100:
            raise ValueError("the percent must be from 0 to 100")
        if tally_read(&self.buffer, &reading) < 0:
            raise MemoryError
        cdef double value
        reading_percentiles(&reading, &percent, 1, &value)
        reading_close(&reading)
        return min(max(value, reading.moments.least), reading.moments.most) if self.n else NAN

    cdef Moments moments(self) noexcept:
        cdef Moments moments = self.accumulator.moments
        cdef int pending = self.buffer.cursor - &self.accumulator.block[0]
        if pending:
            merge_block(&moments, self.accumulator.count, self.accumulator.block, pending)
        return moments

    @property
    def n(self):
        return self.accumulator.count + (self.buffer.cursor - &self.accumulator.block[0])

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

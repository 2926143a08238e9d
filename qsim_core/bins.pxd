"""Histograms of observations by key (see summaries.h): 128 bins to each power of 2.

A bin is at most 1/128 as wide as its values are large, so its middle is within 0.4% of them.
Only the range of keys seen is stored, which can never pass 4 MB.
"""

from libc.stdint cimport INT32_MAX, INT32_MIN, int32_t, int64_t, uint64_t
from libc.stdlib cimport calloc, free, realloc
from libc.string cimport memcpy, memset

from qsim_core.compiler cimport from_bits


cdef extern from "summaries.h" nogil:
    enum:
        SPARE "QSIM_SPARE_BINS"
        BLOCK "QSIM_BLOCK"
    void count_keys "qsim_count_keys"(
        int64_t* counts, const int32_t* keys, int count, int32_t base, int64_t each
    )

cdef enum:
    MOST_LISTED = 2048
    STRIDE = 32  # bins that a search passes at a time

cdef struct Bins:
    int64_t* counts  # key 0 at index 0, then SPARE that mean nothing; any other at key - base
    int32_t base
    int32_t size
    int32_t low      # the keys in use, but for 0; low > high if there is none
    int32_t high

# A list of the keys observed, until bins would be the smaller. A model of many quiet nodes thus
# takes memory in proportion to what it observed.
cdef struct Histogram:
    Bins bins  # without counts while the keys are listed
    int32_t* keys
    int32_t listed
    int32_t room
    int32_t low
    int32_t high


cdef inline int bins_cover(Bins* bins, int32_t low, int32_t high) noexcept nogil:
    """Make room for key 0 and the keys from `low` to `high`. Returns -1 if memory has run out."""
    cdef int32_t margin = 128
    cdef int64_t* counts
    if bins.counts == NULL:
        bins.counts = <int64_t*>calloc(1 + SPARE, sizeof(int64_t))
        if bins.counts == NULL:
            return -1
        bins.base, bins.size, bins.low, bins.high = 0, 1, 1, 0
    if low > high:
        return 0
    if bins.low <= bins.high:
        low, high = min(low, bins.low), max(high, bins.high)
    if low <= bins.base + SPARE or high >= bins.base + bins.size:
        counts = <int64_t*>calloc(high - low + 2 * margin, sizeof(int64_t))
        if counts == NULL:
            return -1
        counts[0] = bins.counts[0]
        if bins.low <= bins.high:
            memcpy(
                counts + (bins.low - low + margin),
                bins.counts + (bins.low - bins.base),
                (bins.high - bins.low + 1) * sizeof(int64_t),
            )
        free(bins.counts)
        bins.counts, bins.base, bins.size = counts, low - margin, high - low + 2 * margin
    bins.low, bins.high = low, high
    return 0


cdef inline void bins_add(Bins* bins, const int32_t* keys, int count, int64_t each) noexcept nogil:
    count_keys(bins.counts, keys, count, bins.base, each)


cdef inline int bins_merge(Bins* bins, const Bins* other) noexcept nogil:
    cdef Py_ssize_t i, count = other.high - other.low + 1
    if bins_cover(bins, other.low, other.high) < 0:
        return -1
    bins.counts[0] += other.counts[0]
    if count <= 0:
        return 0
    cdef int64_t* into = bins.counts + (other.low - bins.base)
    cdef const int64_t* added = other.counts + (other.low - other.base)
    for i in range(count):
        into[i] += added[i]
    return 0


cdef inline void bins_clear(Bins* bins) noexcept nogil:
    if bins.counts == NULL:
        return
    bins.counts[0] = 0
    if bins.low <= bins.high:
        memset(
            bins.counts + (bins.low - bins.base), 0, (bins.high - bins.low + 1) * sizeof(int64_t)
        )
    bins.low, bins.high = 1, 0


cdef inline int32_t bins_select(const Bins* bins, int64_t above) noexcept nogil:
    """The key of the observation that has `above` others after it.

    The search comes down from the top, which is near the median and the tail alike.
    """
    cdef int32_t i, key = bins.high
    cdef const int64_t* counts
    cdef int64_t passed
    while key - <int32_t>STRIDE >= max(bins.low, 1):
        counts, passed = bins.counts + (key - bins.base), 0
        for i in range(STRIDE):
            passed += counts[i + 1 - <int32_t>STRIDE]
        if passed > above:
            break
        above, key = above - passed, key - <int32_t>STRIDE
    while key >= max(bins.low, 1):
        above -= bins.counts[key - bins.base]
        if above < 0:
            return key
        key -= 1
    above -= bins.counts[0]
    while above >= 0 and key >= bins.low:
        above -= bins.counts[key - bins.base]
        if above < 0:
            return key
        key -= 1
    return 0


cdef inline int bins_add_listed(Bins* bins, const Histogram* histogram) noexcept nogil:
    cdef int32_t done = 0
    if bins_cover(bins, histogram.low, histogram.high) < 0:
        return -1
    while done < histogram.listed:
        bins_add(bins, histogram.keys + done, min(<int>BLOCK, histogram.listed - done), 1)
        done += BLOCK
    return 0


cdef inline int histogram_use_bins(Histogram* histogram) noexcept nogil:
    if bins_add_listed(&histogram.bins, histogram) < 0:
        return -1
    free(histogram.keys)
    histogram.keys, histogram.listed, histogram.room = NULL, 0, 0
    return 0


cdef inline int histogram_add(
    Histogram* histogram, const int32_t* keys, int count, int32_t low, int32_t high
) noexcept nogil:
    """Add at most a block of keys, of which all but the zeros lie from `low` to `high`."""
    cdef int32_t* longer
    cdef int32_t room, listed = histogram.listed + count
    if histogram.bins.counts == NULL and listed <= MOST_LISTED:
        if listed >= histogram.room:
            room = max(listed + 1, min(2 * histogram.room, MOST_LISTED + 1))
            longer = <int32_t*>realloc(histogram.keys, room * sizeof(int32_t))
            if longer == NULL:
                return -1
            histogram.keys, histogram.room = longer, room
        memcpy(histogram.keys + histogram.listed, keys, count * sizeof(int32_t))
        histogram.low, histogram.high = min(histogram.low, low), max(histogram.high, high)
        histogram.listed = listed
        return 0
    if histogram.bins.counts == NULL and histogram_use_bins(histogram) < 0:
        return -1
    if bins_cover(&histogram.bins, low, high) < 0:
        return -1
    bins_add(&histogram.bins, keys, count, 1)
    return 0


cdef inline Bins* histogram_bins(Histogram* histogram, Bins* scratch) noexcept nogil:
    """The histogram's own bins, or `scratch` filled from its list. NULL if memory has run out."""
    if histogram.bins.counts != NULL:
        return &histogram.bins
    bins_clear(scratch)
    return scratch if bins_add_listed(scratch, histogram) == 0 else NULL


cdef inline void histogram_clear(Histogram* histogram) noexcept nogil:
    histogram.listed, histogram.low, histogram.high = 0, INT32_MAX, INT32_MIN
    bins_clear(&histogram.bins)


cdef inline void histogram_close(Histogram* histogram) noexcept nogil:
    free(histogram.keys)
    free(histogram.bins.counts)


cdef inline double middle_of(int32_t key) noexcept nogil:
    cdef double size = from_bits((<uint64_t>max(key, -key) << 45) | (1ULL << 44))
    return size if key > 0 else -size if key < 0 else 0

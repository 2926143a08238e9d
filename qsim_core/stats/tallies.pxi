# The tallies that were asked for, and their observations pooled over replications.

from qsim_core.bins cimport Bins, Histogram, histogram_bins, histogram_clear, histogram_close
from qsim_core.tally cimport (
    Accumulator, Reading, SampleBuffer, reading_close, reading_percentiles, reading_pool,
    reading_within, tally_add, tally_add_all, tally_clear, tally_flush, tally_read,
)

cdef enum:
    LIMBS = 67  # of 32 bits each, which span every finite double

# A tally over all replications. It holds whole numbers throughout, so that it adds up to the same
# bits however the replications are divided among threads.
cdef struct Pooled:
    int64_t count
    int64_t sum[LIMBS]  # in units of 2 ** -1075
    int64_t* within
    Histogram histogram
    double least
    double most

cdef struct Tally:
    SampleBuffer* buffer  # `own`, or one inside a node
    SampleBuffer own
    bint is_time  # it observes ticks
    int32_t percent_count
    double* percents
    Accumulator accumulator
    Pooled pooled

TALLY_FIGURES = ("n", "mean", "sd", "min", "max", "sum")
POOLED_PARTS = ("count", "sum", "within", "bins")


cdef inline void observe(Sim* sim, SampleBuffer* tally, double value) noexcept nogil:
    if rarely(tally_add(tally, value)):
        need_memory(sim, tally_flush(tally) == 0)


cdef inline int64_t tally_width(const Tally* tally) noexcept nogil:
    return 6 + tally.percent_count + 2 * tally.accumulator.bound_count


cdef inline double as_reported(const Sim* sim, const Tally* tally, double value) noexcept nogil:
    return in_units(sim, value) if tally.is_time else value


cdef void write_tally(Sim* sim, Tally* tally, double* out) noexcept nogil:
    """TALLY_FIGURES, each percentile, and for each bound the share and the count within it."""
    cdef Pooled* pooled = &tally.pooled
    cdef Reading reading
    cdef int64_t i, within
    need_memory(sim, tally_read(tally.buffer, &reading) == 0)
    cdef double count = reading.count, least = NAN, most = NAN
    if count and tally.accumulator.keeps_moments:
        least = as_reported(sim, tally, reading.moments.least)
        most = as_reported(sim, tally, reading.moments.most)
        pooled.least, pooled.most = min(pooled.least, least), max(pooled.most, most)
    out[0] = count
    out[1] = as_reported(sim, tally, reading.moments.mean) if count else NAN
    out[2] = sqrt(reading.moments.squares / (count - 1)) if count > 1 else NAN
    out[2] = as_reported(sim, tally, out[2])
    out[3], out[4], out[5] = least, most, as_reported(sim, tally, reading.moments.total)
    pooled.count += reading.count
    add_exactly(pooled.sum, out[5])
    out += 6
    reading_percentiles(&reading, tally.percents, tally.percent_count, out)
    for i in range(tally.percent_count):
        out[i] = min(max(out[i], least), most)
    out += tally.percent_count
    for i in range(tally.accumulator.bound_count):
        within = reading_within(&reading, i)
        out[2 * i], out[2 * i + 1] = ratio(within, count), within
        pooled.within[i] += within
    cdef bint has_bins = tally.accumulator.keeps_bins
    cdef int status = reading_pool(&reading, &pooled.histogram) if has_bins else 0
    reading_close(&reading)
    need_memory(sim, status == 0)


cdef inline void add_exactly(int64_t* limbs, double value) noexcept nogil:
    """Add a double to a fixed-point number that is wide enough never to round."""
    cdef uint64_t bits = bits_of(value), exponent = (bits >> 52) & 0x7FF, half = 0xFFFFFFFFULL
    cdef uint64_t digits = (bits & ((1ULL << 52) - 1)) | (<uint64_t>(exponent > 0) << 52)
    exponent += exponent == 0
    cdef uint64_t low = (digits & half) << (exponent & 31), high = (digits >> 32) << (exponent & 31)
    limbs += exponent >> 5
    cdef int64_t sign = -1 if value < 0 else 1
    limbs[0] += sign * <int64_t>(low & half)
    limbs[1] += sign * <int64_t>((low >> 32) + (high & half))
    limbs[2] += sign * <int64_t>(high >> 32)


cdef void clear_pooled(Tally* tally) noexcept nogil:
    cdef Pooled* pooled = &tally.pooled
    pooled.count, pooled.least, pooled.most = 0, INFINITY, -INFINITY
    memset(pooled.sum, 0, sizeof(pooled.sum))
    memset(pooled.within, 0, tally.accumulator.bound_count * sizeof(int64_t))
    histogram_clear(&pooled.histogram)


cdef object pooled_extremes(Sim* sim):
    extremes = np.empty((sim.tally_count, 2))
    cdef double* out = <double*>data_of(extremes)
    cdef int32_t i
    for i in range(sim.tally_count):
        out[2 * i], out[2 * i + 1] = sim.tallies[i].pooled.least, sim.tallies[i].pooled.most
    return extremes


cdef int64_t list_pooled(Sim* sim, int64_t first, int64_t end, int64_t* out) except -1:
    """Returns the number of rows, which it only counts if `out` is NULL."""
    cdef int64_t i, size = 0
    cdef Pooled* pooled
    cdef Bins* bins
    for i in range(first, end):
        pooled = &sim.tallies[i].pooled
        bins = histogram_bins(&pooled.histogram, &sim.scratch_bins)
        if bins == NULL:
            raise MemoryError
        size = list_counts(out, size, 4 * i, 0, &pooled.count, 1)
        size = list_counts(out, size, 4 * i + 1, 0, pooled.sum, LIMBS)
        size = list_counts(
            out, size, 4 * i + 2, 0, pooled.within, sim.tallies[i].accumulator.bound_count
        )
        size = list_counts(out, size, 4 * i + 3, 0, bins.counts, 1)
        if bins.low <= bins.high:
            size = list_counts(
                out, size, 4 * i + 3, bins.low, bins.counts + (bins.low - bins.base),
                bins.high - bins.low + 1,
            )
    return size


cdef int64_t list_counts(
    int64_t* out, int64_t size, int64_t part, int64_t key, const int64_t* counts, int64_t length
) noexcept nogil:
    cdef int64_t i
    for i in range(length):
        if out != NULL and counts[i]:
            out[3 * size], out[3 * size + 1], out[3 * size + 2] = part, key + i, counts[i]
        size += counts[i] != 0
    return size

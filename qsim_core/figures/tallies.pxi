# The tallies that were asked for, and their observations pooled over replications.

from qsim_core.bins cimport Bins, bins_clear
from qsim_core.tally cimport (
    Intake, Ledger, Reading, reading_close, reading_percentiles, reading_pool, reading_within,
    tally_add, tally_clear, tally_flush, tally_read,
)

cdef enum:
    LIMBS = 67  # of 32 bits each, which span every finite double

# Whole numbers throughout, so that pools add up to the same bits in any grouping.
cdef struct Pooled:
    int64_t count
    int64_t sum[LIMBS]  # in units of 2 ** -1075
    int64_t* within
    Bins bins
    double least
    double most

cdef struct Tallied:
    Intake* intake  # `own`, or one inside a node
    Intake own
    int32_t percent_count
    double* percents
    Ledger ledger
    Pooled pool

TALLY_FIGURES = ("n", "mean", "sd", "min", "max", "sum")
POOLED_PARTS = ("count", "sum", "within", "bins")


cdef inline void observe(Sim* sim, Intake* tally, double value) noexcept nogil:
    if rarely(tally_add(tally, value)):
        need_memory(sim, tally_flush(tally) == 0)


cdef inline double in_units(const Sim* sim, double ticks) noexcept nogil:
    return ticks * sim.tick_numerator / sim.tick_denominator


cdef inline int64_t tally_width(const Tallied* tally) noexcept nogil:
    return 6 + tally.percent_count + 2 * tally.ledger.bound_count


cdef void write_tally(Sim* sim, Tallied* tally, double* out) noexcept nogil:
    """TALLY_FIGURES, each percentile, and for each bound the share and the count within it."""
    cdef Pooled* pool = &tally.pool
    cdef Reading reading
    cdef int64_t i, within
    need_memory(sim, tally_read(tally.intake, &reading) == 0)
    cdef double count = reading.count, least = NAN, most = NAN
    if count and tally.ledger.keeps_moments:
        least, most = in_units(sim, reading.moments.least), in_units(sim, reading.moments.most)
        pool.least, pool.most = min(pool.least, least), max(pool.most, most)
    out[0] = count
    out[1] = in_units(sim, reading.moments.mean) if count else NAN
    out[2] = in_units(sim, sqrt(reading.moments.squares / (count - 1))) if count > 1 else NAN
    out[3], out[4], out[5] = least, most, in_units(sim, reading.moments.total)
    pool.count += reading.count
    add_exactly(pool.sum, out[5])
    out += 6
    reading_percentiles(&reading, tally.percents, tally.percent_count, out)
    for i in range(tally.percent_count):
        out[i] = min(max(out[i], least), most)
    out += tally.percent_count
    for i in range(tally.ledger.bound_count):
        within = reading_within(&reading, i)
        out[2 * i], out[2 * i + 1] = ratio(within, count), within
        pool.within[i] += within
    cdef bint pooled = not tally.ledger.keeps_bins or reading_pool(&reading, &pool.bins) == 0
    reading_close(&reading)
    need_memory(sim, pooled)


cdef inline void add_exactly(int64_t* limbs, double value) noexcept nogil:
    cdef uint64_t bits = bits_of(value), exponent = (bits >> 52) & 0x7FF, half = 0xFFFFFFFFULL
    cdef uint64_t digits = (bits & ((1ULL << 52) - 1)) | (<uint64_t>(exponent > 0) << 52)
    exponent += exponent == 0
    cdef uint64_t low = (digits & half) << (exponent & 31), high = (digits >> 32) << (exponent & 31)
    limbs += exponent >> 5
    limbs[0] += low & half
    limbs[1] += (low >> 32) + (high & half)
    limbs[2] += high >> 32


cdef void clear_pool(Tallied* tally) noexcept nogil:
    cdef Pooled* pool = &tally.pool
    pool.count, pool.least, pool.most = 0, INFINITY, -INFINITY
    memset(pool.sum, 0, sizeof(pool.sum))
    memset(pool.within, 0, tally.ledger.bound_count * sizeof(int64_t))
    bins_clear(&pool.bins)


cdef tuple export_pools(Sim* sim):
    """The counts that are not 0, as rows of (4 * tally + part, key, count), and each
    tally's extremes."""
    cdef int64_t size = list_pools(sim, NULL)
    counts, extremes = np.empty((size, 3), np.int64), np.empty((sim.tally_count, 2))
    list_pools(sim, <int64_t*>data_of(counts))
    cdef double* out = <double*>data_of(extremes)
    cdef int32_t i
    for i in range(sim.tally_count):
        out[2 * i], out[2 * i + 1] = sim.tallies[i].pool.least, sim.tallies[i].pool.most
    return counts, extremes


cdef int64_t list_pools(Sim* sim, int64_t* out) noexcept nogil:
    """Returns the number of rows, which it only counts if `out` is NULL."""
    cdef int64_t i, size = 0
    cdef Pooled* pool
    cdef Bins* bins
    for i in range(sim.tally_count):
        pool, bins = &sim.tallies[i].pool, &sim.tallies[i].pool.bins
        size = list_counts(out, size, 4 * i, 0, &pool.count, 1)
        size = list_counts(out, size, 4 * i + 1, 0, pool.sum, LIMBS)
        size = list_counts(out, size, 4 * i + 2, 0, pool.within, sim.tallies[i].ledger.bound_count)
        if bins.counts != NULL:
            size = list_counts(out, size, 4 * i + 3, 0, bins.counts, 1)
        if bins.counts != NULL and bins.low <= bins.high:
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

# The time that a level spends at each value, where its values are not just small counts.

# The entry's key is a value rounded to 14 bits: exact for whole numbers up to 16,384, and otherwise
# within 0.007%. That bounds the memory.
cdef struct Duration:
    Entry entry
    double time


cdef inline double rounded_level(double value) noexcept nogil:
    return from_bits((bits_of(value) + (1ULL << 38)) & ~((1ULL << 39) - 1))


cdef void add_duration(Sim* sim, Gauge* gauge) noexcept nogil:
    """Count the time since the last change, at the value that is about to end."""
    cdef double value = gauge.level.value, span = sim.now - gauge.level.since
    cdef Entry* entry = gauge.durations.root
    cdef int32_t i
    for i in range(gauge.bound_count):
        gauge.within[i] += span if value <= gauge.bounds[i] else 0
    if gauge.percent_count == 0:
        return
    value = rounded_level(value)
    while entry != NULL and entry.key != value:
        entry = entry.children[entry.key < value]
    if entry == NULL:
        entry = <Entry*>pool_take(sim, &sim.durations)
        (<Duration*>entry).time = 0
        enlist(&gauge.durations, entry, value, sim.durations.made, NULL)
    (<Duration*>entry).time += span


cdef double level_percentile(Sim* sim, Gauge* gauge, double percent) noexcept nogil:
    """The lowest value that more than `percent` of the time is at or below."""
    cdef double value = rounded_level(gauge.level.value), span = sim.now - gauge.level.since
    cdef double total = 0, found = NAN
    cdef Entry* entry = gauge.durations.first
    while (entry != NULL or span > 0) and not 100 * total > percent * window_length(sim):
        if span > 0 and (entry == NULL or value <= entry.key):
            total, found, span = total + span, value, 0
        else:
            total, found, entry = total + (<Duration*>entry).time, entry.key, entry.next
    return found


cdef void write_durations(Sim* sim, Gauge* gauge, double* out) noexcept nogil:
    cdef double value = gauge.level.value, span = sim.now - gauge.level.since, within
    cdef double lowest = min(gauge.lowest, value), highest = level_max(&gauge.level)
    cdef int32_t i
    for i in range(gauge.percent_count):
        out[i] = level_percentile(sim, gauge, gauge.percents[i])
        out[i] = lowest if out[i] < lowest else highest if out[i] > highest else out[i]
    for i in range(gauge.bound_count):
        within = gauge.within[i] + (span if value <= gauge.bounds[i] else 0)
        out[gauge.percent_count + i] = as_share(ratio(within, window_length(sim)))

# A gauge is a measured level: a count of jobs pooled over nodes, with the time at each value.

cdef struct Gauge:
    Level level
    Vector spent  # the time at 0, at 1 and so on, if percentiles or shares are wanted
    int32_t percent_count
    double* percents
    int32_t bound_count
    double* bounds

LEVEL_FIGURES = ("average", "max", "now")


cdef void gauge_add(Sim* sim, Gauge* gauge, int change) noexcept nogil:
    if gauge.percent_count or gauge.bound_count:
        while gauge.spent.size <= gauge.level.value:
            (<double*>vector_extend(sim, &gauge.spent, sizeof(double)))[0] = 0
        (<double*>gauge.spent.items)[<int64_t>gauge.level.value] += sim.now - gauge.level.since
    level_add(&gauge.level, sim.now, change)


cdef inline double time_at(Sim* sim, Gauge* gauge, int64_t value) noexcept nogil:
    cdef double spent = (<double*>gauge.spent.items)[value] if value < gauge.spent.size else 0
    return spent + (sim.now - gauge.level.since) if value == gauge.level.value else spent


cdef double time_up_to(Sim* sim, Gauge* gauge, double bound) noexcept nogil:
    cdef double total = 0
    cdef int64_t value
    for value in range(<int64_t>min(bound, level_max(&gauge.level)) + 1):
        total += time_at(sim, gauge, value)
    return total


cdef double gauge_percentile(Sim* sim, Gauge* gauge, double percent, double whole) noexcept nogil:
    """The lowest value that more than `percent` of the time is at or below."""
    cdef double total = 0
    cdef int64_t value
    for value in range(<int64_t>level_max(&gauge.level) + 1):
        total += time_at(sim, gauge, value)
        if 100 * total > percent * whole or total == whole:
            return value
    return NAN


cdef inline int64_t gauge_width(const Gauge* gauge) noexcept nogil:
    return 3 + gauge.percent_count + gauge.bound_count


cdef void write_gauge(Sim* sim, Gauge* gauge, double* out) noexcept nogil:
    """LEVEL_FIGURES, each percentile, and the share of the time within each bound."""
    cdef double whole = time_up_to(sim, gauge, INFINITY)
    cdef int32_t i
    out[0], out[1] = level_average(sim, &gauge.level), level_max(&gauge.level)
    out[2] = gauge.level.value
    for i in range(gauge.percent_count):
        out[3 + i] = gauge_percentile(sim, gauge, gauge.percents[i], whole) if whole > 0 else NAN
    out += 3 + gauge.percent_count
    for i in range(gauge.bound_count):
        out[i] = ratio(time_up_to(sim, gauge, gauge.bounds[i]), whole)

# A gauge is a measured level: a count of jobs pooled over nodes, a variable, or an expression.

cdef struct Gauge:
    Level level
    bint counts_jobs
    double lowest      # of the values held for a positive time; not kept for a count of jobs
    double initial     # at the start of the window
    # The time at each value, if percentiles or shares are wanted
    Vector spent       # of a count of jobs: at 0, at 1 and so on
    Ordered durations  # of any other level
    double* within     # of any other level: at or below each bound
    int32_t percent_count
    double* percents
    int32_t bound_count
    double* bounds
    Gauge* next        # of the same variable's entry

GAUGE_FIGURES = ("average", "max", "now", "min", "change")

cdef enum:
    GAUGE_WIDTH = 5


cdef void clear_gauge(Sim* sim, Gauge* gauge) noexcept nogil:
    gauge.level.since, gauge.level.area, gauge.level.highest = sim.now, 0, -INFINITY
    gauge.lowest, gauge.initial, gauge.spent.size = INFINITY, gauge.level.value, 0
    ordered_clear(&gauge.durations)
    memset(gauge.within, 0, gauge.bound_count * sizeof(double))


cdef void gauge_add(Sim* sim, Gauge* gauge, int change) noexcept nogil:
    """Change a count of jobs."""
    if gauge.percent_count or gauge.bound_count:
        while gauge.spent.size <= gauge.level.value:
            (<double*>vector_extend(sim, &gauge.spent, sizeof(double)))[0] = 0
        (<double*>gauge.spent.items)[<int64_t>gauge.level.value] += sim.now - gauge.level.since
    level_add(&gauge.level, sim.now, change)


cdef inline void gauge_set(Sim* sim, Gauge* gauge, double value) noexcept nogil:
    """Change any other level. A value that lasts no time counts for nothing, even if infinite."""
    if sim.now > gauge.level.since and sim.run.started:
        gauge.lowest = min(gauge.lowest, gauge.level.value)
        if rarely(gauge.percent_count | gauge.bound_count):
            add_duration(sim, gauge)
        level_set(&gauge.level, sim.now, value)
    gauge.level.value = value


cdef inline double time_at(Sim* sim, Gauge* gauge, int64_t value) noexcept nogil:
    cdef double spent = (<double*>gauge.spent.items)[value] if value < gauge.spent.size else 0
    return spent + (sim.now - gauge.level.since) if value == gauge.level.value else spent


cdef double time_up_to(Sim* sim, Gauge* gauge, double bound) noexcept nogil:
    cdef double total = 0
    cdef int64_t value
    for value in range(<int64_t>floor(max(min(bound, level_max(&gauge.level)), -1)) + 1):
        total += time_at(sim, gauge, value)
    return total


cdef double count_percentile(Sim* sim, Gauge* gauge, double percent, double whole) noexcept nogil:
    """The lowest value that more than `percent` of the time is at or below."""
    cdef double total = 0
    cdef int64_t value
    for value in range(<int64_t>level_max(&gauge.level) + 1):
        total += time_at(sim, gauge, value)
        if 100 * total > percent * whole or total == whole:
            return value
    return NAN


cdef inline int64_t gauge_width(const Gauge* gauge) noexcept nogil:
    return <int64_t>GAUGE_WIDTH + gauge.percent_count + gauge.bound_count


cdef void write_gauge(Sim* sim, Gauge* gauge, double* out) noexcept nogil:
    """GAUGE_FIGURES, each percentile, and the share of the time within each bound."""
    cdef double value = gauge.level.value, whole
    cdef int32_t i
    out[0], out[1], out[2] = level_average(sim, &gauge.level), level_max(&gauge.level), value
    out[3], out[4] = NAN if gauge.counts_jobs else min(gauge.lowest, value), value - gauge.initial
    out += <int>GAUGE_WIDTH
    if not gauge.counts_jobs:
        write_durations(sim, gauge, out)
        return
    whole = time_up_to(sim, gauge, INFINITY)
    for i in range(gauge.percent_count):
        out[i] = count_percentile(sim, gauge, gauge.percents[i], whole) if whole > 0 else NAN
    for i in range(gauge.bound_count):
        out[gauge.percent_count + i] = ratio(time_up_to(sim, gauge, gauge.bounds[i]), whole)

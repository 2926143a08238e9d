# Poisson arrivals at a rate that follows a timetable.

cdef struct Rate:
    Timetable* table     # of arrivals per tick; NULL for a source without a rate
    double mean_gap      # in the step of the last arrival drawn
    double steady_until  # that step's end
    double per_period    # arrivals
    Value* factor_value
    double factor


cdef int read_rate_of(Reader reader, Rate* rate, dict row) except -1:
    cdef Timetable* table = read_timetable(reader, row.pop("rate"), 0, INFINITY)
    cdef int32_t i
    rate.table, rate.factor_value = table, number_at(reader, row.pop("rate_factor"))
    for i in range(table.count if table.period > 0 else 0):
        table.step = i
        rate.per_period += table.values[i] * (step_end(table) - step_start(table))
    return 0


cdef void start_rate(Sim* sim, Source* source) noexcept nogil:
    cdef Rate* rate = &source.rate
    rate.table.cycle, rate.table.step, rate.steady_until = 0, 0, 0
    rate.factor = evaluate_number(sim, rate.factor_value, &source.node, NULL)


cdef double next_at_rate(Sim* sim, Source* source, double wanted) noexcept nogil:
    """The time at which the rate has added up to `wanted`, or nan if it never does."""
    cdef Rate* rate = &source.rate
    cdef Timetable* table = rate.table
    cdef double time = max(sim.now, source.start), height, end, cycles, offered
    if not 0 < wanted < INFINITY or (table.period > 0 and not rate.per_period > 0):
        return NAN
    while time <= source.stop:
        height, end = table.values[table.step], step_end(table)
        if time < end and height > 0:
            offered = height * (end - time)
            if wanted < offered:
                rate.mean_gap, rate.steady_until = 1 / (height * rate.factor), end
                # Rounding must not push the arrival into a step where the rate may be 0.
                time = min(time + wanted / height, from_bits(bits_of(end) - 1))
                return time if time > sim.now else no_time_passes(sim, 0, &source.node, NULL)
            wanted -= offered
        if isinf(end):
            break
        advance_step(table)
        if table.step == 0:  # skip whole periods, up to the start or the last that is needed
            cycles = floor((time - end) / table.period) - 1
            if time <= end:
                cycles = floor(wanted / rate.per_period) - 1
                wanted -= max(cycles, 0) * rate.per_period
            if not table.cycle + cycles < 9e15:
                break
            table.cycle += <int64_t>max(cycles, 0)
        time = max(time, step_start(table))
    return NAN

# Poisson arrivals at a rate that follows a timetable.

cdef struct Rate:
    Timetable* table     # of arrivals per tick; NULL for a source without a rate
    double mean_gap      # in the step of the last arrival drawn
    double steady_until  # that step's end
    double per_period    # arrivals
    Value* factor_value
    double drawn_factor  # for this replication
    double factor        # that, times the watched rate if there is one


cdef int read_rate_of(Reader reader, Source* source, dict row) except -1:
    cdef Rate* rate = &source.rate
    cdef Timetable* table = read_timetable(reader, row.pop("rate"), 0, INFINITY)
    cdef int32_t i
    rate.table, rate.factor_value = table, number_at(reader, row.pop("rate_factor"))
    if "watched_rate" in row:
        source.node.condition = read_level_condition(
            reader, &source.node, row.pop("watched_rate"), follow_rate
        )
        source.node.condition.may_make = is_unspent
    for i in range(table.count if table.period > 0 else 0):
        table.step = i
        rate.per_period += table.values[i] * (step_end(table) - step_start(table))
    return 0


cdef void start_rate(Sim* sim, Source* source) noexcept nogil:
    cdef Rate* rate = &source.rate
    rate.table.cycle, rate.table.step, rate.steady_until = 0, 0, 0
    rate.factor = rate.drawn_factor = evaluate_number(sim, rate.factor_value, &source.node, NULL)
    if not rate.factor >= 0:
        abort_at(sim, NOT_A_RATE, &source.node, rate.factor, rate.factor_value)
    if source.node.condition != NULL:
        rate.factor *= watched_rate(sim, source.node.condition)


cdef bint is_unspent(Sim* sim, Node* node) noexcept nogil:
    return (<Source*>node).left > 0 and sim.now < (<Source*>node).stop


cdef double watched_rate(Sim* sim, Condition* condition) noexcept nogil:
    cdef double found = evaluate(sim, condition.value, condition.node, NULL)
    if not 0 <= found < INFINITY:
        abort_at(sim, NOT_A_RATE, condition.node, found, condition.value)
    return found


cdef bint follow_rate(Sim* sim, Condition* condition) noexcept nogil:
    """A Poisson process has no memory, so drawing the next arrival again keeps it exact."""
    cdef Source* source = <Source*>condition.node
    if not sim.run.started:
        return False
    cdef double factor = source.rate.drawn_factor * watched_rate(sim, condition)
    if factor != source.rate.factor:
        source.rate.factor, source.rate.steady_until = factor, 0
        if not (source.blocks and source.node.present):
            if time_of(sim, ARRIVALS, source.timer) != sim.now:
                await_next(sim, source)
    return False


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

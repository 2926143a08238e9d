# Sources and bursts. The jobs that they hold outside the model count as `present`.

from libc.stdlib cimport qsort

cdef struct Source:
    Node node
    Feed gap            # between arrivals; with `rate` its unit exponentials; a burst's `at`
    Value* batch        # NULL for one
    Assignment* labels  # NULL if `kind` and `priority` say it all
    int32_t kind
    int32_t timer
    double priority
    double stop
    int64_t left        # of `limit`
    bint blocks
    bint by_gap
    bint one_by_one     # single jobs by gap or rate, neither held nor logged
    int64_t lost
    int64_t limit       # `max`, or a burst's count
    double start
    Timetable* rate     # arrivals per tick
    double mean_gap     # in the step of the last arrival drawn
    double steady_until  # that step's end
    double per_period   # arrivals
    Value* rate_factor
    double factor
    double* times
    int64_t time_count
    int64_t row
    JobList crowd       # of a burst, in the order they set out

cdef struct Departure:
    double time
    int64_t order
    Job* job


cdef void start_source(Sim* sim, Source* source) noexcept nogil:
    source.left, source.row, source.crowd.first = source.limit, 0, NULL
    connect(&source.gap, source.gap.value)
    source.timer = new_timer(sim, ARRIVALS, JOBS_ARRIVE, source)
    if source.node.type == BURST:
        gather_crowd(sim, source)
    elif source.rate != NULL:
        source.rate.cycle, source.rate.step, source.steady_until = 0, 0, 0
        source.factor = number(sim, source.rate_factor, &source.node, NULL)
    if source.by_gap:
        await_arrival(sim, source, source.start + first_gap(sim, source))
    else:
        # Listed arrivals all count as scheduled now, so ties go by the order of the nodes.
        set_timer(sim, ARRIVALS, source.timer, INFINITY, ARRIVAL)
        await_next(sim, source)


cdef double first_gap(Sim* sim, Source* source) noexcept nogil:
    cdef double gap = take(sim, &source.gap, &source.node, NULL)
    if not gap >= 0:
        fail_in(sim, NOT_A_TIME, &source.node, gap, source.gap.value)
    return gap


cdef inline void await_arrival(Sim* sim, Source* source, double time) noexcept nogil:
    """A time of nan says that no more will come."""
    if rarely(not time <= source.stop or source.left == 0):
        cancel(sim, ARRIVALS, source.timer)
    else:
        set_timer(sim, ARRIVALS, source.timer, time, ARRIVAL)


cdef inline void await_drawn(Sim* sim, Source* source) noexcept nogil:
    """The next arrival by gap or at a rate, which mostly falls within the rate's present step."""
    cdef double time, draw = take(sim, &source.gap, &source.node, NULL)
    if source.rate == NULL:
        time = after(sim, draw, &source.node, source.gap.value)
    else:
        time = sim.now + draw * source.mean_gap
        if rarely(not sim.now < time < source.steady_until):
            time = next_at_rate(sim, source, draw / source.factor)
    await_arrival(sim, source, time)


cdef void await_next(Sim* sim, Source* source) noexcept nogil:
    cdef double time = NAN
    if source.by_gap or source.rate != NULL:
        await_drawn(sim, source)
        return
    if source.crowd.first != NULL:
        time = source.crowd.first.entered
    elif source.row < source.time_count and source.left > 0:
        time = source.times[source.row]
    if isnan(time):
        cancel(sim, ARRIVALS, source.timer)
    else:
        heap_replay(&sim.lanes[<int>ARRIVALS], source.timer, bits_of(max(time, sim.now)))


cdef double next_at_rate(Sim* sim, Source* source, double wanted) noexcept nogil:
    """Inversion: go on until the rate has added up to `wanted`."""
    cdef Timetable* table = source.rate
    cdef double time = max(sim.now, source.start), rate, end, cycles, offered
    if not 0 < wanted < INFINITY or (table.period > 0 and not source.per_period > 0):
        return NAN
    while time <= source.stop:
        rate, end = table.values[table.step], step_end(table)
        if time < end and rate > 0:
            offered = rate * (end - time)
            if wanted < offered:
                source.mean_gap, source.steady_until = 1 / (rate * source.factor), end
                # Rounding must not push the arrival into a step where the rate may be 0.
                time = min(time + wanted / rate, from_bits(bits_of(end) - 1))
                return time if time > sim.now else no_time_passes(sim, 0, &source.node, NULL)
            wanted -= offered
        if isinf(end):
            break
        advance_step(table)
        if table.step == 0:
            cycles = floor((time - end) / table.period) - 1
            if time <= end:
                cycles = floor(wanted / source.per_period) - 1
                wanted -= max(cycles, 0) * source.per_period
            if not table.cycle + cycles < 9e15:
                break
            table.cycle += <int64_t>max(cycles, 0)
        time = max(time, step_start(table))
    return NAN


cdef inline Job* make_job(Sim* sim, Source* source) noexcept nogil:
    cdef Job* job = new_job(sim, source.kind, source.priority)
    if source.labels != NULL:
        sim.row = source.row
        assign(sim, source.labels, &source.node, job)
    return job


cdef inline void jobs_arrive(Sim* sim, Source* source) noexcept nogil:
    cdef Node* destination
    cdef Job* job
    if not source.one_by_one:
        batch_arrives(sim, source)
        return
    source.left -= 1
    source.node.completed += 1
    await_drawn(sim, source)
    job = make_job(sim, source)
    destination = place(sim, &source.node, job)
    if destination == NULL:
        source.node.present += 1
        hold_refused(sim, &source.node, job)
    else:
        job.born = sim.now
        enter_model(sim, job)
        deliver(sim, destination, job)


cdef void batch_arrives(Sim* sim, Source* source) noexcept nogil:
    cdef int64_t _, count = 1
    cdef double size
    cdef Job* job
    if source.batch != NULL:
        size = floor(number(sim, source.batch, &source.node, NULL) + 0.5)
        count = <int64_t>min(max(size, 0), 1e18)
        count = min(count, source.left)
    for _ in range(count):
        job = pop_first(&source.crowd) if source.node.type == BURST else make_job(sim, source)
        source.node.present += 1
        send_out(sim, &source.node, job)
    source.left -= count
    source.node.completed += count
    source.row += 1
    if source.gap.value == NULL:
        sim.still_steps = 0  # a list of arrivals has an end
    if count and waits_for_entry(source):
        cancel(sim, ARRIVALS, source.timer)
    else:
        await_next(sim, source)


cdef inline bint waits_for_entry(const Source* source) noexcept nogil:
    return source.blocks and (source.by_gap or source.rate != NULL)


cdef void leave_source(Sim* sim, Source* source, Job* job) noexcept nogil:
    source.node.present -= 1
    job.born = 0 if source.node.type == BURST else sim.now
    log_passage(sim, &source.node, job, COMPLETED, job.born)
    enter_model(sim, job)
    if source.node.present == 0 and waits_for_entry(source):
        await_next(sim, source)


cdef void lose(Sim* sim, Source* source, Job* job) noexcept nogil:
    source.node.present -= 1
    source.lost += 1
    log_passage(sim, &source.node, job, LOST, sim.now)
    free_job(sim, job)


cdef int compare_departures(const void* one, const void* other) noexcept nogil:
    cdef const Departure* a = <const Departure*>one
    cdef const Departure* b = <const Departure*>other
    return -1 if a.time < b.time or (a.time == b.time and a.order < b.order) else a != b


cdef void gather_crowd(Sim* sim, Source* source) noexcept nogil:
    """Each job's `entered` holds the time at which it sets out."""
    cdef Departure* departure
    cdef int64_t i
    cdef Job* job
    sim.departures.size = 0
    source.node.present = source.limit  # so that a crowd past the limit on jobs is named
    for i in range(source.limit):
        job = make_job(sim, source)
        job.entered = take(sim, &source.gap, &source.node, job)
        if not job.entered >= 0:
            fail_in(sim, NOT_A_TIME, &source.node, job.entered, source.gap.value)
        departure = <Departure*>vector_extend(sim, &sim.departures, sizeof(Departure))
        departure[0] = Departure(job.entered, i, job)
    source.node.present = 0
    if source.limit and source.gap.value.form != CONSTANT:
        qsort(sim.departures.items, source.limit, sizeof(Departure), compare_departures)
    for i in range(source.limit):
        append(&source.crowd, (<Departure*>sim.departures.items)[i].job)

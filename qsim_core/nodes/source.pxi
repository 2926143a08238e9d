# The source. The jobs that it holds outside the model count as `present`.

cdef struct Source:
    Node node
    DrawBuffer gap      # between arrivals; with a rate its unit exponentials; a burst's `at`
    Value* batch        # NULL for one
    Assignment* init    # NULL if `kind` and `priority` say it all
    int32_t kind
    int32_t timer
    double priority
    double stop
    int64_t left        # of `limit`
    bint blocks
    bint is_drawn       # by gap or rate, not from a list
    bint one_by_one     # single drawn jobs, neither held, logged nor seen by logic
    bint is_crowd       # a burst
    Rate rate
    int64_t lost
    int64_t limit       # `max`, or a burst's count
    double start
    double* times
    int32_t time_count
    int64_t row         # of `times`
    JobList crowd       # of a burst, in the order they set out


cdef int read_new_jobs(Reader reader, Source* source, dict row) except -1:
    source.kind = whole(row.pop("kind"), 0, reader.sim.kind_count - 1)
    source.priority = row.pop("priority")
    source.init = read_assignments(reader, row.pop("init", ()), True)
    return 0


cdef int read_source(Reader reader, Node* node, dict row) except -1:
    cdef Source* source = <Source*>node
    read_new_jobs(reader, source, row)
    source.blocks = row.pop("on_full", "lose") == "block"
    source.start, source.stop = amount(row.pop("start", 0)), amount(row.pop("stop", INFINITY))
    source.limit = whole(row.pop("max", INT64_MAX), 0, INT64_MAX)
    source.batch = number_if_any(reader, row.pop("batch", None))
    node.has_finite_supply, source.is_drawn = source.limit < INT64_MAX, "arrival" in row
    if not source.is_drawn:
        source.times = instants(reader, row.pop("times", ()), &source.time_count)
        return 0
    source.gap.value = number_at(reader, row.pop("arrival"))
    if "rate" in row:
        return read_rate_of(reader, source, row)
    node.replaceable = &source.gap
    return 0


cdef void reset_source(Sim* sim, Node* node) noexcept nogil:
    cdef Source* source = <Source*>node
    source.left, source.row, source.crowd.first = source.limit, 0, NULL
    source.one_by_one = source.is_drawn and source.batch == NULL and not (
        source.blocks or node.features & (LOGGED | ACTS | WATCHED)
    )
    connect(&source.gap, source.gap.value)
    source.timer = new_timer(sim, ARRIVALS, NULL, source)


cdef void start_source(Sim* sim, Node* node) noexcept nogil:
    cdef Source* source = <Source*>node
    cdef double gap
    if source.is_drawn and source.rate.table == NULL:
        gap = next_draw(sim, &source.gap, node, NULL)
        if not gap >= 0:
            abort_at(sim, NOT_A_TIME, node, gap, source.gap.value)
        await_arrival(sim, source, source.start + gap)
        return
    if source.rate.table != NULL:
        start_rate(sim, source)
    # Listed arrivals all count as scheduled now, so ties go by the order of the nodes.
    set_timer(sim, ARRIVALS, source.timer, INFINITY, EARLY)
    await_next(sim, source)


cdef inline void await_arrival(Sim* sim, Source* source, double time) noexcept nogil:
    """A time of nan says that no more will come."""
    if rarely(not time <= source.stop or source.left == 0):
        cancel(sim, ARRIVALS, source.timer)
    else:
        set_timer(sim, ARRIVALS, source.timer, time, EARLY)


cdef inline void await_drawn(Sim* sim, Source* source) noexcept nogil:
    """The next arrival by gap or at a rate, which mostly falls within the rate's present step."""
    cdef double time, draw = next_draw(sim, &source.gap, &source.node, NULL)
    if source.rate.table == NULL:
        time = after(sim, draw, &source.node, source.gap.value)
    else:
        time = sim.now + draw * source.rate.mean_gap
        if rarely(not sim.now < time < source.rate.steady_until):
            time = next_at_rate(sim, source, draw / source.rate.factor)
    await_arrival(sim, source, time)


cdef void await_next(Sim* sim, Source* source) noexcept nogil:
    cdef double time = NAN
    if source.is_drawn:
        await_drawn(sim, source)
        return
    if source.crowd.first != NULL:
        time = source.crowd.first.entered
    elif source.row < source.time_count and source.left > 0:
        time = source.times[source.row]
    if isnan(time):
        cancel(sim, ARRIVALS, source.timer)
    else:
        heap_replay(heap_of(sim, ARRIVALS), source.timer, bits_of(max(time, sim.now)))


cdef inline Job* make_job(Sim* sim, Source* source) noexcept nogil:
    cdef Job* job = new_job(sim, source.kind, source.priority)
    job.born = sim.now
    if source.init != NULL:
        sim.row, job.entered = source.row, sim.now
        assign(sim, source.init, &source.node, job)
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
    destination = find_destination(sim, &source.node, job)
    if destination == NULL:
        source.node.present += 1
        hold_or_lose(sim, &source.node, job)
    else:
        enter_model(sim, job)
        deliver(sim, destination, job)


cdef inline int64_t batch_size(Sim* sim, Source* source) noexcept nogil:
    if source.batch == NULL:
        return 1
    cdef double size = floor(evaluate_number(sim, source.batch, &source.node, NULL) + 0.5)
    return min(<int64_t>min(max(size, 0), 1e18), source.left)


cdef void batch_arrives(Sim* sim, Source* source) noexcept nogil:
    cdef int64_t count = batch_size(sim, source)
    release_jobs(sim, source, count)
    source.row += 1
    if source.gap.value == NULL:
        sim.still_steps = 0  # a list of arrivals has an end
    if count and waits_for_entry(source):
        cancel(sim, ARRIVALS, source.timer)
    else:
        await_next(sim, source)


cdef inline void release_jobs(Sim* sim, Source* source, int64_t count) noexcept nogil:
    cdef int64_t _
    cdef Job* job
    source.left -= count
    for _ in range(count):
        job = pop_first(&source.crowd) if source.is_crowd else make_job(sim, source)
        source.node.completed += 1
        if source.node.features & ACTS:
            act_on_entry(sim, &source.node, job)
        source.node.present += 1
        send_out(sim, &source.node, job)
    note_change(sim, &source.node)


cdef void make_jobs(Sim* sim, Node* node, int64_t count) noexcept nogil:
    """For `make`. These jobs count towards `max`, and replay no row of a trace."""
    cdef Source* source = <Source*>node
    cdef int64_t row = source.row
    source.row = INT64_MAX
    release_jobs(sim, source, min(count, source.left))
    source.row = row
    if source.left == 0:
        cancel(sim, ARRIVALS, source.timer)


cdef inline bint waits_for_entry(const Source* source) noexcept nogil:
    """Whether the next gap starts only once the last job has got in."""
    return source.blocks and source.is_drawn


cdef void leave_source(Sim* sim, Node* node, Unit* _, Job* job, Node* destination) noexcept nogil:
    cdef Source* source = <Source*>node
    node.present -= 1
    note_change(sim, node)
    job.born = 0 if source.is_crowd else sim.now
    log_passage(sim, node, job, COMPLETED, job.born)
    enter_model(sim, job)
    if node.present == 0 and waits_for_entry(source) and not is_set(sim, ARRIVALS, source.timer):
        await_next(sim, source)
    deliver_to(sim, destination, job)


cdef void hold_or_lose(Sim* sim, Node* node, Job* job) noexcept nogil:
    if (<Source*>node).blocks:
        hold_refused(sim, node, job)
        return
    close_move(sim, sim.refusal)
    node.present -= 1
    note_change(sim, node)
    (<Source*>node).lost += 1
    log_passage(sim, node, job, LOST, sim.now)
    free_job(sim, job)


cdef bint has_lost_jobs(Sim* sim, Node* node) noexcept nogil:
    return (<Source*>node).lost > 0


cdef Source a_source


cdef NodeType* source_type(str name, int features) except NULL:
    cdef NodeType* type = node_type(name, &a_source, sizeof(Source), MAKES_JOBS | features)
    type.moves_take_time, type.reset = True, reset_source
    type.enter, type.leave = NULL, leave_source
    figure(type, "made", "count", read_count, &a_source.node.completed)
    return type


cdef NodeType* SOURCE = source_type("source", SENDS_IN_ORDER)
SOURCE.read, SOURCE.start, SOURCE.refused = read_source, start_source, hold_or_lose
SOURCE.is_overloaded, SOURCE.make = has_lost_jobs, make_jobs
counter(SOURCE, "lost", &a_source.lost)
figure(SOURCE, "blocked", "count", read_count, &a_source.node.present)

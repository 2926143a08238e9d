# Sources and bursts. Their arrivals are listed ahead, and jobs are made for those of a round.

cdef void start_arrivals(Sim* sim, Flow* flow) noexcept nogil:
    """Take over from the event loop, which has scheduled the first arrival."""
    cdef Source* source = <Source*>flow.node
    cdef Job* job = source.crowd.first
    flow.ready = time_of(sim, ARRIVALS, source.timer)
    if isnan(flow.ready):
        flow.ready = INFINITY
    if source.is_crowd:
        count_new_jobs(sim, source.limit)
        while job != NULL:
            check_span(sim, flow, job.entered, job.entered)
            add_row(sim, &flow.pending, job.entered + 0.0, 0, 0)
            job = job.next
        flow.ready = INFINITY
    elif source.gap.cursor != source.gap.end:
        flow.times.cursor, flow.times.end = source.gap.cursor, source.gap.end


cdef double list_arrivals(Sim* sim, Flow* flow, double horizon) noexcept nogil:
    """List a round's arrivals, and return how far the round may go for this source."""
    cdef Columns* rows = &flow.pending
    cdef int64_t wanted = sim.blocks.arrivals
    while True:
        if rows.tail - rows.next >= wanted:
            horizon = min(horizon, rows.time[rows.next + wanted - 1])
        if flow.ready > horizon or flow.ready == INFINITY:
            return horizon
        if rows.tail - rows.next > MOST_BLOCK_JOBS:
            decline(sim)
        make_room(sim, rows, DRAWS)
        if flow.group.kind == GROUP_LINE:
            feed_line(sim, flow, min(wanted, 4 * <int64_t>DRAWS))
        elif not (<Source*>flow.node).is_drawn:
            list_given_times(flow)
        elif (<Source*>flow.node).rate.table != NULL:
            list_at_rate(sim, flow, horizon)
        else:
            list_by_gap(sim, flow)


cdef void list_given_times(Flow* flow) noexcept nogil:
    cdef Source* source = <Source*>flow.node
    cdef Columns* rows = &flow.pending
    cdef int64_t first = source.row + rows.tail - rows.next
    cdef int64_t count = min(source.time_count - first, <int64_t>DRAWS)
    copy_cells(rows.time + rows.tail, source.times + first, count)
    rows.tail += count
    flow.ready = source.times[first + count] if first + count < source.time_count else INFINITY


cdef void list_by_gap(Sim* sim, Flow* flow) noexcept nogil:
    cdef Source* source = <Source*>flow.node
    cdef double* out = flow.pending.time + flow.pending.tail
    cdef double time = flow.ready
    cdef int64_t i, count = in_supply(sim, &flow.times, DRAWS)
    cdef const double* gaps = flow.times.cursor
    for i in range(count):
        out[i] = time
        time += gaps[i]
    check_spans(sim, flow, gaps, count, time)
    flow.times.cursor += count
    flow.pending.tail += rows_up_to(out, count, source.stop)
    flow.ready = time if time <= source.stop else INFINITY


cdef void list_at_rate(Sim* sim, Flow* flow, double horizon) noexcept nogil:
    """As `await_drawn` does."""
    cdef Source* source = <Source*>flow.node
    cdef double* out = flow.pending.time + flow.pending.tail
    cdef double time = flow.ready, last = min(horizon, source.stop), before
    cdef int64_t done = 0, count = in_supply(sim, &flow.times, DRAWS)
    cdef const double* draws = flow.times.cursor
    while done < count and time <= last:
        out[done] = before = time
        time += draws[done] * source.rate.mean_gap
        if rarely(not before < time < source.rate.steady_until):
            sim.now = before
            time = next_at_rate(sim, source, draws[done] / source.rate.factor)
        done += 1
    flow.times.cursor += done
    flow.pending.tail += done
    flow.ready = time if time <= source.stop else INFINITY


cdef void run_source(Sim* sim, Flow* flow) noexcept nogil:
    cdef Source* source = <Source*>flow.node
    cdef Columns* arrivals = &flow.pending
    cdef Columns made
    cdef int64_t count = pass_up_to(arrivals, sim.blocks.horizon)
    if source.batch != NULL or sim.blocks.has_jobs:
        make_each(sim, flow)
        made = flow.ends
        made.next = made.tail
    else:
        count = min(count, source.left)
        count_new_jobs(sim, count)
        arrivals.next = arrivals.head + count
        source.left, source.row = source.left - count, source.row + count
        made = arrivals[0]
        made.job = made.time
    count_events(sim, times_in(arrivals))
    if source.left == 0:
        arrivals.tail, flow.ready = arrivals.next, INFINITY
    source.node.completed += uncounted(&made)
    enter_rows(sim, &made)
    send_rows(sim, flow, source.node.route, &made, uncounted(&made))
    drop_counted(sim, arrivals)
    empty_columns(&flow.ends)


cdef void make_each(Sim* sim, Flow* flow) noexcept nogil:
    """As `batch_arrives` does, for each arrival of the round until the source has no job left."""
    cdef Source* source = <Source*>flow.node
    cdef Columns* arrivals = &flow.pending
    cdef int64_t row = arrivals.head, count, _
    while row < arrivals.next and source.left:
        sim.now = arrivals.time[row]
        count = batch_size(sim, source)
        if not source.is_crowd:
            count_new_jobs(sim, count)
        for _ in range(count):
            add_row(sim, &flow.ends, sim.now, new_cell(sim, source), 0)
        source.left, source.row, row = source.left - count, source.row + 1, row + 1
    arrivals.next = row


cdef inline double new_cell(Sim* sim, Source* source) noexcept nogil:
    if not sim.blocks.has_jobs:
        return sim.now
    return cell_of(pop_first(&source.crowd) if source.is_crowd else make_job(sim, source))


cdef void enter_rows(Sim* sim, const Columns* rows) noexcept nogil:
    """The jobs enter the model."""
    cdef int64_t i
    for i in range(rows.head, rows.next if sim.blocks.has_jobs else 0):
        job_in(rows.job[i]).window = sim.window
    sim.entered += uncounted(rows)
    add_run(sim, &sim.blocks.wip.ups, times_of(rows), NULL, uncounted(rows))

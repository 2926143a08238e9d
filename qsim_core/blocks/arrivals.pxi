# Sources and bursts. Their arrivals are listed ahead, and jobs are made for those of a round.

cdef void start_arrivals(Sim* sim, Lane* lane) noexcept nogil:
    """Take over from the event loop, which has scheduled the first arrival."""
    cdef Source* source = <Source*>lane.node
    cdef Job* job = source.crowd.first
    lane.ready = time_of(sim, ARRIVALS, source.timer)
    if isnan(lane.ready):
        lane.ready = INFINITY
    if source.is_crowd:
        count_new_jobs(sim, source.limit)
        while job != NULL:
            check_span(sim, lane, job.entered, job.entered)
            add_row(sim, &lane.pending, job.entered + 0.0, 0, 0)
            job = job.next
        lane.ready = INFINITY
    elif source.gap.cursor != source.gap.end:
        lane.times.cursor, lane.times.end = source.gap.cursor, source.gap.end


cdef double list_arrivals(Sim* sim, Lane* lane, double horizon) noexcept nogil:
    """List a round's arrivals, and return how far the round may go for this source."""
    cdef Columns* rows = &lane.pending
    cdef int64_t wanted = sim.blocks.arrivals
    while True:
        if rows.tail - rows.next >= wanted:
            horizon = min(horizon, rows.time[rows.next + wanted - 1])
        if lane.ready > horizon or lane.ready == INFINITY:
            return horizon
        if rows.tail - rows.next > MOST_BLOCK_JOBS:
            decline(sim)
        make_room(sim, rows, DRAWS)
        if lane.group.kind == GROUP_LINE:
            feed_line(sim, lane, min(wanted, 4 * <int64_t>DRAWS))
        elif not (<Source*>lane.node).is_drawn:
            list_given_times(lane)
        elif (<Source*>lane.node).rate.table != NULL:
            list_at_rate(sim, lane, horizon)
        else:
            list_by_gap(sim, lane)


cdef void list_given_times(Lane* lane) noexcept nogil:
    cdef Source* source = <Source*>lane.node
    cdef Columns* rows = &lane.pending
    cdef int64_t first = source.row + rows.tail - rows.next
    cdef int64_t count = min(source.time_count - first, <int64_t>DRAWS)
    copy_cells(rows.time + rows.tail, source.times + first, count)
    rows.tail += count
    lane.ready = source.times[first + count] if first + count < source.time_count else INFINITY


cdef void list_by_gap(Sim* sim, Lane* lane) noexcept nogil:
    cdef Source* source = <Source*>lane.node
    cdef double* out = lane.pending.time + lane.pending.tail
    cdef double time = lane.ready
    cdef int64_t i, count = in_supply(sim, &lane.times, DRAWS)
    cdef const double* gaps = lane.times.cursor
    for i in range(count):
        out[i] = time
        time += gaps[i]
    check_spans(sim, lane, gaps, count, time)
    lane.times.cursor += count
    lane.pending.tail += rows_up_to(out, count, source.stop)
    lane.ready = time if time <= source.stop else INFINITY


cdef void list_at_rate(Sim* sim, Lane* lane, double horizon) noexcept nogil:
    """As `await_drawn` does."""
    cdef Source* source = <Source*>lane.node
    cdef double* out = lane.pending.time + lane.pending.tail
    cdef double time = lane.ready, last = min(horizon, source.stop), before
    cdef int64_t done = 0, count = in_supply(sim, &lane.times, DRAWS)
    cdef const double* draws = lane.times.cursor
    while done < count and time <= last:
        out[done] = before = time
        time += draws[done] * source.rate.mean_gap
        if rarely(not before < time < source.rate.steady_until):
            sim.now = before
            time = next_at_rate(sim, source, draws[done] / source.rate.factor)
        done += 1
    lane.times.cursor += done
    lane.pending.tail += done
    lane.ready = time if time <= source.stop else INFINITY


cdef void run_source(Sim* sim, Lane* lane) noexcept nogil:
    cdef Source* source = <Source*>lane.node
    cdef Columns* arrivals = &lane.pending
    cdef Columns made
    cdef int64_t count = pass_up_to(arrivals, sim.blocks.horizon)
    if source.batch != NULL or sim.blocks.has_jobs:
        make_each(sim, lane)
        made = lane.ends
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
        arrivals.tail, lane.ready = arrivals.next, INFINITY
    source.node.completed += uncounted(&made)
    enter_rows(sim, &made)
    send_rows(sim, lane, source.node.route, &made, uncounted(&made))
    drop_counted(sim, arrivals)
    empty_columns(&lane.ends)


cdef void make_each(Sim* sim, Lane* lane) noexcept nogil:
    """As `batch_arrives` does, for each arrival of the round until the source has no job left."""
    cdef Source* source = <Source*>lane.node
    cdef Columns* arrivals = &lane.pending
    cdef int64_t row = arrivals.head, count, _
    while row < arrivals.next and source.left:
        sim.now = arrivals.time[row]
        count = batch_size(sim, source)
        if not source.is_crowd:
            count_new_jobs(sim, count)
        for _ in range(count):
            add_row(sim, &lane.ends, sim.now, new_cell(sim, source), 0)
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

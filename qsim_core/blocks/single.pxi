# A server of one unit that is always on duty: each job starts when the one before has ended.

cdef inline void serve_on_one_unit(Sim* sim, Flow* flow, int64_t count) noexcept nogil:
    """Lindley's recursion, over the last `count` jobs let in. See also `complete_visits`."""
    cdef Columns* ends = &flow.ends
    make_room(sim, ends, count)
    cdef const double* arrivals = flow.inbox.rows.time + flow.inbox.rows.next - count
    cdef const double* jobs = flow.inbox.rows.job + flow.inbox.rows.next - count
    cdef double* end_times = ends.time + ends.tail
    cdef double* end_jobs = ends.job + ends.tail
    cdef double* services = ends.service + ends.tail
    cdef const double* draws
    cdef double end = flow.ready, service
    cdef int64_t i, some, done = 0
    while done < count:
        some = in_supply(sim, &flow.times, count - done)
        draws = flow.times.cursor
        for i in range(done, done + some):
            service = draws[i - done]
            end = max(arrivals[i], end) + service
            end_times[i], end_jobs[i], services[i] = end, jobs[i], service
        flow.times.cursor, done = flow.times.cursor + some, done + some
    flow.ready, ends.tail = end, ends.tail + count


cdef void complete_visits(Sim* sim, Flow* flow) noexcept nogil:
    """Work out the other columns of the jobs that came to a single unit in this round."""
    cdef Columns* starts = &flow.starts
    cdef Columns* ends = &flow.ends
    cdef int64_t count = uncounted(&flow.inbox.rows), first = ends.tail - count
    if count == 0:
        return
    make_room(sim, starts, count)
    cdef const double* arrivals = times_of(&flow.inbox.rows)
    cdef double start = max(arrivals[0], flow.was_ready)
    starts.time[starts.tail], starts.span[starts.tail] = start, start - arrivals[0]
    ends.span[first], flow.was_ready = ends.time[first] - arrivals[0], flow.ready
    write_visits(
        arrivals + 1, ends.time + first, ends.time + first + 1, starts.time + starts.tail + 1,
        starts.span + starts.tail + 1, ends.span + first + 1, count - 1,
    )
    check_spans(sim, flow, ends.service + first, count, flow.ready)
    if flow.node.features & OBSERVED:
        copy_cells(starts.job + starts.tail, ends.job + first, count)
        copy_cells(ends.wait + first, starts.span + starts.tail, count)
    starts.tail += count

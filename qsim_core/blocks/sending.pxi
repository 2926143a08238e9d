# Sending rows of jobs along a route, and the nodes that take no time: junctions and sinks.

cdef inline Inbox* inbox_at(Sim* sim, const Flow* sender, const Node* node) noexcept nogil:
    cdef Flow* flow = flow_of(sim, node)
    return &flow.outside if flow.sender_count and flow.group != sender.group else &flow.inbox


cdef void send_rows(
    Sim* sim, Flow* flow, Value* route, const Columns* rows, int64_t count
) noexcept nogil:
    """Send the last `count` rows that have been dealt with."""
    cdef const double* times = rows.time + rows.next - count
    cdef const double* jobs = rows.job + rows.next - count
    if count == 0:
        return
    if route.form == TARGET:
        add_run(sim, inbox_at(sim, flow, route.node), times, jobs, count)
    elif route == flow.node.route and flow.chances.value != NULL:
        send_either_way(sim, flow, route, times, jobs, count)
    else:
        send_each(sim, flow, route, times, jobs, count)


cdef inline bint is_fork(const Value* route) noexcept nogil:
    """Whether it is a mix of two different nodes."""
    return route.sampler != NULL and route.count == 2 and route.branches[0] != route.branches[1]


cdef inline void send_either_way(
    Sim* sim, Flow* flow, Value* route, const double* times, const double* jobs, int64_t count
) noexcept nogil:
    """Each job is written to both inboxes and counted in one, so that there is no branch."""
    cdef Inbox* one = inbox_at(sim, flow, route.branches[0].node)
    cdef Inbox* other = inbox_at(sim, flow, route.branches[1].node)
    make_room(sim, &one.rows, count)
    make_room(sim, &other.rows, count)
    cdef double* one_time = one.rows.time + one.rows.tail
    cdef double* one_job = one.rows.job + one.rows.tail
    cdef double* other_time = other.rows.time + other.rows.tail
    cdef double* other_job = other.rows.job + other.rows.tail
    cdef const double* chances
    cdef double bound = route.keys[0]
    cdef int64_t i, some, done = 0, second = 0
    while done < count:
        some = in_supply(sim, &flow.chances, count - done)
        chances = flow.chances.cursor
        for i in range(done, done + some):
            one_time[i - second] = other_time[second] = times[i]
            one_job[i - second] = other_job[second] = jobs[i]
            second += bound <= chances[i - done]
        flow.chances.cursor, done = flow.chances.cursor + some, done + some
    if second < count:
        start_run_in(one)
    if second:
        start_run_in(other)
    one.rows.tail += count - second
    other.rows.tail += second


cdef void send_each(
    Sim* sim, Flow* flow, Value* route, const double* times, const double* jobs, int64_t count
) noexcept nogil:
    cdef Blocks* blocks = sim.blocks
    cdef Job* job = NULL
    cdef Value* leaf
    cdef Inbox* inbox
    cdef int64_t i
    blocks.sendings += 1
    for i in range(count):
        if blocks.has_jobs:
            job, sim.now = job_in(jobs[i]), times[i]
        leaf = select_leaf(sim, route, flow.node, job)
        inbox = inbox_at(
            sim, flow, take_next_step(sim, flow.node, job) if leaf.form == NEXT else leaf.node
        )
        if rarely(inbox == &flow.inbox):  # the rows being sent would move
            decline(sim)
        make_room(sim, &inbox.rows, 1)
        if rarely(inbox.sending != blocks.sendings):
            inbox.sending = blocks.sendings
            start_run_in(inbox)
        inbox.rows.time[inbox.rows.tail], inbox.rows.job[inbox.rows.tail] = times[i], jobs[i]
        inbox.rows.tail += 1


cdef inline int64_t admit(Sim* sim, Flow* flow, double time) noexcept nogil:
    """Let in the jobs that come up to a time, give them the node's `set`, and count them."""
    cdef Columns* rows = &flow.inbox.rows
    merge_runs(sim, &flow.inbox, flow.node.type != SINK)
    cdef int64_t i, count = pass_up_to(rows, time)
    for i in range(rows.next - count, rows.next if flow.node.changes != NULL else 0):
        sim.now = rows.time[i]
        assign(sim, flow.node.changes, flow.node, job_in(rows.job[i]))
    return count


cdef int64_t pass_junction_rows(Sim* sim, Flow* flow, double time) noexcept nogil:
    cdef int64_t count = admit(sim, flow, time)
    flow.node.completed += count
    send_rows(sim, flow, flow.node.route, &flow.inbox.rows, count)
    drop_counted(sim, &flow.inbox.rows)
    return count


cdef void run_sink(Sim* sim, Flow* flow) noexcept nogil:
    cdef Blocks* blocks = sim.blocks
    cdef Sink* sink = <Sink*>flow.node
    cdef Columns* rows = &flow.inbox.rows
    cdef int64_t i, count = admit(sim, flow, INFINITY)
    if count == 0:
        return
    if sink.node.completed == 0:
        sink.first = rows.time[0]
    sink.last = rows.time[count - 1]
    sink.node.completed += count
    if blocks.has_jobs:
        for i in range(count):
            rows.span[i] = rows.time[i] - job_in(rows.job[i]).born
    else:
        write_gaps(rows.time, rows.job, rows.span, count)
    observe_all(sim, &sink.cycles, rows.span, count)
    tell_observers(sim, &sink.node, CYCLES, rows, rows.span)
    tell_kinds(sim, &sink.node, 1, rows)
    for i in range(count if blocks.has_jobs else 0):
        free_job(sim, job_in(rows.job[i]))
    blocks.jobs -= count
    add_run(sim, &blocks.wip.downs, rows.time, NULL, count)
    empty_columns(rows)


cdef void run_delay(Sim* sim, Flow* flow) noexcept nogil:
    cdef Delay* delay = <Delay*>flow.node
    cdef Node* node = flow.node
    cdef Columns* rows = &flow.inbox.rows
    cdef Columns* pending = &flow.pending
    cdef int64_t i, count = admit(sim, flow, INFINITY)
    make_room(sim, pending, count)
    cdef double* spans = pending.span + pending.tail
    cdef double* ends = pending.time + pending.tail
    if flow.times.value != NULL:
        take_supply(sim, &flow.times, spans, count)
    else:
        for i in range(count):
            sim.now = rows.time[i]
            spans[i] = evaluate(sim, delay.time, node, job_or_none(sim, rows.job[i]))
    for i in range(count):
        ends[i] = rows.time[i] + spans[i]
    copy_cells(pending.job + pending.tail, rows.job, count)
    pending.tail += count
    check_spans(sim, flow, spans, count, last_of(times_in(rows), 0))
    observe_all(sim, &delay.times, spans, count)
    take_due(sim, pending, &flow.ends, sim.blocks.horizon)
    track(sim, &node.level, flow.present_probe, times_in(rows), times_in(&flow.ends))
    tell_gauges(sim, node, IS_PRESENT, rows, True)
    tell_gauges(sim, node, IS_PRESENT, &flow.ends, False)
    count_events(sim, times_in(&flow.ends))
    node.completed, node.present = node.completed + flow.ends.tail, pending.tail
    send_rows(sim, flow, node.route, &flow.ends, flow.ends.tail)
    empty_columns(rows)
    empty_columns(&flow.ends)


cdef inline Job* job_or_none(Sim* sim, double cell) noexcept nogil:
    return job_in(cell) if sim.blocks.has_jobs else NULL

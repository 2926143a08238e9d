# Cycles of single servers, swept again and again until each has reached the end of the round.
#
# A server's next service is already drawn, so it can promise that no job which it has yet to see
# leaves before a certain time (Chandy and Misra, 1979). Those that it feeds can go that far.

cdef enum:
    TRIAL_SWEEPS = 2048
    LEAST_JOBS_TO_A_SWEEP = 2  # with fewer, the event loop is faster


cdef void run_cycle(Sim* sim, FlowGroup* cycle) noexcept nogil:
    cdef Blocks* blocks = sim.blocks
    cdef int64_t swept_before = blocks.swept
    cdef bint is_done = False
    cdef Flow* flow
    cdef int32_t j
    for j in range(cycle.count):
        merge_runs(sim, &cycle.flows[j].outside, True)
    while not is_done:
        is_done = True
        for j in range(cycle.count):
            is_done &= sweep(sim, cycle.flows[j])
        blocks.sweeps += cycle.count
        if blocks.swept < LEAST_JOBS_TO_A_SWEEP * (blocks.sweeps - TRIAL_SWEEPS - 64 * cycle.count):
            decline(sim)
        if blocks.swept - swept_before > MOST_LINE_ROWS:
            decline(sim)
        is_done = is_done or (blocks.horizon == INFINITY and is_drained(cycle))
    for j in range(cycle.count):
        flow = cycle.flows[j]
        drop_counted(sim, &flow.outside.rows)
        if flow.node.type == SERVER:
            complete_visits(sim, flow)
            account_server(sim, flow, &flow.inbox.rows, &flow.ends)
            drop_counted(sim, &flow.inbox.rows)


cdef inline bint sweep(Sim* sim, Flow* flow) noexcept nogil:
    """Take a node as far as is safe. Returns whether it has seen all the arrivals of the round."""
    cdef Columns* outside = &flow.outside.rows
    cdef double horizon = sim.blocks.horizon, safe = horizon, earliest
    cdef int64_t count, first = outside.next
    cdef int32_t k
    for k in range(flow.sender_count):
        safe = min(safe, flow.senders[k].known)
    if first < outside.tail:
        count = pass_up_to(outside, safe)
        add_run(sim, &flow.inbox, outside.time + first, outside.job + first, count)
    if flow.node.type == JUNCTION:
        sim.blocks.swept += pass_junction_rows(sim, flow, safe)
        flow.known = safe
        return safe == horizon
    count = admit(sim, flow, safe)
    sim.blocks.swept += count
    serve_on_one_unit(sim, flow, count)
    in_supply(sim, &flow.times, 1)
    earliest = max(safe, flow.ready) + flow.times.cursor[0]
    flow.known = min(from_bits(bits_of(earliest) - 1) if earliest > max(safe, 0) else safe, horizon)
    send_rows(sim, flow, flow.node.route, &flow.ends, pass_up_to(&flow.ends, flow.known))
    return safe == horizon


cdef bint is_drained(const FlowGroup* cycle) noexcept nogil:
    cdef const Flow* flow
    cdef int32_t j
    for j in range(cycle.count):
        flow = cycle.flows[j]
        if flow.inbox.rows.next < flow.inbox.rows.tail or flow.ends.next < flow.ends.tail:
            return False
        if flow.outside.rows.next < flow.outside.rows.tail:
            return False
    return True

# Cycles of single servers, swept again and again until each has reached the end of the round.
#
# A server's next service is already drawn, so it can promise that no job which it has yet to see
# leaves before a certain time (Chandy and Misra, 1979). Those that it feeds can go that far.

cdef enum:
    TRIAL_SWEEPS = 2048
    LEAST_JOBS_TO_A_SWEEP = 2  # with fewer, the event loop is faster


cdef void run_cycle(Sim* sim, Group* cycle) noexcept nogil:
    cdef Blocks* blocks = sim.blocks
    cdef int64_t swept_before = blocks.swept
    cdef bint is_done = False
    cdef Lane* lane
    cdef int32_t j
    for j in range(cycle.count):
        merge_runs(sim, &cycle.lanes[j].outside, True)
    while not is_done:
        is_done = True
        for j in range(cycle.count):
            is_done &= sweep(sim, cycle.lanes[j])
        blocks.sweeps += cycle.count
        if blocks.swept < LEAST_JOBS_TO_A_SWEEP * (blocks.sweeps - TRIAL_SWEEPS - 64 * cycle.count):
            decline(sim)
        if blocks.swept - swept_before > MOST_LINE_ROWS:
            decline(sim)
        is_done = is_done or (blocks.horizon == INFINITY and is_drained(cycle))
    for j in range(cycle.count):
        lane = cycle.lanes[j]
        drop_counted(sim, &lane.outside.rows)
        if lane.node.type == SERVER:
            complete_visits(sim, lane)
            account_server(sim, lane, &lane.inbox.rows, &lane.ends)
            drop_counted(sim, &lane.inbox.rows)


cdef inline bint sweep(Sim* sim, Lane* lane) noexcept nogil:
    """Take a node as far as is safe. Returns whether it has seen all the arrivals of the round."""
    cdef Columns* outside = &lane.outside.rows
    cdef double horizon = sim.blocks.horizon, safe = horizon, earliest
    cdef int64_t count, first = outside.next
    cdef int32_t k
    for k in range(lane.sender_count):
        safe = min(safe, lane.senders[k].known)
    if first < outside.tail:
        count = pass_up_to(outside, safe)
        add_run(sim, &lane.inbox, outside.time + first, outside.job + first, count)
    if lane.node.type == JUNCTION:
        sim.blocks.swept += pass_junction_rows(sim, lane, safe)
        lane.known = safe
        return safe == horizon
    count = admit(sim, lane, safe)
    sim.blocks.swept += count
    serve_on_one_unit(sim, lane, count)
    in_supply(sim, &lane.times, 1)
    earliest = max(safe, lane.ready) + lane.times.cursor[0]
    lane.known = min(from_bits(bits_of(earliest) - 1) if earliest > max(safe, 0) else safe, horizon)
    send_rows(sim, lane, lane.node.route, &lane.ends, pass_up_to(&lane.ends, lane.known))
    return safe == horizon


cdef bint is_drained(const Group* cycle) noexcept nogil:
    cdef const Lane* lane
    cdef int32_t j
    for j in range(cycle.count):
        lane = cycle.lanes[j]
        if lane.inbox.rows.next < lane.inbox.rows.tail or lane.ends.next < lane.ends.tail:
            return False
        if lane.outside.rows.next < lane.outside.rows.tail:
            return False
    return True

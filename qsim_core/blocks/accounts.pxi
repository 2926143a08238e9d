# A server's figures, from the arrivals, starts, ends and departures of a round.

cdef void run_server(Sim* sim, Flow* flow) noexcept nogil:
    cdef int64_t count = admit(sim, flow, INFINITY)
    if flow.desk == NULL:
        serve_on_one_unit(sim, flow, count)
        complete_visits(sim, flow)
    else:
        serve_at_desk(sim, flow, count)
    if flow.node.features & RENEGES:
        take_due(sim, &flow.pending, &flow.reneged, sim.blocks.horizon)
        send_rows(sim, flow, queue_of(flow.node).renege_route, &flow.reneged, flow.reneged.tail)
    send_rows(sim, flow, flow.node.route, &flow.ends, pass_up_to(&flow.ends, sim.blocks.horizon))
    account_server(sim, flow, &flow.inbox.rows, &flow.ends)
    drop_counted(sim, &flow.inbox.rows)


cdef void account_server(
    Sim* sim, Flow* flow, const Columns* arrivals, const Columns* departures
) noexcept nogil:
    """The jobs have been sent on, but no later node has looked at them yet."""
    cdef Server* server = <Server*>flow.node
    cdef Columns* starts = &flow.starts
    cdef Columns* ends = &flow.ends
    pass_up_to(starts, sim.blocks.horizon)
    server.queue.arrived += uncounted(arrivals)
    server.queue.reneged += uncounted(&flow.reneged)
    server.node.completed += uncounted(ends)
    count_events(sim, times_in(ends))
    count_events(sim, times_in(&flow.reneged))
    observe_all(sim, &server.queue.waits, starts.span + starts.head, uncounted(starts))
    observe_all(sim, &server.services, ends.service + ends.head, uncounted(ends))
    observe_all(sim, &server.responses, ends.span + ends.head, uncounted(ends))
    if server.node.features & OBSERVED:
        tell_of_visits(sim, flow, arrivals, departures)
    follow_server_levels(sim, flow, times_in(arrivals), times_in(departures))
    drop_counted(sim, starts)
    drop_counted(sim, ends)
    empty_columns(&flow.reneged)


cdef void tell_of_visits(
    Sim* sim, Flow* flow, const Columns* arrivals, const Columns* departures
) noexcept nogil:
    cdef Node* node = flow.node
    tell_observers(sim, node, STARTS, &flow.starts, flow.starts.span)
    tell_observers(sim, node, GIVES_UP, &flow.reneged, flow.reneged.span)
    tell_observers(sim, node, FINISHES, &flow.ends, flow.ends.wait)
    tell_observers(sim, node, RESPONDS, &flow.ends, flow.ends.span)
    tell_kinds(sim, node, 0, &flow.starts)
    tell_kinds(sim, node, 1, &flow.ends)
    tell_gauges(sim, node, IS_WAITING, arrivals, True)
    tell_gauges(sim, node, IS_WAITING, &flow.starts, False)
    tell_gauges(sim, node, IS_WAITING, &flow.reneged, False)
    tell_gauges(sim, node, IS_PRESENT, arrivals, True)
    tell_gauges(sim, node, IS_PRESENT, departures, False)
    tell_gauges(sim, node, IS_PRESENT, &flow.reneged, False)


cdef inline void follow_server_levels(
    Sim* sim, Flow* flow, Times arrivals, Times departures
) noexcept nogil:
    cdef Node* node = flow.node
    cdef Times starts = times_in(&flow.starts), ends = times_in(&flow.ends)
    cdef Times reneged = times_in(&flow.reneged)
    track(sim, &flow.waiting, flow.waiting_probe, arrivals, joined(sim, starts, reneged))
    departures = joined(sim, departures, reneged)
    add_to_series(sim, flow.present_probe, arrivals, departures)
    if flow.waiting.highest and node.timetable == NULL:  # while jobs wait, every unit has one
        flow.present.highest = flow.waiting.highest + (<Server*>node).duty.staff
    else:
        raise_highest(&flow.present, arrivals, departures)
    flow.present.value += arrivals.count - departures.count
    if node.timetable != NULL:
        follow_duty(sim, flow, starts, ends, last_of(starts, last_of(ends, flow.desk.counted)))
    advance_level(&flow.working, starts, ends)
    node.waiting, node.present = <int64_t>flow.waiting.value, <int64_t>flow.present.value


cdef void follow_duty(Sim* sim, Flow* flow, Times starts, Times ends, double time) noexcept nogil:
    """Count the edges and the time off duty up to `time`. Units that work on after a drop are not
    off duty, and nothing starts until they have finished."""
    cdef Desk* desk = flow.desk
    cdef Timetable* table = flow.node.timetable
    cdef int64_t staff = (<Server*>flow.node).duty.staff, on_duty, working, ended, k, _
    cdef double since, until, before
    for _ in range(MOST_STEPS):
        since, until, on_duty = desk.counted, min(step_end(table), time), on_duty_in(flow, table)
        if until > since:
            ended = rows_up_to(ends.at, ends.count, since)
            working = <int64_t>flow.working.value + rows_up_to(starts.at, starts.count, since)
            desk.off_duty += (staff - max(on_duty, working - ended)) * (until - since)
            for k in range(ended, min(working - on_duty, ends.count)):
                desk.off_duty += max(until - ends.at[k], 0)
            desk.counted = until
        if step_end(table) > time:
            return
        before = table.values[table.step]
        advance_step(table)
        sim.run.events += table.values[table.step] != before
    decline(sim)


cdef void close_window(Sim* sim, Flow* flow) noexcept nogil:
    """Write a server's integrals up to now where the figures read them, and start them afresh."""
    cdef TimeIntegrals* sums = &(<Server*>flow.node).integrals
    sums.since, sums.waiting = sim.now, level_area(&flow.waiting, sim.now)
    sums.working = level_area(&flow.working, sim.now)
    sums.most_waiting = <int64_t>flow.waiting.highest
    sums.most_present = <int64_t>flow.present.highest
    if flow.node.timetable != NULL:
        follow_duty(sim, flow, Times(NULL, 0), Times(NULL, 0), sim.now)
        sums.down = sums.off_duty = flow.desk.off_duty
        flow.desk.off_duty = 0
    if flow.machine != NULL:
        sums.blocked = level_area(&flow.machine.blocked, sim.now)
        sums.down = level_area(&flow.machine.down, sim.now)
        sums.working, sums.stalled = max(sums.working - sums.down, 0), sums.blocked + sums.down
        clear_level(sim, &flow.machine.blocked)
        clear_level(sim, &flow.machine.down)
    clear_level(sim, &flow.waiting)
    clear_level(sim, &flow.working)
    clear_level(sim, &flow.present)

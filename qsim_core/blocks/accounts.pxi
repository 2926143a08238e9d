# A server's figures, from the arrivals, starts, ends and departures of a round.

cdef void run_server(Sim* sim, Lane* lane) noexcept nogil:
    cdef int64_t count = admit(sim, lane, INFINITY)
    if lane.desk == NULL:
        serve_on_one_unit(sim, lane, count)
        complete_visits(sim, lane)
    else:
        serve_at_desk(sim, lane, count)
    if lane.node.features & RENEGES:
        take_due(sim, &lane.pending, &lane.reneged, sim.blocks.horizon)
        send_rows(sim, lane, queue_of(lane.node).renege_route, &lane.reneged, lane.reneged.tail)
    send_rows(sim, lane, lane.node.route, &lane.ends, pass_up_to(&lane.ends, sim.blocks.horizon))
    account_server(sim, lane, &lane.inbox.rows, &lane.ends)
    drop_counted(sim, &lane.inbox.rows)


cdef void account_server(
    Sim* sim, Lane* lane, const Columns* arrivals, const Columns* departures
) noexcept nogil:
    """The jobs have been sent on, but no later node has looked at them yet."""
    cdef Server* server = <Server*>lane.node
    cdef Columns* starts = &lane.starts
    cdef Columns* ends = &lane.ends
    pass_up_to(starts, sim.blocks.horizon)
    server.queue.arrived += uncounted(arrivals)
    server.queue.reneged += uncounted(&lane.reneged)
    server.node.completed += uncounted(ends)
    count_events(sim, times_in(ends))
    count_events(sim, times_in(&lane.reneged))
    observe_all(sim, &server.queue.waits, starts.span + starts.head, uncounted(starts))
    observe_all(sim, &server.services, ends.service + ends.head, uncounted(ends))
    observe_all(sim, &server.responses, ends.span + ends.head, uncounted(ends))
    if server.node.features & OBSERVED:
        tell_of_visits(sim, lane, arrivals, departures)
    follow_server_levels(sim, lane, times_in(arrivals), times_in(departures))
    drop_counted(sim, starts)
    drop_counted(sim, ends)
    empty_columns(&lane.reneged)


cdef void tell_of_visits(
    Sim* sim, Lane* lane, const Columns* arrivals, const Columns* departures
) noexcept nogil:
    cdef Node* node = lane.node
    tell_observers(sim, node, STARTS, &lane.starts, lane.starts.span)
    tell_observers(sim, node, GIVES_UP, &lane.reneged, lane.reneged.span)
    tell_observers(sim, node, FINISHES, &lane.ends, lane.ends.wait)
    tell_observers(sim, node, RESPONDS, &lane.ends, lane.ends.span)
    tell_kinds(sim, node, 0, &lane.starts)
    tell_kinds(sim, node, 1, &lane.ends)
    tell_gauges(sim, node, IS_WAITING, arrivals, True)
    tell_gauges(sim, node, IS_WAITING, &lane.starts, False)
    tell_gauges(sim, node, IS_WAITING, &lane.reneged, False)
    tell_gauges(sim, node, IS_PRESENT, arrivals, True)
    tell_gauges(sim, node, IS_PRESENT, departures, False)
    tell_gauges(sim, node, IS_PRESENT, &lane.reneged, False)


cdef inline void follow_server_levels(
    Sim* sim, Lane* lane, Times arrivals, Times departures
) noexcept nogil:
    cdef Node* node = lane.node
    cdef Times starts = times_in(&lane.starts), ends = times_in(&lane.ends)
    cdef Times reneged = times_in(&lane.reneged)
    track(sim, &lane.waiting, lane.waiting_probe, arrivals, joined(sim, starts, reneged))
    departures = joined(sim, departures, reneged)
    add_to_series(sim, lane.present_probe, arrivals, departures)
    if lane.waiting.highest and node.timetable == NULL:  # while jobs wait, every unit has one
        lane.present.highest = lane.waiting.highest + (<Server*>node).duty.staff
    else:
        raise_highest(&lane.present, arrivals, departures)
    lane.present.value += arrivals.count - departures.count
    if node.timetable != NULL:
        follow_duty(sim, lane, starts, ends, last_of(starts, last_of(ends, lane.desk.counted)))
    advance_level(&lane.working, starts, ends)
    node.waiting, node.present = <int64_t>lane.waiting.value, <int64_t>lane.present.value


cdef void follow_duty(Sim* sim, Lane* lane, Times starts, Times ends, double time) noexcept nogil:
    """Count the edges and the time off duty up to `time`. Units that work on after a drop are not
    off duty, and nothing starts until they have finished."""
    cdef Desk* desk = lane.desk
    cdef Timetable* table = lane.node.timetable
    cdef int64_t staff = (<Server*>lane.node).duty.staff, on_duty, working, ended, k, _
    cdef double since, until, before
    for _ in range(MOST_STEPS):
        since, until, on_duty = desk.counted, min(step_end(table), time), on_duty_in(lane, table)
        if until > since:
            ended = rows_up_to(ends.at, ends.count, since)
            working = <int64_t>lane.working.value + rows_up_to(starts.at, starts.count, since)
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


cdef void close_window(Sim* sim, Lane* lane) noexcept nogil:
    """Write a server's integrals up to now where the figures read them, and start them afresh."""
    cdef TimeIntegrals* sums = &(<Server*>lane.node).integrals
    sums.since, sums.waiting = sim.now, level_area(&lane.waiting, sim.now)
    sums.working = level_area(&lane.working, sim.now)
    sums.most_waiting = <int64_t>lane.waiting.highest
    sums.most_present = <int64_t>lane.present.highest
    if lane.node.timetable != NULL:
        follow_duty(sim, lane, Times(NULL, 0), Times(NULL, 0), sim.now)
        sums.down = sums.off_duty = lane.desk.off_duty
        lane.desk.off_duty = 0
    if lane.machine != NULL:
        sums.blocked = level_area(&lane.machine.blocked, sim.now)
        sums.down = level_area(&lane.machine.down, sim.now)
        sums.working, sums.stalled = max(sums.working - sums.down, 0), sums.blocked + sums.down
        clear_level(sim, &lane.machine.blocked)
        clear_level(sim, &lane.machine.down)
    clear_level(sim, &lane.waiting)
    clear_level(sim, &lane.working)
    clear_level(sim, &lane.present)

# A server's time averages, and the figures made of them.

cdef extern from *:
    const double SATURATED_SHARE "0.98"
    const double NO_SHARE "1e-12"  # what rounding may leave of a time that is 0

# The integrals over time of a server's counts. Those after `most_present` stay 0 while no unit is
# blocked or down, so a server gives the same bits whichever of its inlined copies runs.
cdef struct TimeIntegrals:
    double since
    double waiting
    double working
    int64_t most_waiting
    int64_t most_present
    double stalled   # jobs present that neither wait nor are being served
    double blocked
    double down
    double added     # units beyond the model's own number
    double off_duty
    double stopped   # the part of `down` that is on duty, if it breaks and has a schedule


cdef inline void update_stats(Sim* sim, Server* server, int features) noexcept nogil:
    """Bring the integrals up to now. This must come before every change of a server's state."""
    cdef double now = sim.now, span = now - server.integrals.since
    server.integrals.since = now
    integrate(server, &server.integrals, span, features)
    if features & WATCHED:
        notify(sim, &server.node.changed)


cdef inline void integrate(
    const Server* server, TimeIntegrals* sums, double span, int features
) noexcept nogil:
    cdef const Duty* duty = &server.duty
    cdef int64_t waiting = server.node.waiting, working = units_that_are(server, WORKING)
    cdef int64_t blocked, spare, idle, units
    sums.waiting += waiting * span
    sums.working += working * span
    if rarely(waiting > sums.most_waiting):
        sums.most_waiting = waiting if span > 0 else sums.most_waiting
    if rarely(server.node.present > sums.most_present):
        sums.most_present = server.node.present if span > 0 else sums.most_present
    if not features & UNITS_CAN_BLOCK:
        return
    cdef int64_t stalled = server.node.present - waiting - working
    if features & SCHEDULED and not features & BREAKS and stalled == 0:
        # A short cut for the common case: no job is held up and nobody works overtime.
        if working <= duty.on_duty and duty.staff == duty.base_staff:
            span *= duty.staff - duty.on_duty
            sums.down += span
            sums.off_duty += span
            return
    sums.stalled += stalled * span
    if not features & SCHEDULED:
        sums.blocked += units_that_are(server, BLOCKED) * span
        if features & BREAKS:
            units = units_that_are(server, FAILED_EMPTY) + units_that_are(server, FAILED_HOLDING)
            sums.down += units * span
        return
    # Units are off duty by number, not by name: idle ones go first, then blocked ones.
    spare = max(duty.on_duty - working - units_that_are(server, FAILED_HOLDING), 0)
    blocked = min(units_that_are(server, BLOCKED), spare)
    idle = min(units_that_are(server, FREE), spare - blocked)
    units = max(duty.staff, working)
    sums.blocked += blocked * span
    sums.down += (units - working - blocked - idle) * span
    sums.added += (units - duty.base_staff) * span
    sums.off_duty += (duty.base_staff - max(duty.on_duty, working)) * span
    if features & BREAKS:
        sums.stopped += (max(duty.on_duty, working) - working - blocked - idle) * span


cdef void clear_integrals(Sim* sim, Node* node) noexcept nogil:
    (<Server*>node).integrals = TimeIntegrals(sim.now, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0)
    (<Server*>node).time_setting_up = setups_to_come(sim, <Server*>node)


cdef void total_integrals(Sim* sim, Node* node) noexcept nogil:
    """Fill `totals`. It is a copy, because reading a figure must not change a later one."""
    cdef Server* server = <Server*>node
    cdef TimeIntegrals* totals = &server.totals
    totals[0] = server.integrals
    integrate(server, totals, sim.now - totals.since, node.features)
    totals.most_waiting = max(totals.most_waiting, node.waiting)
    totals.most_present = max(totals.most_present, node.present)


cdef inline double unit_time(Sim* sim, Server* server) noexcept nogil:
    if server.duty.base_staff == UNLIMITED:
        return NAN
    return server.duty.base_staff * window_length(sim) + server.totals.added


cdef inline double share_of_units(Sim* sim, Server* server, double time) noexcept nogil:
    return as_share(ratio(time, unit_time(sim, server)))


cdef double working_share(Sim* sim, void* server) noexcept nogil:
    return share_of_units(sim, <Server*>server, (<Server*>server).totals.working)


cdef double blocked_share(Sim* sim, void* server) noexcept nogil:
    return share_of_units(sim, <Server*>server, (<Server*>server).totals.blocked)


cdef double down_share(Sim* sim, void* server) noexcept nogil:
    return share_of_units(sim, <Server*>server, (<Server*>server).totals.down)


cdef double server_time_lost(Sim* sim, void* target) noexcept nogil:
    cdef Server* server = <Server*>target
    total_integrals(sim, &server.node)
    return server.totals.stopped if server.node.features & SCHEDULED else server.totals.down


cdef double server_unit_time(Sim* sim, void* server) noexcept nogil:
    return unit_time(sim, <Server*>server)


cdef double failed_share(Sim* sim, void* target) noexcept nogil:
    cdef Server* server = <Server*>target
    return share_of_units(sim, server, time_lost_to(sim, &server.breakdown, False))


cdef double maintenance_share(Sim* sim, void* target) noexcept nogil:
    cdef Server* server = <Server*>target
    return share_of_units(sim, server, time_lost_to(sim, &server.breakdown, True))


cdef double off_duty_share(Sim* sim, void* target) noexcept nogil:
    cdef Server* server = <Server*>target
    return share_of_units(sim, server, server.totals.off_duty + server.totals.added)


cdef double time_on_duty(Sim* sim, Server* server) noexcept nogil:
    if server.duty.base_staff == UNLIMITED:
        return NAN
    return server.duty.base_staff * window_length(sim) - server.totals.off_duty


cdef double server_hours(Sim* sim, void* server) noexcept nogil:
    return in_units(sim, fabs(time_on_duty(sim, <Server*>server)))  # 0 may be rounded to below


cdef double idle_share(Sim* sim, void* target) noexcept nogil:
    cdef Server* server = <Server*>target
    cdef double idle = unit_time(sim, server) - server.totals.working - server.totals.blocked
    return share_of_units(sim, server, idle - server.totals.down)


cdef double scheduled_share(Sim* sim, void* target) noexcept nogil:
    cdef Server* server = <Server*>target
    cdef double scheduled = time_on_duty(sim, server)
    if scheduled < NO_SHARE * server.totals.off_duty:
        return NAN
    return as_share(ratio(server.totals.working, scheduled))


cdef double average_present(Sim* sim, void* server) noexcept nogil:
    cdef TimeIntegrals* totals = &(<Server*>server).totals
    return ratio(totals.waiting + totals.working + totals.stalled, window_length(sim))


cdef bint is_saturated(Sim* sim, Node* node) noexcept nogil:
    """Jobs wait for it, here or in the queue before it, and it has hardly ever been idle. The time
    before the first pack was made does not count, if it had no job until then."""
    cdef Server* server = <Server*>node
    cdef Hop* refused = node.first_refused
    if not (node.waiting or (refused != NULL and refused.move.sender.features & ALL_WAIT)):
        return False
    if node.features & BATCHES and node.waiting < min(node.places, server.batch.most + 1):
        return False  # its next load takes them all
    total_integrals(sim, node)
    cdef double busy = server.totals.working + server.totals.blocked
    cdef double up = unit_time(sim, server) - server.totals.down
    cdef double unused = sim.first_pack - sim.window_start
    if 0 < unused < window_length(sim) / 2 and sim.first_pack <= server.units.first_use:
        up -= server.duty.base_staff * unused if node.timetable == NULL else 0
    return busy > 0 and busy >= SATURATED_SHARE * up


cdef int declare_server_figures(NodeType* type) except -1:
    cdef Server* server = <Server*>type.prototype
    type.clear_figures, type.update_figures = clear_integrals, total_integrals
    type.is_overloaded = is_saturated
    figure(type, "completed", "count", read_count, &server.node.completed)
    figure(type, "throughput", "rate", read_rate, &server.node.completed)
    figure(type, "remaining", "count", read_count, &server.node.present)
    figure(type, "utilization", "share", working_share, server)
    figure(type, "blocked", "share", blocked_share, server)
    figure(type, "down", "share", down_share, server)
    figure(type, "idle", "share", idle_share, server)
    figure(type, "scheduled_utilization", "share", scheduled_share, server)
    figure(type, "queue.average", "count", read_time_average, &server.totals.waiting)
    figure(type, "queue.max", "count", read_count, &server.totals.most_waiting)
    figure(type, "queue.now", "count", read_count, &server.node.waiting)
    figure(type, "present.average", "count", average_present, server)
    figure(type, "present.max", "count", read_count, &server.totals.most_present)
    figure(type, "present.now", "count", read_count, &server.node.present)
    counter(type, "arrived", &server.queue.arrived)
    counter(type, "reneged", &server.queue.reneged)
    counter(type, "balked", &server.queue.balked)
    counter(type, "overflowed", &server.queue.overflowed)
    counter(type, "preemptions", &server.preemption.count)
    counter(type, "setups", &server.setups)
    counter(type, "failures", &server.breakdown.failures)
    figure(type, "failed", "share", failed_share, server)
    figure(type, "maintenance", "share", maintenance_share, server)
    figure(type, "off_duty", "share", off_duty_share, server)
    figure(type, "setting_up", "share", setting_up_share, server)
    figure(type, "hours", "time", server_hours, server)
    counter(type, "ejected", &server.ejected.count)
    counter(type, "pushed_out", &server.pushed_out.count)
    counter(type, "batches", &server.batch.ended)
    tally(type, "wait", &server.queue.waits)
    tally(type, "service", &server.services)
    tally(type, "response", &server.responses)
    tally(type, "repair", &server.breakdown.repairs)
    tally(type, "batch_size", &server.batch.sizes)
    state(type, "busy", busy_units)
    state(type, "idle", idle_units)
    state(type, "up", units_up)
    state(type, "units", all_units)
    state(type, "arrived", arrived_at_server)
    series(type, "queue", "queue.now")
    series(type, "present", "present.now")
    return 0

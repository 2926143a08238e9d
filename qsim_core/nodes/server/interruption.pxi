# Interrupted work. A unit's work is suspended and later resumed in the same way, whether a
# failure, a drop in the schedule or a pre-emption is the cause. Work that is due now completes.

# What interrupted work needs later.
cpdef enum Interruption:
    NEVER
    RESUME
    RESTART
    RESAMPLE


cdef inline bint is_due(Sim* sim, Unit* unit) noexcept nogil:
    return unit.state == WORKING and unit.due == sim.now


cdef void suspend(Sim* sim, Server* server, Unit* unit, UnitState state) noexcept nogil:
    if unit.state == WORKING:
        unit.left = unit.due - sim.now
        if server.node.features & SETUPS:
            server.time_setting_up -= setup_to_come(sim, unit)
        cancel(sim, WORK_ENDS, unit.timer)
        if server.node.features & BREAKS:
            stop_wearing(sim, unit)
        if server.node.features & PREEMPTS:
            delist(&server.preemption.victims, &unit.as_victim)
    set_state(server, unit, state)


cdef void resume(Sim* sim, Server* server, Unit* unit) noexcept nogil:
    if unit.failed:
        set_state(server, unit, FAILED_HOLDING)
    else:
        set_state(server, unit, WORKING)
        run_unit(sim, server, unit, unit.left, NULL, server.node.features)


cdef inline void list_service(Sim* sim, Unit* unit, int features) noexcept nogil:
    """Enter a service that starts among those that may be interrupted."""
    cdef Resource* resource
    cdef int32_t i
    unit.started = next_sequence(sim)
    for i in range(unit.granted.count if features & NEEDS else 0):
        resource = unit.granted.needs[i].resource
        if resource.preempt != NEVER:
            enlist(&resource.holders, &unit.holdings[i], full(unit.job).rank, -unit.started, unit)


cdef inline void unlist_service(Server* server, Unit* unit, int features) noexcept nogil:
    cdef int32_t i
    unit.started = 0
    if unit.state == PAUSED:
        delist(&server.duty.paused, &unit.by_start)
    for i in range(unit.granted.count if features & NEEDS else 0):
        if unit.granted.needs[i].resource.preempt != NEVER:
            delist(&unit.granted.needs[i].resource.holders, &unit.holdings[i])


cdef void stop_after_job(Sim* sim, Server* server, Unit* unit) noexcept nogil:
    """A stop for all may take free units, for which jobs must then no longer request."""
    cdef int64_t stopped = server.breakdown.stopped
    end_job(sim, unit)
    if server.breakdown.stopped == stopped:
        return
    if server.node.features & NEEDS:
        match_requests_to_units(sim, server)
    else:
        grant_requests(sim)  # to the crew, which with needs comes once those are returned


cdef void fail_or_recover_at_server(Sim* sim, Unit* unit) noexcept nogil:
    cdef Server* server = <Server*>unit.node
    update_stats(sim, server, server.node.features)
    if unit.failed:
        if unit.state == FREE:
            set_bit(&server.units.taken, unit.index)
            set_state(server, unit, FAILED_EMPTY)
        elif unit.state != PAUSED and not is_due(sim, unit):
            suspend(sim, server, unit, FAILED_HOLDING)
    elif unit.state == FAILED_EMPTY:
        empty_unit(server, unit, server.node.features)
    elif unit.state == FAILED_HOLDING and unit.done:
        set_state(server, unit, BLOCKED)
    elif unit.state == FAILED_HOLDING:
        resume(sim, server, unit)

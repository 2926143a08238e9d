# "This cannot work now": a unit's work is suspended and later resumed, whether a failure, a
# drop in the schedule or a pre-emption is the cause. Work that is due now always completes.

cdef inline bint is_due(Sim* sim, Unit* unit) noexcept nogil:
    return unit.state == WORKING and unit.due == sim.now


cdef void suspend(Sim* sim, Server* server, Unit* unit, UnitState state) noexcept nogil:
    if unit.state == WORKING:
        unit.left = unit.due - sim.now
        cancel(sim, WORK_ENDS, unit.timer)
        if server.node.features & BREAKS:
            stop_wearing(sim, server.breakdown, unit)
        if server.node.features & PREEMPTS:
            delist(&server.victims, &unit.as_victim)
    set_state(server, unit, state)


cdef void resume(Sim* sim, Server* server, Unit* unit) noexcept nogil:
    if unit.failed:
        set_state(server, unit, FAILED_HOLDING)
    else:
        set_state(server, unit, WORKING)
        run_unit(sim, server, unit, unit.left, NULL, server.node.features)


cdef void list_service(Sim* sim, Server* server, Unit* unit) noexcept nogil:
    """Enter a service that starts among those that may be interrupted."""
    cdef Resource* resource
    cdef int32_t i
    unit.started = take_number(sim)
    if server.node.features & PAUSES:
        enlist(&server.started, &unit.by_start, 0, unit.started, unit)
    for i in range(server.claimant.count if server.node.features & NEEDS else 0):
        resource = server.claimant.needs[i].resource
        if resource.preempt != NEVER:
            enlist(&resource.holders, &unit.holdings[i], unit.job.rank, -unit.started, unit)


cdef void unlist_service(Server* server, Unit* unit) noexcept nogil:
    cdef int32_t i
    if server.node.features & PAUSES:
        delist(&server.parked if unit.state == PARKED else &server.started, &unit.by_start)
    for i in range(server.claimant.count if server.node.features & NEEDS else 0):
        if server.claimant.needs[i].resource.preempt != NEVER:
            delist(&server.claimant.needs[i].resource.holders, &unit.holdings[i])


cdef inline int64_t on_duty_at(const Server* server, int64_t value) noexcept nogil:
    if server.by_shift:
        return server.staff if value > 0 else 0
    return min(value, server.staff)


cdef void set_on_duty(Sim* sim, Server* server, int64_t value) noexcept nogil:
    touch(sim, server, server.node.features)
    if server.node.type == SHARER:
        share_out(sim, server)
    server.on_duty = on_duty_at(server, value)
    if server.node.type == SHARER:
        await_first_share(sim, server)
    elif server.node.features & PAUSES and occupied(server) > server.on_duty:
        park_latest(sim, server)


cdef void set_staff(Sim* sim, Server* server, int64_t staff) noexcept nogil:
    cdef Timetable* shifts = server.node.timetable
    touch(sim, server, server.node.features)
    server.staff = staff
    if staff > server.size:
        make_room_for_units(sim, server, staff if server.node.type == SERVER else 0)
        server.count[<int>FREE] += staff - server.size
        server.size = staff
        age_all_units(sim, server)
    set_availability(
        sim, &server.node, staff if shifts == NULL else <int64_t>shifts.values[shifts.step]
    )


cdef void park_latest(Sim* sim, Server* server) noexcept nogil:
    """Blocked units and work due now go off duty first; then the jobs started last."""
    cdef Entry* entry = server.started.first
    cdef int64_t kept = 0
    cdef Unit* unit
    while entry != NULL:
        unit, entry = <Unit*>entry.item, entry.next
        if is_due(sim, unit):
            continue
        kept += 1
        if kept > server.on_duty:
            delist(&server.started, &unit.by_start)
            enlist(&server.parked, &unit.by_start, 0, unit.started, unit)
            suspend(sim, server, unit, PARKED)
            if server.on_close == RESTART:
                unit.left, unit.work = max(unit.left - unit.work, 0), unit.job.service
                unit.left += unit.work


cdef void resume_parked(Sim* sim, Server* server) noexcept nogil:
    cdef Unit* unit
    while server.parked.first != NULL and occupied(server) < server.on_duty:
        unit = <Unit*>server.parked.first.item
        delist(&server.parked, &unit.by_start)
        enlist(&server.started, &unit.by_start, 0, unit.started, unit)
        resume(sim, server, unit)

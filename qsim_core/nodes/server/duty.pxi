# How many of a server's units are on duty, and what a drop does to their work.

cdef enum:
    UNLIMITED = 2000000000  # units

cdef struct Duty:
    int64_t on_duty
    int64_t limit        # from the field `on_duty`
    int64_t base_staff   # `units` in the model, or the top of its schedule
    int64_t staff        # the same, as a stepped simulation has set it
    bint by_shift        # its timetable says on or off, not how many
    Interruption on_close
    Ordered paused       # by their starts
    double longest_shift


cdef int read_duty(Reader reader, Server* server, dict row) except -1:
    cdef Node* node = &server.node
    cdef Duty* duty = &server.duty
    units, duty.by_shift = row.pop("units"), "shifts" in row
    duty.base_staff = UNLIMITED if units == INFINITY else whole(units, 1, MOST_UNITS)
    timetable = row.pop("shifts" if duty.by_shift else "schedule", None)
    node.timetable = read_timetable(reader, timetable, 0, MOST_UNITS)
    duty.longest_shift = longest_stretch(node.timetable)
    if "on_duty" in row:
        node.condition = read_level_condition(reader, node, row.pop("on_duty"), limit_duty)
        node.condition.holds_jobs = is_off_duty_with_jobs
    if row.pop("adjustable", False) or node.timetable != NULL or node.condition != NULL:
        node.features |= SCHEDULED | UNITS_CAN_BLOCK
    node.most_available = MOST_UNITS if node.features & SCHEDULED else -1
    return 0


cdef inline void reset_duty(Sim* sim, Server* server) noexcept nogil:
    cdef Duty* duty = &server.duty
    duty.staff, duty.limit = duty.base_staff, UNLIMITED
    duty.on_duty = on_duty_at(duty, available_at_start(sim, &server.node, duty.staff))
    ordered_clear(&duty.paused)


cdef inline int64_t on_duty_at(const Duty* duty, int64_t scheduled) noexcept nogil:
    """The units on duty at a value of the timetable."""
    if duty.by_shift:
        return duty.staff if scheduled > 0 else 0
    return min(scheduled, duty.staff)


cdef double staff_of(Node* node) noexcept nogil:
    return (<Server*>node).duty.staff


cdef void set_on_duty(Sim* sim, Node* node, int64_t scheduled) noexcept nogil:
    cdef Server* server = <Server*>node
    update_stats(sim, server, node.features)
    server.duty.on_duty = min(on_duty_at(&server.duty, scheduled), server.duty.limit)
    if node.features & PAUSES and occupied(server) > server.duty.on_duty:
        pause_latest(sim, server)


cdef void set_staff(Sim* sim, Node* node, int64_t staff) noexcept nogil:
    cdef Server* server = <Server*>node
    update_stats(sim, server, node.features)
    server.duty.staff = staff
    if staff > server.units.size:
        server.units.count[<int>FREE] += staff - server.units.size
        server.units.size = staff
        make_room_for_a_unit(sim, server)
        age_all_units(sim, server)
    update_duty(sim, node)


cdef void update_duty(Sim* sim, Node* node) noexcept nogil:
    cdef Timetable* table = node.timetable
    cdef double scheduled = staff_of(node) if table == NULL else table.values[table.step]
    node.type.set_available(sim, node, <int64_t>scheduled)


cdef bint limit_duty(Sim* sim, Condition* condition) noexcept nogil:
    """The field `on_duty` acts as a schedule does. More than all the units is all."""
    cdef Server* server = <Server*>condition.node
    cdef int64_t limit = evaluate_count(sim, condition.value, &server.node, NULL)
    if limit == server.duty.limit:
        return False
    server.duty.limit = limit
    update_duty(sim, &server.node)
    wake(sim, &server.node.waiter, START_WORK)
    return True


cdef bint is_off_duty_with_jobs(Sim* sim, Node* node) noexcept nogil:
    return (<Server*>node).duty.limit == 0 and (node.present or node.first_refused != NULL)


cdef void pause_latest(Sim* sim, Server* server) noexcept nogil:
    """Blocked units and work due now go off duty first; then the jobs started last."""
    cdef Duty* duty = &server.duty
    cdef Ordered started
    cdef int64_t i, kept = 0
    cdef Unit* unit
    ordered_clear(&started)
    for i in range(server.units.made):
        unit = server.units.all[i]
        if unit.started and unit.state != PAUSED and not is_due(sim, unit):
            enlist(&started, &unit.by_start, 0, unit.started, unit)
    cdef Entry* entry = started.first
    while entry != NULL:
        unit, entry = <Unit*>entry.item, entry.next
        kept += 1
        if kept > duty.on_duty:
            enlist(&duty.paused, &unit.by_start, 0, unit.started, unit)
            suspend(sim, server, unit, PAUSED)
            if duty.on_close == RESTART:
                restart_work(sim, server, unit)


cdef void restart_work(Sim* sim, Server* server, Unit* unit) noexcept nogil:
    """What is left of a setup stays. Work longer than every shift can then never be done."""
    unit.left, unit.work = max(unit.left - unit.work, 0), unit.job.service
    unit.left += unit.work
    if unit.work > server.duty.longest_shift and not server.node.features & PREEMPTABLE:
        server.node.has_endless_restarts = True
        if sim.run.rule == UNTIL_EMPTY:
            abort_run(sim, NEVER_FITS, &server.node, 0)


cdef void resume_paused(Sim* sim, Server* server) noexcept nogil:
    cdef Duty* duty = &server.duty
    cdef Unit* unit
    while duty.paused.first != NULL and occupied(server) < duty.on_duty:
        unit = <Unit*>duty.paused.first.item
        delist(&duty.paused, &unit.by_start)
        resume(sim, server, unit)

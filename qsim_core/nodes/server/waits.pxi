# What a server waits on, in the search for deadlocks.

cdef void add_server_waits(Sim* sim, Node* node) noexcept nogil:
    """Room comes when a job starts, which takes a unit and the needs, or when one gives up."""
    cdef int64_t start = add_vertex(sim, node, 2)
    add_wait(sim, node.index, start, 1, 0)
    add_wait(sim, start, exit_vertex(sim, node), 1, 0)
    add_wait(sim, start, demand_vertex(sim, node.demand), 1, 0)
    if node.waiting and may_leave_line(node):
        add_wait(sim, node.index, CAN_MOVE, 1, 0)
    add_unit_waits(sim, <Server*>node)


cdef inline bint may_leave_line(Node* node) noexcept nogil:
    return node.features & (RENEGES | JOCKEYS) or (<Server*>node).pushed_out.route != NULL


cdef int64_t waiting_job_vertex(Sim* sim, Node* node, Job* job) noexcept nogil:
    """Where jobs have needs of their own, a job waits on those too."""
    if not node.features & NEEDS or node.features & BATCHES or may_leave_line(node):
        return node.index
    if not node.demand.chooses or full(job).request == NULL:
        return node.index
    cdef int64_t vertex = add_vertex(sim, node, 2)
    add_wait(sim, vertex, exit_vertex(sim, node), 1, 0)
    add_wait(sim, vertex, full(job).needs.choice_vertex, 1, 0)
    return vertex


cdef void add_unit_waits(Sim* sim, Server* server) noexcept nogil:
    cdef Node* node = &server.node
    cdef int64_t i, awaited, vertex = exit_vertex(sim, node)
    cdef int64_t most = on_duty_at(&server.duty, highest_to_come(node, server.duty.on_duty))
    cdef bint has_opening = occupied(server) + units_that_are(server, PAUSED) < most
    cdef Unit* unit
    cdef Need* needs
    cdef int32_t need
    if has_opening and units_that_are(server, FREE):
        add_wait(sim, vertex, CAN_MOVE, 1, 0)
    for i in range(server.units.made):
        unit = server.units.all[i]
        awaited = repair_vertex(unit)
        if unit.state == FAILED_EMPTY and has_opening:
            add_wait(sim, vertex, awaited, 1, unit.wear.failed_at)
        if unit.job == NULL or unit.done:
            continue
        if is_due(sim, unit) or may_lose_needs(unit):
            awaited = CAN_MOVE
        add_wait(sim, vertex, awaited, 1, unit.wear.failed_at)
        place_job(unit.job, awaited, unit.wear.failed_at)
        for need in range(unit.granted.count if node.features & NEEDS else 0):
            needs = unit.granted.needs
            add_holder(sim, needs[need].resource, needs[need].amount, awaited, unit.wear.failed_at)


cdef bint may_lose_needs(Unit* unit) noexcept nogil:
    """A resource that pre-empts also takes a job off a failed unit."""
    cdef int32_t i
    for i in range(unit.granted.count if unit.node.features & NEEDS else 0):
        if unit.granted.needs[i].resource.preempt != NEVER:
            return True
    return False

# What expressions and the journal can read of a server.

cdef double busy_units(Sim* sim, Node* node, Job* _) noexcept nogil:
    return units_that_are(<Server*>node, WORKING)


cdef double idle_units(Sim* sim, Node* node, Job* _) noexcept nogil:
    if (<Server*>node).duty.staff == UNLIMITED and (<Server*>node).duty.on_duty == UNLIMITED:
        return INFINITY
    return max(startable(<Server*>node, node.features), 0)


cdef double units_up(Sim* sim, Node* node, Job* _) noexcept nogil:
    """Those on duty, less the failed ones for which no spare unit stands in."""
    cdef Server* server = <Server*>node
    cdef int64_t i, failed = 0
    if server.duty.on_duty == UNLIMITED:
        return INFINITY
    for i in range(server.units.made if node.features & BREAKS else 0):
        failed += server.units.all[i].failed
    cdef int64_t unstalled = server.duty.on_duty - units_that_are(server, FAILED_HOLDING)
    return max(min(unstalled, server.units.size - failed), 0)


cdef double all_units(Sim* sim, Node* node, Job* _) noexcept nogil:
    return INFINITY if (<Server*>node).duty.staff == UNLIMITED else staff_of(node)


cdef double arrived_at_server(Sim* sim, Node* node, Job* _) noexcept nogil:
    return queue_of(node).arrived_before + queue_of(node).arrived + (sim.entering == node)


cdef void note_duty(Sim* sim, Node* node) noexcept nogil:
    note_level(sim, node, 0, (<Server*>node).duty.on_duty)


cdef void note_server_states(Sim* sim, Node* node) noexcept nogil:
    cdef Units* units = &(<Server*>node).units
    cdef int64_t i
    note_duty(sim, node)
    for i in range(min(units.made, FOLLOWED_UNITS)):
        note_unit(sim, units.all[i], activity_of(units.all[i], False), node.features & SETUPS)

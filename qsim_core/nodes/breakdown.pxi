# Failures and repairs, of a server's units and of a conveyor's drive.

cdef struct Breakdown:
    bint while_busy  # only working time counts towards a failure
    int64_t failures
    Value* life
    Value* repair
    Claimant* crew
    Intake repairs


cdef inline Breakdown* breakdown_of(Node* node) noexcept nogil:
    return (<Conveyor*>node).breakdown if node.type == CONVEYOR else (<Server*>node).breakdown


cdef void age_all_units(Sim* sim, Server* server) noexcept nogil:
    """By the calendar, a unit fails whether or not it was ever used."""
    if server.breakdown != NULL and not server.breakdown.while_busy:
        while server.in_play < server.size:
            bring_into_play(sim, server)


cdef void start_ageing(Sim* sim, Unit* unit) noexcept nogil:
    unit.wear_timer = new_timer(sim, EDGES, UNIT_FAILS, unit)
    renew(sim, unit)


cdef void renew(Sim* sim, Unit* unit) noexcept nogil:
    cdef Breakdown* breakdown = breakdown_of(unit.node)
    unit.life = evaluate(sim, breakdown.life, unit.node, NULL)
    if not breakdown.while_busy:
        await_failure(sim, unit)


cdef void await_failure(Sim* sim, Unit* unit) noexcept nogil:
    set_edge_timer(sim, unit.wear_timer, UNIT_FAILS, after(sim, unit.life, unit.node, NULL))


cdef inline void start_wearing(
    Sim* sim, Breakdown* breakdown, Unit* unit, double span
) noexcept nogil:
    """The failure goes on the calendar only if it falls within this piece of work."""
    unit.wearing_since = sim.now
    if rarely(unit.life <= span) and breakdown.while_busy:
        await_failure(sim, unit)


cdef inline void stop_wearing(Sim* sim, Breakdown* breakdown, Unit* unit) noexcept nogil:
    if not breakdown.while_busy or unit.failed:
        return
    unit.life = max(unit.life - (sim.now - unit.wearing_since), 0)
    if rarely(is_set(sim, EDGES, unit.wear_timer)):
        if time_of(sim, EDGES, unit.wear_timer) > sim.now:
            cancel(sim, EDGES, unit.wear_timer)


cdef void fail_unit(Sim* sim, Unit* unit) noexcept nogil:
    cdef Breakdown* breakdown = breakdown_of(unit.node)
    cdef Server* server = <Server*>unit.node
    breakdown.failures += 1
    unit.failed, unit.failed_at = True, sim.now
    cancel(sim, EDGES, unit.wear_timer)
    if unit.node.type == CONVEYOR:
        drive_belt(sim, <Conveyor*>unit.node)
    else:
        touch(sim, server, server.node.features)
        if unit.state == FREE:
            set_bit(&server.taken, unit.index)
            set_state(server, unit, FAILED_EMPTY)
        elif unit.state != PARKED and not is_due(sim, unit):
            suspend(sim, server, unit, FAILED_HOLDING)
    if breakdown.crew == NULL:
        start_repair(sim, unit)
    else:
        unit.repair_claim = make_claim(
            sim, breakdown.crew, rank_for(sim, breakdown.crew, NULL), take_number(sim), unit
        )
    stir_at_edge(sim, unit.node)


cdef void grant_repair(Sim* sim, Claimant* crew) noexcept nogil:
    cdef Unit* unit = <Unit*>crew.claims.first.item
    withdraw_claim(sim, crew, unit.repair_claim)
    unit.repair_claim = NULL
    take_needs(sim, crew)
    start_repair(sim, unit)


cdef void start_repair(Sim* sim, Unit* unit) noexcept nogil:
    cdef Breakdown* breakdown = breakdown_of(unit.node)
    cdef double span = evaluate(sim, breakdown.repair, unit.node, NULL)
    observe(sim, &breakdown.repairs, span)
    sim.longest_repair = max(sim.longest_repair, span)
    set_edge_timer(sim, unit.wear_timer, REPAIR_ENDS, after(sim, span, unit.node, breakdown.repair))


cdef void end_repair(Sim* sim, Unit* unit) noexcept nogil:
    cdef Breakdown* breakdown = breakdown_of(unit.node)
    cdef Server* server = <Server*>unit.node
    unit.failed, unit.wearing_since = False, sim.now
    cancel(sim, EDGES, unit.wear_timer)
    if breakdown.crew != NULL:
        use_needs(sim, breakdown.crew, -1)
    renew(sim, unit)
    if unit.node.type == CONVEYOR:
        drive_belt(sim, <Conveyor*>unit.node)
    else:
        touch(sim, server, server.node.features)
        if unit.state == FAILED_EMPTY:
            empty_unit(server, unit, server.node.features)
        elif unit.state == FAILED_HOLDING and unit.done:
            set_state(server, unit, BLOCKED)
        elif unit.state == FAILED_HOLDING:
            resume(sim, server, unit)
    stir_at_edge(sim, unit.node)

# Failures and repairs of units. What a failure does to work is up to the type of node.

cdef struct Breakdown:
    bint while_busy  # only working time counts towards a failure
    int64_t failures
    Value* mtbf
    Value* mttr
    Demand* crew
    SampleBuffer repairs

# One unit's way from repair to failure and back.
cdef struct Wear:
    int32_t timer  # its next failure, or the end of its repair
    double life    # the time to its next failure, counted from `since`
    double since
    Breakdown* breakdown
    double failed_at
    Request* request     # for the crew
    RequestQueue* granted


cdef int read_breakdown(
    Reader reader, Node* node, Breakdown* breakdown, dict node_row, int64_t units
) except -1:
    if "breakdown" not in node_row:
        return 0
    row = fields_of(node_row.pop("breakdown"))
    breakdown.mtbf = number_at(reader, row.pop("mtbf"))
    breakdown.mttr = number_at(reader, row.pop("mttr"))
    breakdown.while_busy = row.pop("clock", "calendar") == "busy"
    if row.get("needs"):
        breakdown.crew = read_demand(reader, node, row, True)
        breakdown.crew.grant = grant_repair
    row.pop("needs", None)
    node.features |= BREAKS | UNITS_CAN_BLOCK
    reader.sim.run.repairable += units
    return require_all_read(row)


cdef void start_ageing(Sim* sim, Unit* unit, Breakdown* breakdown) noexcept nogil:
    unit.wear.breakdown, unit.wear.timer = breakdown, new_timer(sim, EDGES, fail_or_recover, unit)
    draw_life(sim, unit)


cdef void draw_life(Sim* sim, Unit* unit) noexcept nogil:
    unit.wear.life = evaluate(sim, unit.wear.breakdown.mtbf, unit.node, NULL)
    if not unit.wear.breakdown.while_busy:
        await_failure(sim, unit)


cdef void await_failure(Sim* sim, Unit* unit) noexcept nogil:
    set_edge_timer(sim, unit.wear.timer, after(sim, unit.wear.life, unit.node, NULL), EARLY)


cdef inline void start_wearing(Sim* sim, Unit* unit, double span) noexcept nogil:
    """The unit starts `span` of work. Its failure is scheduled only if it falls within that."""
    unit.wear.since = sim.now
    if rarely(unit.wear.life <= span) and unit.wear.breakdown.while_busy:
        await_failure(sim, unit)


cdef inline void stop_wearing(Sim* sim, Unit* unit) noexcept nogil:
    if not unit.wear.breakdown.while_busy or unit.failed:
        return
    unit.wear.life = max(unit.wear.life - (sim.now - unit.wear.since), 0)
    if rarely(is_set(sim, EDGES, unit.wear.timer)):
        if time_of(sim, EDGES, unit.wear.timer) > sim.now:
            cancel(sim, EDGES, unit.wear.timer)


cdef void fail_or_recover(Sim* sim, void* target, int32_t timer) noexcept nogil:
    cdef Unit* unit = <Unit*>target
    sim.run.events += 1
    cancel(sim, EDGES, timer)
    if unit.failed:
        end_repair(sim, unit)
    else:
        fail_unit(sim, unit)
    wake_after_edges(sim, unit.node)


cdef inline void fail_unit(Sim* sim, Unit* unit) noexcept nogil:
    cdef Demand* crew = unit.wear.breakdown.crew
    cdef RequestQueue* queue
    cdef double rank
    unit.wear.breakdown.failures += 1
    unit.failed, unit.wear.failed_at = True, sim.now
    unit.node.type.failure_changed(sim, unit)
    if crew == NULL:
        start_repair(sim, unit)
    else:
        queue, rank = queue_for(sim, crew, NULL), rank_for(sim, crew, NULL)
        unit.wear.request = make_request(sim, queue, rank, next_sequence(sim), unit)


cdef void grant_repair(Sim* sim, RequestQueue* queue) noexcept nogil:
    cdef Unit* unit = <Unit*>queue.requests.first.item
    withdraw_request(sim, unit.wear.request)
    unit.wear.request, unit.wear.granted = NULL, queue
    take_needs(sim, queue)
    start_repair(sim, unit)


cdef void start_repair(Sim* sim, Unit* unit) noexcept nogil:
    cdef Breakdown* breakdown = unit.wear.breakdown
    cdef double span = evaluate(sim, breakdown.mttr, unit.node, NULL)
    observe(sim, &breakdown.repairs, span)
    sim.longest_repair = max(sim.longest_repair, span)
    set_edge_timer(sim, unit.wear.timer, after(sim, span, unit.node, breakdown.mttr), EARLY)


cdef inline void end_repair(Sim* sim, Unit* unit) noexcept nogil:
    unit.failed, unit.wear.since = False, sim.now
    if unit.wear.breakdown.crew != NULL:
        return_needs(sim, unit.wear.granted)
    draw_life(sim, unit)
    unit.node.type.failure_changed(sim, unit)

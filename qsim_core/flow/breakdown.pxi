# Stops of units, from falling due to the end of the repair. What a stop does to work is up to the
# type of node. A unit is down for one cause at a time, and the others wait their turn.

# The stops of one unit; or with no unit, those that are for all of a node's units.
cdef struct Wear:
    bint has_more      # than a first countdown that is its own
    Countdown first
    Unit* unit
    Unit* next_unit    # of the same node
    Countdown* due     # those that wait their turn, the earliest first
    Countdown* stop    # the one under way
    double failed_at


cdef void fail_or_recover(Sim* sim, void* target, int32_t timer) noexcept nogil:
    cdef Countdown* countdown = <Countdown*>target
    sim.run.events += 1
    cancel(sim, EDGES, timer)
    if countdown.wear.stop == countdown:
        end_repair(sim, countdown)
    elif countdown.owed:
        begin_next_stop(sim, countdown.wear)
    else:
        fall_due(sim, countdown)
    wake_after_edges(sim, countdown.cause.breakdown.node)


cdef void lose_job(Sim* sim, Unit* unit) noexcept nogil:
    """The job in hand is taken away. A stop that waited for it begins, as an edge of this instant,
    unless the unit has another job by then."""
    if unit.wear.due != NULL and unit.wear.stop == NULL:
        set_edge_timer(sim, unit.wear.due.timer, sim.now, EARLY)


cdef void fall_due(Sim* sim, Countdown* countdown) noexcept nogil:
    countdown.while_busy = False
    countdown.owed += 1
    if countdown.owed == 1:
        await_turn(countdown)
        begin_next_stop(sim, countdown.wear)


cdef void fall_due_at_each_unit(Sim* sim, Cause* cause) noexcept nogil:
    cdef Unit* unit = cause.breakdown.first_unit
    cdef Countdown* countdown
    while unit != NULL:
        countdown = &unit.wear.first
        while countdown.cause != cause:
            countdown = countdown.next
        fall_due(sim, countdown)
        unit = unit.wear.next_unit


cdef inline void await_turn(Countdown* countdown) noexcept nogil:
    cdef Countdown** link = &countdown.wear.due
    while link[0] != NULL:
        link = &link[0].next_due
    link[0], countdown.next_due = countdown, NULL


cdef inline bint waits_for_job(Countdown* countdown) noexcept nogil:
    cdef Unit* unit = countdown.wear.unit
    if not (countdown.cause.is_deferred or countdown.cause.breakdown.always_defers):
        return False
    return unit != NULL and unit.job != NULL and not unit.done


cdef void begin_next_stop(Sim* sim, Wear* wear) noexcept nogil:
    cdef Countdown** link = &wear.due
    while link[0] != NULL and waits_for_job(link[0]):
        link = &link[0].next_due
    if wear.stop != NULL or link[0] == NULL:
        return
    cdef Countdown* countdown = link[0]
    wear.stop, link[0] = countdown, countdown.next_due
    if rarely(is_set(sim, EDGES, countdown.timer)):  # by `lose_job`
        cancel(sim, EDGES, countdown.timer)
    if wear.unit != NULL:
        stop_unit(sim, wear.unit, countdown)
    else:
        countdown.cause.awaited = countdown.cause.breakdown.units
        fall_due_at_each_unit(sim, countdown.cause)


cdef inline void stop_unit(Sim* sim, Unit* unit, Countdown* countdown) noexcept nogil:
    """The repair of all units starts when the last has stopped."""
    cdef Cause* cause = countdown.cause
    count_stopped(sim, cause, 1)
    unit.wear.failed_at = sim.now
    if not unit.failed:
        unit.failed = True
        unit.node.type.failure_changed(sim, unit)
    if cause.is_for_all:
        cause.awaited -= 1
        if cause.awaited:
            return
        countdown, cause.breakdown.shared.failed_at = &cause.shared, sim.now
    cause.stops += 1
    cause.breakdown.failures += not cause.is_planned
    if cause.crew == NULL:
        start_repair(sim, countdown)
    else:
        call_crew(sim, countdown)


cdef void call_crew(Sim* sim, Countdown* countdown) noexcept nogil:
    cdef RequestQueue* queue = queue_for(sim, countdown.cause.crew, NULL)
    cdef double rank = rank_for(sim, queue, NULL)
    countdown.request = make_request(sim, queue, rank, next_sequence(sim), countdown)


cdef void grant_repair(Sim* sim, RequestQueue* queue) noexcept nogil:
    cdef Countdown* countdown = <Countdown*>queue.requests.first.item
    withdraw_request(sim, countdown.request)
    countdown.request, countdown.granted = NULL, queue
    take_needs(sim, queue)
    start_repair(sim, countdown)


cdef void start_repair(Sim* sim, Countdown* countdown) noexcept nogil:
    cdef Breakdown* breakdown = countdown.cause.breakdown
    cdef Value* mttr = countdown.cause.mttr
    cdef double span = evaluate(sim, mttr, breakdown.node, NULL)
    observe(sim, &breakdown.repairs, span)
    sim.longest_repair = max(sim.longest_repair, span)
    set_edge_timer(sim, countdown.timer, after(sim, span, breakdown.node, mttr), EARLY)


cdef inline void end_repair(Sim* sim, Countdown* countdown) noexcept nogil:
    cdef Cause* cause = countdown.cause
    cdef Unit* unit = cause.breakdown.first_unit if cause.is_for_all else NULL
    if cause.crew != NULL:
        return_needs(sim, countdown.granted)
    while unit != NULL:
        if unit.wear.stop != NULL and unit.wear.stop.cause == cause:
            end_stop(sim, &unit.wear)
        unit = unit.wear.next_unit
    end_stop(sim, countdown.wear)


cdef void end_stop(Sim* sim, Wear* wear) noexcept nogil:
    cdef Countdown* countdown = wear.stop
    cdef Unit* unit = wear.unit
    wear.stop = NULL
    countdown.owed -= 1
    if countdown.owed:
        await_turn(countdown)
    else:
        draw_life(sim, countdown)
        if unit == NULL and countdown.cause.working:
            run_countdown(sim, countdown, INFINITY)
    if unit != NULL:
        count_stopped(sim, countdown.cause, -1)
    if wear.due != NULL:
        begin_next_stop(sim, wear)
    if unit != NULL and wear.stop == NULL:
        unit.failed = False
        unit.node.type.failure_changed(sim, unit)


cdef Request* request_for_crew(Unit* unit) noexcept nogil:
    """That of the unit's present stop, if it waits for one."""
    cdef Countdown* stop = unit.wear.stop
    if stop == NULL:
        return NULL
    return stop.cause.shared.request if stop.cause.is_for_all else stop.request

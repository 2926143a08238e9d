# The clocks by which the causes of downtime fall due. Each is restarted only by its own repair.

# One cause at one unit, or at all the units together.
cdef struct Countdown:
    int32_t timer    # its falling due, or the end of its repair
    bint while_busy  # it is a clock of working time, and not yet due
    double life      # the time or the jobs until it is due, counted from `since`
    double since
    Cause* cause
    Wear* wear
    Countdown* next      # of the same unit, in the order of the causes
    int64_t owed         # times that it has fallen due and not been repaired
    Countdown* next_due
    Request* request     # for the crew
    RequestQueue* granted


cdef void reset_breakdown(Sim* sim, Breakdown* breakdown) noexcept nogil:
    """This comes before the node starts its units ageing."""
    cdef Cause* cause
    cdef int32_t i
    breakdown.first_unit, breakdown.shared.due, breakdown.shared.stop = NULL, NULL, NULL
    breakdown.units = breakdown.stopped = breakdown.down.value = 0
    breakdown.on_duty = True
    for i in range(breakdown.count):
        cause = &breakdown.causes[i]
        cause.stopped = cause.working = cause.turns = 0
        if cause.clock == CLOCK_FIXED:
            cause.timer = new_timer(sim, EDGES, reach_fixed_time, cause)
            set_edge_timer(sim, cause.timer, cause.start, EARLY)
        if cause.is_for_all:
            start_countdown(sim, &cause.shared, cause, &breakdown.shared)


cdef void start_ageing(Sim* sim, Unit* unit, Breakdown* breakdown) noexcept nogil:
    cdef Countdown* countdown = &unit.wear.first
    cdef int32_t i
    unit.wear.unit, unit.wear.next_unit, unit.wear.due = unit, NULL, NULL
    unit.wear.has_more = breakdown.count > 1 or breakdown.causes[0].is_for_all
    if breakdown.first_unit == NULL:
        breakdown.first_unit = unit
    else:
        breakdown.last_unit.wear.next_unit = unit
    breakdown.last_unit = unit
    breakdown.units += 1
    for i in range(breakdown.count):
        start_countdown(sim, countdown, &breakdown.causes[i], &unit.wear)
        if countdown.next == NULL and i + 1 < breakdown.count:
            countdown.next = <Countdown*>allocate(sim, sizeof(Countdown))
        countdown = countdown.next


cdef void start_countdown(Sim* sim, Countdown* countdown, Cause* cause, Wear* wear) noexcept nogil:
    countdown.cause, countdown.wear, countdown.owed, countdown.request = cause, wear, 0, NULL
    countdown.timer = new_timer(sim, EDGES, fail_or_recover, countdown)
    draw_life(sim, countdown)


cdef inline bint follows_shared(Countdown* countdown) noexcept nogil:
    """Whether it only stands for its unit in a stop for all."""
    return countdown.cause.is_for_all and countdown.wear.unit != NULL


cdef void draw_life(Sim* sim, Countdown* countdown) noexcept nogil:
    cdef Cause* cause = countdown.cause
    countdown.while_busy = False
    if cause.clock == CLOCK_FIXED or follows_shared(countdown):
        return
    countdown.life = evaluate(sim, cause.mtbf, cause.breakdown.node, NULL)
    countdown.since, countdown.while_busy = sim.now, cause.clock == CLOCK_BUSY
    if cause.clock == CLOCK_CALENDAR:
        await_failure(sim, countdown)


cdef void await_failure(Sim* sim, Countdown* countdown) noexcept nogil:
    cdef double time = after(sim, countdown.life, countdown.cause.breakdown.node, NULL)
    set_edge_timer(sim, countdown.timer, time, EARLY)


cdef inline void start_wearing(Sim* sim, Unit* unit, double span) noexcept nogil:
    """The unit starts `span` of work."""
    run_countdown(sim, &unit.wear.first, span)
    if rarely(unit.wear.has_more):
        run_other_countdowns(sim, unit, span)


cdef inline void stop_wearing(Sim* sim, Unit* unit) noexcept nogil:
    halt_countdown(sim, &unit.wear.first)
    if rarely(unit.wear.has_more):
        halt_other_countdowns(sim, unit)


cdef inline void run_countdown(Sim* sim, Countdown* countdown, double span) noexcept nogil:
    """Its end is scheduled only if that falls within the span."""
    countdown.since = sim.now
    if rarely(countdown.life <= span) and countdown.while_busy:
        await_failure(sim, countdown)


cdef inline void halt_countdown(Sim* sim, Countdown* countdown) noexcept nogil:
    if not countdown.while_busy:
        return
    countdown.life = max(countdown.life - (sim.now - countdown.since), 0)
    if rarely(is_set(sim, EDGES, countdown.timer)):
        if time_of(sim, EDGES, countdown.timer) > sim.now:
            cancel(sim, EDGES, countdown.timer)


cdef void run_other_countdowns(Sim* sim, Unit* unit, double span) noexcept nogil:
    """The clock of a stop for all units runs while any of them works."""
    cdef Countdown* countdown = &unit.wear.first
    while countdown != NULL:
        if countdown.cause.is_for_all:
            countdown.cause.working += 1
            if countdown.cause.working == 1:
                run_countdown(sim, &countdown.cause.shared, INFINITY)
        elif countdown != &unit.wear.first:
            run_countdown(sim, countdown, span)
        countdown = countdown.next


cdef void halt_other_countdowns(Sim* sim, Unit* unit) noexcept nogil:
    cdef Countdown* countdown = &unit.wear.first
    while countdown != NULL:
        if countdown.cause.is_for_all:
            countdown.cause.working -= 1
            if countdown.cause.working == 0:
                halt_countdown(sim, &countdown.cause.shared)
        elif countdown != &unit.wear.first:
            halt_countdown(sim, countdown)
        countdown = countdown.next


cdef void end_job(Sim* sim, Unit* unit) noexcept nogil:
    """The unit has finished a job. Some clocks count that, and stops may have waited for it."""
    cdef Countdown* countdown = &unit.wear.first
    cdef Countdown* counter
    cdef int64_t stopped = unit.node.breakdown.stopped
    begin_next_stop(sim, &unit.wear)
    while countdown != NULL:
        counter = &countdown.cause.shared if countdown.cause.is_for_all else countdown
        if counter.cause.clock == CLOCK_JOBS and counter.owed == 0:
            counter.life -= 1
            if counter.life < 1e-9:
                fall_due(sim, counter)
        countdown = countdown.next
    if unit.node.breakdown.stopped != stopped:
        wake_after_edges(sim, unit.node)


cdef void reach_fixed_time(Sim* sim, void* target, int32_t timer) noexcept nogil:
    cdef Cause* cause = <Cause*>target
    sim.run.events += 1
    cause.turns += 1
    cdef double time = cause.start + cause.turns * cause.every
    if time <= sim.now:
        abort_run(sim, LOST_TO_ROUNDING, cause.breakdown.node, cause.every)
    set_edge_timer(sim, timer, time, EARLY)
    if cause.is_for_all:
        fall_due(sim, &cause.shared)
    else:
        fall_due_at_each_unit(sim, cause)
    wake_after_edges(sim, cause.breakdown.node)

# The causes of a node's downtime, and how the time lost is shared out among them.

cpdef enum CauseClock:
    CLOCK_CALENDAR
    CLOCK_BUSY   # only working time counts
    CLOCK_JOBS   # only services ended count
    CLOCK_FIXED  # it is due at fixed times

cdef struct Cause:
    Breakdown* breakdown
    CauseClock clock
    bint is_deferred
    bint is_for_all
    bint is_planned
    Value* mtbf
    Value* mttr
    Demand* crew
    double start       # of a fixed clock, with the next three
    double every
    int64_t turns
    int32_t timer
    Countdown shared   # of a stop for all units, with the next two
    int64_t working
    int64_t awaited    # units that have yet to stop
    int64_t stops
    int64_t stopped    # units that it keeps down now
    double lost        # its part of the breakdown's `shared_out`

cdef struct Breakdown:
    int64_t failures
    SampleBuffer repairs
    Node* node
    int32_t count
    Cause* causes
    bint always_defers
    Wear shared        # the stops for all units, which take turns as those of one unit do
    Unit* first_unit
    Unit* last_unit
    int64_t units
    int64_t stopped
    double shared_out  # the time lost up to the last change in the causes' units
    # Time on duty that stops have taken, and all time, summed over the node's units. A node that
    # keeps no such sums of its own has them from `on_duty` and `down`.
    FigureReader lost_time
    FigureReader unit_time
    bint on_duty
    Level down


cdef int read_breakdown(
    Reader reader, Node* node, Breakdown* breakdown, dict node_row, int64_t units
) except -1:
    """The row has one cause, or a list of them."""
    cdef int32_t i
    if "breakdown" not in node_row:
        return 0
    rows = node_row.pop("breakdown")
    rows = (rows,) if isinstance(rows, dict) else tuple(rows)
    breakdown.node, breakdown.count, node.breakdown = node, length(rows, 1), breakdown
    breakdown.lost_time, breakdown.unit_time = time_stopped, time_of_units
    breakdown.causes = <Cause*>reserve(reader, breakdown.count, sizeof(Cause))
    node.features |= BREAKS | UNITS_CAN_BLOCK
    for i in range(breakdown.count):
        breakdown.causes[i].breakdown = breakdown
        read_cause(reader, &breakdown.causes[i], fields_of(rows[i]))
    reader.sim.run.repairable += units * breakdown.count
    return 0


cdef int read_cause(Reader reader, Cause* cause, dict row) except -1:
    cdef Node* node = cause.breakdown.node
    cause.clock = member("CauseClock", "clock_" + row.pop("clock", "calendar"))
    if "every" in row or cause.clock == CLOCK_FIXED:
        cause.clock, cause.every = CLOCK_FIXED, amount(row.pop("every"))
        cause.start = amount(row.pop("start", cause.every))
        require(cause.every > 0 and cause.start + cause.every < INFINITY, "a bad period")
    else:
        cause.mtbf = number_at(reader, row.pop("mtbf"))
    cause.mttr = number_at(reader, row.pop("mttr"))
    cause.is_deferred, cause.is_for_all = row.pop("defer", False), row.pop("all", False)
    cause.is_planned = row.pop("planned", False)
    if row.get("needs"):
        cause.crew = read_demand(reader, node, row, True)
        cause.crew.grant = grant_repair
    if cause.is_deferred or cause.clock == CLOCK_JOBS:
        node.features |= STOPS_AFTER_JOBS
    row.pop("needs", None)
    row.pop("name", None)
    return require_all_read(row)


cdef bint only_work_wears(Breakdown* breakdown) noexcept nogil:
    """Whether a unit that is never used never stops."""
    cdef Cause* cause
    cdef int32_t i
    for i in range(breakdown.count):
        cause = &breakdown.causes[i]
        if cause.is_for_all or cause.clock == CLOCK_CALENDAR or cause.clock == CLOCK_FIXED:
            return False
    return True


cdef void set_breakdown_on_duty(Sim* sim, Breakdown* breakdown, bint on_duty) noexcept nogil:
    breakdown.on_duty = on_duty
    level_set(&breakdown.down, sim.now, breakdown.stopped * on_duty)


cdef inline void count_stopped(Sim* sim, Cause* cause, int change) noexcept nogil:
    cdef Breakdown* breakdown = cause.breakdown
    if breakdown.count > 1:
        share_out(sim, breakdown)
    cause.stopped += change
    breakdown.stopped += change
    level_set(&breakdown.down, sim.now, breakdown.stopped * breakdown.on_duty)


cdef void share_out(Sim* sim, Breakdown* breakdown) noexcept nogil:
    cdef double lost = breakdown.lost_time(sim, breakdown.node)
    cdef int32_t i
    for i in range(breakdown.count):
        breakdown.causes[i].lost = part_of_loss(&breakdown.causes[i], lost)
    breakdown.shared_out = lost


cdef double part_of_loss(Cause* cause, double lost) noexcept nogil:
    """Where only some of the stopped units count as on duty, each cause has its proportion."""
    cdef Breakdown* breakdown = cause.breakdown
    if breakdown.count == 1:
        return lost
    if cause.stopped == 0:
        return cause.lost
    return cause.lost + (lost - breakdown.shared_out) * cause.stopped / breakdown.stopped


cdef double time_stopped(Sim* sim, void* node) noexcept nogil:
    return level_area(&(<Node*>node).breakdown.down, sim.now)


cdef double time_of_units(Sim* sim, void* node) noexcept nogil:
    return (<Node*>node).breakdown.units * window_length(sim)


cdef double cause_share(Sim* sim, void* cause) noexcept nogil:
    cdef Breakdown* breakdown = (<Cause*>cause).breakdown
    cdef double lost = part_of_loss(<Cause*>cause, breakdown.lost_time(sim, breakdown.node))
    return as_share(ratio(lost, breakdown.unit_time(sim, breakdown.node)))


cdef double time_lost_to(Sim* sim, Breakdown* breakdown, bint is_planned) noexcept nogil:
    cdef double lost = 0, total = 0
    cdef int32_t i
    if breakdown.count:
        lost = breakdown.lost_time(sim, breakdown.node)
    for i in range(breakdown.count):
        if breakdown.causes[i].is_planned == is_planned:
            total += part_of_loss(&breakdown.causes[i], lost)
    return total


cdef void clear_cause_figures(Sim* sim, Breakdown* breakdown) noexcept nogil:
    cdef int32_t i
    breakdown.shared_out = 0
    clear_level(sim, &breakdown.down)
    for i in range(breakdown.count):
        breakdown.causes[i].stops, breakdown.causes[i].lost = 0, 0


cdef Cause* cause_at(Reader reader, node, position) except NULL:
    cdef Breakdown* breakdown = node_at(reader, node).breakdown
    require(breakdown != NULL, "a node has no causes")
    return &breakdown.causes[whole(position, 0, breakdown.count - 1)]


cdef Cause a_cause
cdef NodeType* CAUSE = node_type("cause", &a_cause, 0, 0)
del TYPES_BY_NAME["cause"]
figure(CAUSE, "count", "count", read_count, &a_cause.stops)
figure(CAUSE, "share", "share", cause_share, &a_cause)

# Timetables: shifts, schedules and rates.

cdef struct Timetable:
    int32_t count
    double* offsets  # ascending from 0
    double* values
    double period    # 0 if it does not repeat
    int64_t cycle    # with `step`, the step in force
    int32_t step
    int32_t timer
    Phase phase      # of its edges


cdef Timetable* read_timetable(Reader reader, row, double lowest, double highest) except? NULL:
    """The row is (period, offsets, values), or None."""
    if row is None:
        return NULL
    cdef Timetable* table = <Timetable*>reserve(reader, 1, sizeof(Timetable))
    cdef int32_t i, count
    period, offsets, values = row
    table.period = amount(period)
    table.offsets = instants(reader, offsets, &table.count)
    table.values = numbers(reader, values, &count)
    require(0 < count == table.count and table.offsets[0] == 0, "a timetable is incomplete")
    require(
        table.period == 0 or table.offsets[count - 1] <= table.period < INFINITY, "a bad period"
    )
    for i in range(count):
        require(lowest <= table.values[i] <= highest, "a timetable's value is out of range")
    return table


cdef inline double step_start(const Timetable* table) noexcept nogil:
    return table.cycle * table.period + table.offsets[table.step]


cdef double step_end(const Timetable* table) noexcept nogil:
    """It is worked out from whole cycles, so no error adds up from one edge to the next."""
    if table.step + 1 < table.count:
        return table.cycle * table.period + table.offsets[table.step + 1]
    return (table.cycle + 1) * table.period if table.period > 0 else INFINITY


cdef void advance_step(Timetable* table) noexcept nogil:
    table.step += 1
    if table.step == table.count:
        table.cycle, table.step = table.cycle + 1, 0


cdef double start_timetable(
    Sim* sim, Timetable* table, Handler handler, void* target
) noexcept nogil:
    """Returns the value at time 0. The handler is called at each edge, and calls `cross_edge`."""
    table.cycle = table.step = 0
    table.timer = new_timer(sim, EDGES, handler, target)
    await_edge(sim, table, NULL)
    return table.values[0]


cdef void await_edge(Sim* sim, Timetable* table, Node* node) noexcept nogil:
    if table.period > 0 and table.step == table.count - 1:
        if table.values[table.step] == table.values[0]:
            advance_step(table)  # the turn of the period is no edge
    cdef double time = step_end(table)
    if isinf(time):
        cancel(sim, EDGES, table.timer)
        return
    if time <= sim.now:
        stand_still(sim, node)
    set_edge_timer(sim, table.timer, max(time, sim.now), table.phase)


cdef inline bint cross_edge(Sim* sim, Timetable* table, Node* node) noexcept nogil:
    """Go on to the next step, and return whether its value differs."""
    cdef double before = table.values[table.step]
    advance_step(table)
    await_edge(sim, table, node)
    sim.run.events += table.values[table.step] != before
    return table.values[table.step] != before


cdef int64_t available_at_start(Sim* sim, Node* node, int64_t otherwise) noexcept nogil:
    """Start the node's shifts or schedule, if it has any."""
    if node.timetable == NULL:
        return otherwise
    return <int64_t>start_timetable(sim, node.timetable, change_shift, node)


cdef void change_shift(Sim* sim, void* target, int32_t _) noexcept nogil:
    cdef Node* node = <Node*>target
    if cross_edge(sim, node.timetable, node):
        node.type.set_available(sim, node, <int64_t>node.timetable.values[node.timetable.step])
        wake_after_edges(sim, node)


cdef int64_t highest_to_come(Node* node, int64_t present_value) noexcept nogil:
    """The most that will ever be available at a node."""
    cdef Timetable* table = node.timetable
    cdef double highest = present_value
    cdef int32_t i
    if node.condition != NULL:
        return MOST_ITEMS
    if table != NULL:
        for i in range(0 if table.period > 0 else table.step, table.count):
            highest = max(highest, table.values[i])
    return <int64_t>highest


cdef double longest_stretch(const Timetable* table) noexcept nogil:
    """The longest time for which a repeating timetable stays above 0."""
    cdef double longest = 0, stretch = 0, end
    cdef int32_t turn, step
    if table == NULL or table.period == 0:
        return INFINITY
    for turn in range(2):
        for step in range(table.count):
            end = table.offsets[step + 1] if step + 1 < table.count else table.period
            stretch = stretch + (end - table.offsets[step]) if table.values[step] > 0 else 0
            longest = max(longest, stretch)
    return longest if longest < 1.5 * table.period else INFINITY

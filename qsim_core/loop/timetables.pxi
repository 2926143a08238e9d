# Timetables, and what happens once all the edges of an instant have taken effect.

cdef struct Timetable:
    int32_t count
    double* offsets  # ascending from 0
    double* values
    double period    # 0 if it does not repeat
    int64_t cycle    # with `step`, the step in force
    int32_t step
    int32_t timer


cdef inline double step_start(const Timetable* table) noexcept nogil:
    return table.cycle * table.period + table.offsets[table.step]


cdef double step_end(const Timetable* table) noexcept nogil:
    """An edge is worked out from whole cycles, so no error adds up from one to the next."""
    if table.step + 1 < table.count:
        return table.cycle * table.period + table.offsets[table.step + 1]
    return (table.cycle + 1) * table.period if table.period > 0 else INFINITY


cdef void advance_step(Timetable* table) noexcept nogil:
    table.step += 1
    if table.step == table.count:
        table.cycle, table.step = table.cycle + 1, 0


cdef double start_timetable(Sim* sim, Node* node, double otherwise) noexcept nogil:
    """The node's value at time 0."""
    cdef Timetable* table = node.timetable
    if table == NULL:
        return otherwise
    table.cycle = table.step = 0
    table.timer = new_timer(sim, EDGES, TIMETABLE_CHANGES, node)
    await_edge(sim, node)
    return table.values[0]


cdef void await_edge(Sim* sim, Node* node) noexcept nogil:
    cdef Timetable* table = node.timetable
    if table.period > 0 and table.step == table.count - 1:
        if table.values[table.step] == table.values[0]:
            advance_step(table)  # the turn of the period is no edge
    cdef double time = step_end(table)
    if isinf(time):
        cancel(sim, EDGES, table.timer)
        return
    if time <= sim.now:
        stand_still(sim, node)
    set_edge_timer(sim, table.timer, TIMETABLE_CHANGES, max(time, sim.now))


cdef bint reach_edge(Sim* sim, Node* node) noexcept nogil:
    """Returns whether anything changed."""
    cdef Timetable* table = node.timetable
    cdef double before = table.values[table.step]
    advance_step(table)
    await_edge(sim, node)
    if table.values[table.step] == before:
        return False
    set_availability(sim, node, <int64_t>table.values[table.step])
    return True


cdef void set_availability(Sim* sim, Node* node, int64_t amount) noexcept nogil:
    """How much of a node may work: units, capacity, or 1 or 0 for a shift."""
    if is_server(node):
        set_on_duty(sim, <Server*>node, amount)
    elif node.type == RESOURCE:
        set_capacity(sim, <Resource*>node, amount)
    elif node.type == CONVEYOR:
        set_belt_on_duty(sim, <Conveyor*>node, amount > 0)
    elif node.type == GATE:
        set_open(sim, <Gate*>node, amount > 0)
    stir_at_edge(sim, node)


cdef void stir(Sim* sim, Node* node) noexcept nogil:
    """Note that a node must see what it can start."""
    if node.stirred:
        return
    node.stirred, node.next_stirred = True, NULL
    if sim.first_stirred == NULL:
        sim.first_stirred = node
    else:
        sim.last_stirred.next_stirred = node
    sim.last_stirred = node


cdef void stir_at_edge(Sim* sim, Node* node) noexcept nogil:
    if sim.first_stirred == NULL:
        set_edge_timer(sim, sim.settling_timer, EDGES_DONE, sim.now)
    stir(sim, node)


cdef void serve_stirred(Sim* sim) noexcept nogil:
    cdef int64_t low = sim.agenda.size
    cdef Node* node
    while sim.first_stirred != NULL:
        node = sim.first_stirred
        sim.first_stirred, node.stirred = node.next_stirred, False
        if node.type == SERVER:
            serve_any(sim, <Server*>node)
        if node.first_refused != NULL or node.type == GATE:
            put_on_agenda(sim, node)
    # The agenda is a stack, and the node stirred first goes first.
    cdef Node** nodes = <Node**>sim.agenda.items
    cdef int64_t high = sim.agenda.size - 1
    while low < high:
        nodes[low], nodes[high] = nodes[high], nodes[low]
        low, high = low + 1, high - 1


cdef void settle(Sim* sim) noexcept nogil:
    cancel(sim, EDGES, sim.settling_timer)
    serve_stirred(sim)
    meet_claims(sim)

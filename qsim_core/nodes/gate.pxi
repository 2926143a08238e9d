# The gate: a buffer that passes jobs on only while it is open, or while its condition holds.

cdef struct Gate:
    Node node
    Queue queue
    bint opens_first
    bint overtake   # any waiting job may pass, not only the first
    Level openness  # 1 or 0
    int64_t toggles


cdef int read_gate(Reader reader, Node* node, dict row) except -1:
    node.timetable = read_timetable(reader, row.pop("shifts", None), 0, 1)
    (<Gate*>node).opens_first, node.most_available = row.pop("open", True), MOST_ITEMS
    if "condition" in row:
        node.condition = read_level_condition(reader, node, row.pop("condition"), follow_condition)
        node.condition.holds_jobs, node.most_available = is_shut_on_jobs, -1
    (<Gate*>node).overtake = row.pop("overtake", False)
    node.features |= RANKED if (<Gate*>node).overtake else 0
    return read_buffer(reader, node, row)


cdef void reset_gate(Sim* sim, Node* node) noexcept nogil:
    (<Gate*>node).openness.value = available_at_start(sim, node, (<Gate*>node).opens_first)
    add_note(sim, ON_GATE, node, NULL, 0, (<Gate*>node).openness.value)


cdef void set_open(Sim* sim, Node* node, int64_t amount) noexcept nogil:
    cdef Gate* gate = <Gate*>node
    if (amount > 0) != gate.openness.value:
        gate.toggles += 1
        if rarely(sim.log.is_on):
            add_note(sim, ON_GATE, node, NULL, 0, amount > 0)
    level_set(&gate.openness, sim.now, amount > 0)


cdef bint follow_condition(Sim* sim, Condition* condition) noexcept nogil:
    """Jobs pass only in the condition's own turn, so that gates go in the order of the nodes."""
    cdef Node* node = condition.node
    if not condition.reads_job:
        set_open(sim, node, holds(sim, condition, NULL))
    if not condition.waiter.pending and (node.present or node.first_refused != NULL):
        wake_to_move(sim, node)
    return False


cdef bint gate_lets_pass(Sim* sim, Node* node, Job* job) noexcept nogil:
    """A condition is tested afresh for each job, so it sees what the one before has changed."""
    if node.condition == NULL:
        return (<Gate*>node).openness.value > 0
    return job == NULL or holds(sim, node.condition, job)


cdef Job* first_through_gate(Sim* sim, Node* node) noexcept nogil:
    if (<Gate*>node).overtake:
        return best_in_queue(sim, node, gate_lets_pass, NULL)
    cdef Job* job = first_in_buffer(sim, node)
    return job if job != NULL and gate_lets_pass(sim, node, job) else NULL


cdef bint is_shut_on_jobs(Sim* sim, Node* node) noexcept nogil:
    cdef Hop* hop = node.first_refused
    if node.features & PASSABLE:
        while hop != NULL and gate_lets_pass(sim, node, hop.job):
            hop = hop.later
        return hop != NULL
    return node.present and first_through_gate(sim, node) == NULL


cdef double open_fraction(Sim* sim, void* openness) noexcept nogil:
    return as_share(level_average(sim, openness))


cdef Gate a_gate
cdef NodeType* GATE = buffer_type("gate", &a_gate, sizeof(Gate))
GATE.read, GATE.reset, GATE.set_available, GATE.adjust = read_gate, reset_gate, set_open, set_open
GATE.lets_pass, GATE.next_to_leave = gate_lets_pass, first_through_gate
cleared_level(GATE, &a_gate.openness)
figure(GATE, "open", "count", read_number, &a_gate.openness.value)
figure(GATE, "open_fraction", "share", open_fraction, &a_gate.openness)
counter(GATE, "toggles", &a_gate.toggles)
figure(GATE, "passed", "count", read_count, &a_gate.node.completed)
level_figures(GATE, "queue", &a_gate.node.level)
counter(GATE, "reneged", &a_gate.queue.reneged)
tally(GATE, "wait", &a_gate.queue.waits)

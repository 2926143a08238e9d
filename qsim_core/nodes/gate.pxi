# The gate: a buffer that passes jobs on only while it is open.

cdef struct Gate:
    Node node
    Queue queue
    bint opens_first
    Level openness  # 1 or 0
    int64_t toggles


cdef int read_gate(Reader reader, Node* node, dict row) except -1:
    node.timetable = read_timetable(reader, row.pop("shifts", None), 0, 1)
    (<Gate*>node).opens_first, node.most_available = row.pop("open", True), MOST_ITEMS
    return read_buffer(reader, node, row)


cdef void reset_gate(Sim* sim, Node* node) noexcept nogil:
    (<Gate*>node).openness.value = available_at_start(sim, node, (<Gate*>node).opens_first)


cdef void set_open(Sim* sim, Node* node, int64_t amount) noexcept nogil:
    cdef Gate* gate = <Gate*>node
    gate.toggles += (amount > 0) != gate.openness.value
    level_set(&gate.openness, sim.now, amount > 0)


cdef bint gate_lets_pass(Sim* sim, Node* node, Job* job) noexcept nogil:
    return (<Gate*>node).openness.value > 0


cdef Job* first_through_gate(Sim* sim, Node* node) noexcept nogil:
    return first_in_buffer(sim, node) if gate_lets_pass(sim, node, NULL) else NULL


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

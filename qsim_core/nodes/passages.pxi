# The simple nodes: delay, sink, junction and gate.

cdef struct Delay:
    Node node
    Value* time
    Intake times

cdef struct Sink:
    Node node
    Intake cycles
    double first
    double last

cdef struct Junction:
    Node node
    bint is_room  # a server names it in `leaves`

# With no waiting place it is passed like a junction, while it is open.
cdef struct Gate:
    Node node
    bint is_open
    bint opens_first
    int64_t toggles
    Level openness


cdef inline void enter_delay(Sim* sim, Delay* delay, Job* job) noexcept nogil:
    take_in(sim, &delay.node, job)
    cdef double span = evaluate(sim, delay.time, &delay.node, job)
    observe(sim, &delay.times, span)
    if delay.node.features & WATCHED:
        job.start = sim.now
    set_timer(
        sim, WORK_ENDS, new_timer(sim, WORK_ENDS, DELAY_ENDS, job),
        after(sim, span, &delay.node, delay.time), WORK_END,
    )


cdef void end_delay(Sim* sim, Job* job, int32_t timer) noexcept nogil:
    cdef Heap* heap = &sim.lanes[<int>WORK_ENDS]
    cdef Node* node = job.node
    cdef Node* destination
    cdef uint64_t order = heap.timers[timer].order
    heap_release(heap, timer)
    count_completed(sim, node)
    if node.features & WATCHED:
        job.end = sim.now
    if node.held_up != NULL:
        append(&node.outbox, job)
    else:
        destination = place(sim, node, job)
        if destination == NULL:
            hold_refused(sim, node, job)
        else:
            let_go(sim, node, job)
            deliver(sim, destination, job)
    # A job that went on to a delay has taken the same timer, and saved a walk to the root.
    if heap.timers[timer].order == order:
        heap_cancel(heap, timer)


cdef inline void enter_sink(Sim* sim, Sink* sink, Job* job, int features) noexcept nogil:
    if rarely(sink.node.completed == 0):
        sink.first = sim.now
    sink.last = sim.now
    count_completed(sim, &sink.node)
    observe(sim, &sink.cycles, sim.now - job.born)
    if features & WATCHED:
        watch_cycle(sim, &sink.node, job)
    leave_model(sim, job)


cdef void pass_junction(Sim* sim, Node* node, Job* job) noexcept nogil:
    cdef Hold* hold
    node.completed += 1
    if node.type == GATE:
        log_passage(sim, node, job, COMPLETED, sim.now)
    elif (<Junction*>node).is_room:
        hold = hold_on(sim, job, node)
        if hold.amount == 0:
            hold.amount = 1
            count_inside(sim, node, 1)


cdef void count_inside(Sim* sim, Node* junction, int change) noexcept nogil:
    junction.present += change
    level_add(&junction.level, sim.now, change)


cdef inline bint is_closed_gate(const Node* node) noexcept nogil:
    return node.type == GATE and not (<Gate*>node).is_open


cdef void reset_gate(Sim* sim, Gate* gate) noexcept nogil:
    gate.is_open = start_timetable(sim, &gate.node, gate.opens_first) > 0
    gate.openness.value = gate.is_open


cdef void set_open(Sim* sim, Gate* gate, bint is_open) noexcept nogil:
    gate.toggles += is_open != gate.is_open
    gate.is_open = is_open
    level_set(&gate.openness, sim.now, is_open)

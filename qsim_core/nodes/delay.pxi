# The delay: it holds any number of jobs, each for its own time.

cdef struct Delay:
    Node node
    Value* time
    SampleBuffer times
    Buckets crowd  # for the ends of the jobs that enter while it holds very many

cdef enum:
    CROWDED = 2000
    FILLING = 50


cdef int read_delay(Reader reader, Node* node, dict row) except -1:
    (<Delay*>node).time = number_at(reader, row.pop("time"))
    (<Delay*>node).crowd.pages = new_pool(sizeof(Page))
    return 0


cdef void reset_delay(Sim* sim, Node* node) noexcept nogil:
    reset_buckets(&(<Delay*>node).crowd)


cdef inline bint is_crowded(const Sim* sim, const Node* node) noexcept nogil:
    """The heap never shrinks, so the jobs that a burst has yet to send count too."""
    return node.present > FILLING and node.present + sim.jobs.made - sim.wip.value > CROWDED


cdef void enter_delay(Sim* sim, Node* node, Job* job) noexcept nogil:
    cdef Delay* delay = <Delay*>node
    take_in(sim, node, job)
    cdef double span = evaluate(sim, delay.time, node, job)
    observe(sim, &delay.times, span)
    if node.features & OBSERVED:
        full(job).start = sim.now
    cdef double end = after(sim, span, node, delay.time)
    if is_crowded(sim, node) and end < INFINITY:
        if rarely(delay.crowd.timer < 0):
            delay.crowd.timer = new_timer(sim, WORK_ENDS, end_crowded_delay, delay)
        if add_to_buckets(sim, &delay.crowd, job, end):
            return
    set_timer(sim, WORK_ENDS, new_timer(sim, WORK_ENDS, end_delay, job), end, EARLY)


cdef void end_delay(Sim* sim, void* target, int32_t timer) noexcept nogil:
    cdef Heap* heap = heap_of(sim, WORK_ENDS)
    cdef uint64_t order = heap.timers[timer].order
    heap_release(heap, timer)
    finish_delay(sim, (<Job*>target).node, <Job*>target)
    # A job that went on to a delay has taken the same timer, which saves a walk to the root.
    if heap.timers[timer].order == order:
        heap_cancel(heap, timer)


cdef void end_crowded_delay(Sim* sim, void* delay, int32_t _) noexcept nogil:
    cdef Job* job = take_from_buckets(sim, &(<Delay*>delay).crowd)
    if job != NULL:
        finish_delay(sim, <Node*>delay, job)


cdef inline void finish_delay(Sim* sim, Node* node, Job* job) noexcept nogil:
    cdef Node* destination
    count_completed(sim, node)
    if node.features & (OBSERVED | WATCHED):
        full(job).end = sim.now
        note_change(sim, node)
    if node.held_up != NULL:
        append(&node.outbox, job)
    else:
        destination = find_destination(sim, node, job)
        if destination == NULL:
            hold_refused(sim, node, job)
        else:
            let_go(sim, node, job, COMPLETED)
            deliver(sim, destination, job)


cdef Delay a_delay
cdef NodeType* DELAY = node_type("delay", &a_delay, sizeof(Delay), SENDS_IN_ORDER)
DELAY.read, DELAY.enter, DELAY.job_waits_on = read_delay, enter_delay, room_vertex
DELAY.reset = reset_delay
figure(DELAY, "completed", "count", read_count, &a_delay.node.completed)
figure(DELAY, "throughput", "rate", read_rate, &a_delay.node.completed)
level_figures(DELAY, "inside", &a_delay.node.level)
tally(DELAY, "time", &a_delay.times)

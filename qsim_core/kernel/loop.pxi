# The event loop, and the stages that follow each event.

cdef enum:
    MOVES_AT_A_TIME = 4096


cdef inline Timer* first_timer(Heap* heap) noexcept nogil:
    return &heap.timers[heap.winners[1]]


cdef void run_events(Sim* sim) noexcept nogil:
    """Take ends of work and arrivals, until the barrier or the end of the budget."""
    cdef Heap* work = heap_of(sim, WORK_ENDS)
    cdef Heap* arrivals = heap_of(sim, ARRIVALS)
    cdef int64_t left = sim.budget
    cdef uint64_t ending, arrival, slot
    cdef void* source
    cdef Timer timer
    while left > 0:
        ending, arrival = work.times[1], arrivals.times[1]
        if rarely(min(ending, arrival) >= sim.barrier):
            break
        sim.now = from_bits(min(ending, arrival))
        left -= 1
        # The branch below cannot be predicted, so what each side needs first is fetched before it.
        # That gains 9% on a single queue.
        source, slot = first_timer(arrivals).target, work.winners[1]
        timer = work.timers[slot]
        # Work that ends goes first; but on a plain clock, whichever was scheduled first.
        if arrival < ending or (
            rarely(arrival == ending) and sim.plain_clock
            and first_timer(arrivals).order < first_timer(work).order
        ):
            dispatch_arrival(sim, source)
        elif timer.kind == SERVICE_ENDS:
            dispatch_service_end(sim, timer.owner, timer.target)
        else:
            (<Handler>timer.owner)(sim, timer.target, slot)
            look_ahead_in_calendar(sim, slot)
        if rarely(has_pending(sim)):
            work_off_pending(sim)
    sim.run.events += sim.budget - left
    sim.budget = left


cdef void look_ahead_in_calendar(Sim* sim, int32_t slot) noexcept nogil:
    heap_look_ahead(heap_of(sim, WORK_ENDS), slot)


cdef void take_edge(Sim* sim) noexcept nogil:
    """The handler counts the event, if anything has changed."""
    cdef Heap* edges = heap_of(sim, EDGES)
    cdef Timer timer = first_timer(edges)[0]
    sim.now = from_bits(edges.times[1])
    sim.budget -= 1
    (<Handler>timer.owner)(sim, timer.target, edges.winners[1])


cdef void settle_after_edges(Sim* sim) noexcept nogil:
    """Let nothing start or move until all the edges of this instant have taken effect."""
    if not is_settling(sim):
        set_edge_timer(sim, sim.settling_timer, sim.now, LATE)


cdef inline bint is_settling(Sim* sim) noexcept nogil:
    return is_set(sim, EDGES, sim.settling_timer)


cdef void wake_after_edges(Sim* sim, Node* node) noexcept nogil:
    settle_after_edges(sim)
    wake(sim, &node.waiter, START_WORK)
    note_change(sim, node)


cdef void wake_at_end_of_instant(Sim* sim, Node* node) noexcept nogil:
    """Have a node act when no event of this instant is left, first woken first."""
    if node.awaits_end_of_instant:
        return
    node.awaits_end_of_instant, node.next_to_load = True, NULL
    if sim.first_to_load == NULL:
        sim.first_to_load = node
    else:
        sim.last_to_load.next_to_load = node
    sim.last_to_load, sim.barrier = node, min(sim.barrier, bits_of(sim.now) + 1)


cdef void end_instant_at_a_node(Sim* sim) noexcept nogil:
    cdef Node* node = sim.first_to_load
    sim.first_to_load, node.awaits_end_of_instant = node.next_to_load, False
    sim.budget -= 1
    node.type.end_instant(sim, node)
    if not is_at_rest(sim):
        sim.run.last_move = sim.now


cdef void settle(Sim* sim, void* _, int32_t timer) noexcept nogil:
    """The first two stages, after the edges of an instant."""
    cancel(sim, EDGES, timer)
    update_watched_levels(sim)
    start_work(sim)
    grant_requests(sim)


cdef inline void start_work(Sim* sim) noexcept nogil:
    if pending_count(sim, START_WORK):
        start_work_at_woken_nodes(sim)


cdef void start_work_at_woken_nodes(Sim* sim) noexcept nogil:
    cdef int64_t low = pending_count(sim, MOVE_JOBS)
    cdef Node* node
    reverse_pending(sim, START_WORK, 0)
    while pending_count(sim, START_WORK):
        node = <Node*>pop_pending(sim, START_WORK)
        node.type.start_work(sim, node)
        if node.first_refused != NULL or node.features & GUARDED:
            wake_to_move(sim, node)
    reverse_pending(sim, MOVE_JOBS, low)


cdef void work_off_pending(Sim* sim) noexcept nogil:
    """The last two stages. A very long chain stops the loop, so the caller can be interrupted."""
    cdef int _
    for _ in range(MOVES_AT_A_TIME):
        if pending_count(sim, MOVE_JOBS):
            move_one_job(sim)
        elif pending_count(sim, TEST_CONDITIONS):
            test_one_condition(sim)
        else:
            return
    sim.barrier = 0

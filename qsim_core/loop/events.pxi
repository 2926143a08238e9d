# The event loop.

cdef enum:
    MOVES_AT_A_TIME = 4096


cdef inline Timer* first_timer(Heap* heap) noexcept nogil:
    return &heap.timers[heap.winners[1]]


cdef void run_events(Sim* sim) noexcept nogil:
    """Take work that ends and arrivals, until the barrier or the end of the budget."""
    cdef Heap* work = &sim.lanes[<int>WORK_ENDS]
    cdef Heap* arrivals = &sim.lanes[<int>ARRIVALS]
    cdef int64_t left = sim.budget
    cdef uint64_t ending, arrival, slot
    cdef Source* source
    cdef Timer timer
    while left > 0:
        ending, arrival = work.times[1], arrivals.times[1]
        if rarely(min(ending, arrival) >= sim.barrier):
            break
        sim.now = from_bits(min(ending, arrival))
        left -= 1
        # The branch below is a coin toss, so what each side needs first is fetched before it.
        # That gains 9% on a single queue.
        source, slot = <Source*>first_timer(arrivals).target, work.winners[1]
        timer = work.timers[slot]
        # Work that ends goes first; but on a plain clock, whichever was scheduled first.
        if arrival < ending or (
            rarely(arrival == ending) and sim.plain_clock
            and first_timer(arrivals).order < first_timer(work).order
        ):
            jobs_arrive(sim, source)
        else:
            end_work(sim, &timer, slot)
        if rarely(sim.agenda.size):
            work_off_agenda(sim)
    sim.run.events += sim.budget - left
    sim.budget = left


cdef inline void end_work(Sim* sim, Timer* timer, int32_t slot) noexcept nogil:
    if timer.kind != SERVICE_ENDS:
        end_other_work(sim, <Event>timer.kind, timer.target, slot)
        return
    cdef Unit* unit = <Unit*>timer.target
    cdef Server* server = <Server*>timer.owner
    if server.node.path == PLAIN_SERVER:
        end_service(sim, server, unit, 0)
    elif server.node.path == LINE_SERVER:
        end_line_service(sim, server, unit)
    elif server.node.path == DESK_SERVER:
        end_desk_service(sim, server, unit)
    else:
        end_any_service(sim, server, unit)


cdef void end_other_work(Sim* sim, Event event, void* target, int32_t slot) noexcept nogil:
    if event == DELAY_ENDS:
        end_delay(sim, <Job*>target, slot)
    elif event == SHARE_ENDS:
        end_share(sim, <Server*>target)
    elif event == LEG_ENDS:
        end_leg(sim, <Unit*>target)
    elif event == ITEM_ARRIVES:
        item_arrives(sim, <Conveyor*>(<Unit*>target).node)
    elif event == HEADWAY_ENDS:
        end_headway(sim, <Conveyor*>target)
    elif event == PATIENCE_ENDS:
        renege(sim, <Job*>target)
    else:
        make_pack(sim, <Combine*>target)
    heap_look_ahead(&sim.lanes[<int>WORK_ENDS], slot)


cdef void work_off_agenda(Sim* sim) noexcept nogil:
    """A very long chain of moves stops the loop, so that the caller can be interrupted."""
    cdef int _
    for _ in range(MOVES_AT_A_TIME):
        work_agenda(sim)
        if sim.agenda.size == 0:
            return
    sim.barrier = 0


cdef void take_edge(Sim* sim) noexcept nogil:
    cdef Heap* edges = &sim.lanes[<int>EDGES]
    cdef Timer timer = first_timer(edges)[0]
    sim.now = from_bits(edges.times[1])
    sim.budget -= 1
    if timer.kind == EDGES_DONE:
        settle(sim)
    elif timer.kind == TIMETABLE_CHANGES:
        sim.run.events += reach_edge(sim, <Node*>timer.target)
    else:
        sim.run.events += 1
        if timer.kind == UNIT_FAILS:
            fail_unit(sim, <Unit*>timer.target)
        else:
            end_repair(sim, <Unit*>timer.target)

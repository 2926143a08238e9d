# The event loop.

cdef enum:
    MOVES_AT_A_TIME = 4096


cdef void run_events(Sim* sim) noexcept nogil:
    """Take work that ends and arrivals, until the barrier or the end of the budget."""
    cdef Heap* work = &sim.lanes[<int>WORK_ENDS]
    cdef Heap* arrivals = &sim.lanes[<int>ARRIVALS]
    cdef int64_t left = sim.budget
    cdef Match ending, arrival
    cdef uint64_t time
    cdef Source* source
    cdef Timer timer
    while left > 0:
        ending, arrival = work.matches[1], arrivals.matches[1]
        time = min(ending.time, arrival.time)
        if rarely(time >= sim.barrier):
            break
        sim.now = from_bits(time)
        left -= 1
        # The branch below is a coin toss, so what either side needs first is fetched before it.
        source, timer = <Source*>arrivals.timers[arrival.slot].target, work.timers[ending.slot]
        load_now(source)
        load_now(timer.target)
        load_now(timer.owner)
        # Work that ends goes first; but on a plain clock, whichever was scheduled first.
        if arrival.time < ending.time or (
            rarely(arrival.time == ending.time and sim.plain_clock)
            and arrivals.timers[arrival.slot].order < work.timers[ending.slot].order
        ):
            jobs_arrive(sim, source)
        else:
            end_work(sim, &timer, ending.slot)
        if sim.agenda.size:
            work_off_agenda(sim)
    sim.run.events += sim.budget - left
    sim.budget = left


cdef inline void end_work(Sim* sim, Timer* timer, int32_t slot) noexcept nogil:
    cdef Unit* unit = <Unit*>timer.target
    cdef Server* server = <Server*>timer.owner
    if timer.kind != SERVICE_ENDS:
        end_other_work(sim, <Event>timer.kind, timer.target, slot)
    elif server.node.path == PLAIN_SERVER:
        end_service(sim, server, unit, 0)
    elif server.node.path == LINE_SERVER:
        end_line_service(sim, server, unit)
    elif server.node.path == DESK_SERVER:
        end_desk_service(sim, server, unit)
    else:
        end_any_service(sim, server, unit)


cdef void end_other_work(Sim* sim, Event event, void* target, int32_t slot) noexcept nogil:
    if event == DELAY_ENDS:
        heap_look_ahead(&sim.lanes[<int>WORK_ENDS])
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
    cdef Timer timer = edges.timers[edges.matches[1].slot]
    sim.now = from_bits(edges.matches[1].time)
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

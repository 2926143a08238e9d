# One run from its start to its end: the warm-up, the samples and the end.

cdef extern from *:
    const double FURTHEST_REACH "0x1p20"  # times the clock, before `sim.grain` is set anew

cpdef enum Ending:
    UNTIL_HORIZON
    UNTIL_EMPTY
    UNTIL_GOAL

cdef struct Run:
    # As the model says
    Ending rule
    double until
    double warmup
    int64_t max_events
    Node* counter        # of the goal
    double latest_stop   # of any source
    double last_edge     # of the timetables that do not repeat
    double cycle         # the time in which all the others come round together
    int64_t repairable   # units that can fail
    # As it goes
    bint started
    Ending ending
    double horizon
    double last_move
    bint is_at_rest        # for good, so that its horizon is its last move
    int64_t idle_firings   # of timed controllers, since the move at `idle_since`
    double idle_since
    int64_t events
    int64_t events_before  # the present window of statistics


cdef void start_run(Sim* sim, uint64_t seed) noexcept nogil:
    """Edges are scheduled first; then the nodes start up in the model's order."""
    cdef Run* run = &sim.run
    cdef int32_t i
    run.started, run.is_at_rest, run.idle_firings = False, False, 0
    if sim.has_logic and run.repairable:
        blank_nodes(sim)
    rewind(sim, seed)
    run.ending, run.horizon, run.last_move, run.events = run.rule, run.until, 0, 0
    sim.warm, sim.is_stopped, sim.log.muted = run.warmup == 0, False, False
    sim.settling_timer = new_timer(sim, EDGES, settle, NULL)
    start_variables(sim)
    for i in range(sim.node_count):
        reset_node(sim, sim.nodes[i])
    start_conditions(sim)
    clear_figures(sim)
    clear_samples(sim)
    for i in range(sim.node_count):
        sim.nodes[i].type.start(sim, sim.nodes[i])
    sim.budget -= 10 + sim.node_count + sim.jobs.made
    run.started = True


cdef void blank_nodes(Sim* sim) noexcept nogil:
    """A unit's first life is drawn as its node is reset, and may read a node that comes later.
    So all are reset once beforehand, with every expression taken as 1."""
    cdef int32_t i
    rewind(sim, 0)
    sim.is_blanking = True
    for i in range(sim.node_count):
        reset_node(sim, sim.nodes[i])
    sim.is_blanking = False


cdef void rewind(Sim* sim, uint64_t seed) noexcept nogil:
    """Forget the last run."""
    cdef int32_t i
    if sim.blocks != NULL:
        sim.blocks.is_running = False
    rewind_values(sim)
    clear_requests(sim)
    clear_pending(sim)
    sim.first_to_load = NULL
    for i in range(CALENDAR_COUNT):
        heap_clear(&sim.calendars[i])
    for i in range(sim.gauge_count):
        sim.gauges[i].level.value = 0
    pool_rewind(&sim.jobs)
    pool_rewind(&sim.previews)
    pool_rewind(&sim.links)
    pool_rewind(&sim.holds)
    pool_rewind(&sim.entries)
    pool_rewind(&sim.requests)
    pool_rewind(&sim.moves)
    pool_rewind(&sim.hops)
    sim.runs += 1
    sim.unit, sim.entering, sim.scanned, sim.there = -1, NULL, NULL, NULL
    sim.is_acting = sim.is_making = sim.is_blanking = False
    sim.orders.size = sim.rule_steps = sim.timed_rules = sim.timed_makers = 0
    sim.seed, sim.shared.state[0] = seed, <uint32_t>seed + (<uint32_t>seed == 0)
    sim.now = sim.grain = sim.wip.value = sim.still_since = sim.longest_repair = 0
    sim.sequence = sim.jobs_made = sim.refused = sim.still_steps = 0
    sim.window, sim.previous_kind, sim.jockey.job, sim.first_pack = 0, -1, NULL, INFINITY


cdef inline uint64_t next_move(Sim* sim) noexcept nogil:
    return min(heap_of(sim, WORK_ENDS).times[1], heap_of(sim, ARRIVALS).times[1])


cdef inline bint is_at_rest(Sim* sim) noexcept nogil:
    """Whether nothing moves unless an edge makes it."""
    return next_move(sim) >= bits_of(INFINITY)


cdef bint run_on(Sim* sim) noexcept nogil:
    """Go on while the budget lasts, and return whether the run has reached its end."""
    cdef Run* run = &sim.run
    cdef uint64_t edge
    cdef int64_t moved
    cdef double pause, reach
    while sim.budget > 0:
        edge = heap_of(sim, EDGES).times[1]
        if has_pending(sim):
            if not is_settling(sim):
                moved = sim.moved
                work_off_pending(sim)
                sim.budget -= MOVES_AT_A_TIME if has_pending(sim) else 1
                if sim.moved != moved:
                    run.last_move = sim.now
                continue
        elif sim.is_stopped:
            return True
        elif sim.first_to_load != NULL:
            if min(edge, next_move(sim)) > bits_of(sim.now):
                end_instant_at_a_node(sim)
                continue
        elif run.ending != UNTIL_HORIZON and is_over(sim, edge):
            fix_horizon(sim)
            continue
        pause = min(run.horizon, next_sample_time(sim), INFINITY if sim.warm else run.warmup)
        reach = fmin(pause, FURTHEST_REACH * from_bits(min(edge, next_move(sim))))
        sim.grain = reach * GRAIN
        if min(edge, next_move(sim)) > bits_of(pause):
            sim.now = pause
            if pause == next_sample_time(sim):
                take_sample(sim)
            elif not sim.warm and pause == run.warmup:
                sim.warm = True
                clear_figures(sim)
            else:
                return True
        elif edge <= next_move(sim):
            pass_edge(sim)
        else:
            sim.barrier = min(edge, bits_of(reach if sim.first_to_load == NULL else sim.now) + 1)
            run_allowed_events(sim)
            run.last_move = sim.now
    return False


cdef inline void pass_edge(Sim* sim) noexcept nogil:
    """Take an edge. Work that it starts or stops counts as movement."""
    cdef bint was_at_rest = is_at_rest(sim)
    take_edge(sim)
    if was_at_rest != is_at_rest(sim):
        sim.run.last_move = sim.now

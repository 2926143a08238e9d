# One run from its start to its end: the warm-up, the samples and the rules for ending.

cdef enum Ending:
    AT_HORIZON
    WHEN_EMPTY
    AT_GOAL

cdef struct Run:
    # As the model says
    Ending rule
    double until
    double warmup
    int64_t max_events
    Node* counter        # of the goal
    double latest_stop
    double last_edge     # of the timetables that do not repeat
    double cycle         # the time in which all the others come round together
    int64_t repairable   # units that can fail
    # As it goes
    bint started
    Ending ending
    double horizon
    double last_move
    int64_t events
    int64_t events_before  # this window


cdef void start_run(Sim* sim, uint64_t seed) noexcept nogil:
    """Edges are scheduled first; then the nodes start up in the model's order."""
    cdef Run* run = &sim.run
    cdef Node* node
    cdef int32_t i
    rewind(sim, seed)
    run.ending, run.horizon, run.last_move, run.events = run.rule, run.until, 0, 0
    sim.warm, sim.goal_reached, sim.log.muted = run.warmup == 0, False, False
    sim.settling_timer = new_timer(sim, EDGES, EDGES_DONE, NULL)
    for i in range(sim.node_count):
        reset_node(sim, sim.nodes[i])
    clear_figures(sim)
    clear_samples(sim)
    for i in range(sim.node_count):
        node = sim.nodes[i]
        if node.features & MAKES_JOBS:
            start_source(sim, <Source*>node)
        elif is_server(node):
            admit_initial(sim, <Server*>node)
    sim.budget -= 10 + sim.node_count + sim.jobs.made
    run.started = True


cdef void rewind(Sim* sim, uint64_t seed) noexcept nogil:
    cdef Value* value = sim.stateful
    cdef int32_t i
    while value != NULL:
        value.turn, value.cursor, value.end = 0, NULL, NULL
        if value.sampler != NULL:
            value.sampler.seeded = False
        value = value.older
    cdef Claimant* claimant = sim.claimants
    while claimant != NULL:
        ordered_clear(&claimant.claims)
        claimant.listed, claimant = False, claimant.older
    for i in range(3):
        heap_clear(&sim.lanes[i])
    for i in range(sim.gauge_count):
        sim.gauges[i].level.value = 0
    pool_rewind(&sim.jobs)
    pool_rewind(&sim.ties)
    pool_rewind(&sim.holds)
    pool_rewind(&sim.entries)
    pool_rewind(&sim.exits)
    pool_rewind(&sim.stops)
    sim.seed, sim.shared.state[0] = seed, <uint32_t>seed + (<uint32_t>seed == 0)
    sim.now = sim.wip.value = sim.still_since = sim.longest_repair = 0
    sim.sequence = sim.jobs_made = sim.refused = sim.claims = sim.still_steps = 0
    sim.agenda.size, sim.window, sim.previous_kind = 0, 0, -1
    sim.first_stirred, sim.marked, sim.jockey.job = NULL, NULL, NULL


cdef void reset_node(Sim* sim, Node* node) noexcept nogil:
    node.present = node.waiting = 0
    connect(&node.ways, node.ways.value)
    node.first_refused = node.last_refused = NULL
    node.outbox.first, node.held_up, node.stirred, node.level.value = NULL, NULL, False, 0
    if is_server(node):
        reset_server(sim, <Server*>node)
    elif node.type == RESOURCE:
        reset_resource(sim, <Resource*>node)
    elif node.type == CONVEYOR:
        reset_conveyor(sim, <Conveyor*>node)
    elif node.type == FLEET:
        reset_fleet(sim, <Fleet*>node)
    elif node.type == GATE:
        reset_gate(sim, <Gate*>node)
    elif node.type == SEIZE:
        (<Seize*>node).claiming = 0
    elif node.type == COMBINE:
        reset_combine(sim, <Combine*>node)


cdef inline uint64_t next_move(Sim* sim) noexcept nogil:
    return min(sim.lanes[<int>WORK_ENDS].times[1], sim.lanes[<int>ARRIVALS].times[1])


cdef inline bint is_at_rest(Sim* sim) noexcept nogil:
    """Nothing moves unless an edge makes it."""
    return next_move(sim) >= bits_of(INFINITY)


cdef bint run_on(Sim* sim) noexcept nogil:
    """Go on while the budget lasts, and return whether the run has reached its end."""
    cdef Run* run = &sim.run
    cdef uint64_t edge
    cdef int64_t moves
    cdef double pause
    while sim.budget > 0:
        if sim.agenda.size:
            moves = sim.moves
            work_off_agenda(sim)
            sim.budget -= MOVES_AT_A_TIME if sim.agenda.size else 1
            if sim.moves != moves:
                run.last_move = sim.now
            continue
        if sim.goal_reached:
            return True
        edge = sim.lanes[<int>EDGES].times[1]
        if run.ending != AT_HORIZON and is_over(sim, edge):
            fix_horizon(sim)
            continue
        pause = min(run.horizon, next_sample_time(sim), INFINITY if sim.warm else run.warmup)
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
            sim.barrier = min(edge, bits_of(pause) + 1)
            run_allowed_events(sim)
            run.last_move = sim.now
    return False


cdef inline void pass_edge(Sim* sim) noexcept nogil:
    """Work that an edge starts or stops is movement too."""
    cdef bint was_at_rest = is_at_rest(sim)
    take_edge(sim)
    if was_at_rest != is_at_rest(sim):
        sim.run.last_move = sim.now

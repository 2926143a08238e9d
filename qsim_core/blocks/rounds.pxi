# The block engine's run. It has no calendar: each round takes one group of nodes after another
# to a common time, over all the jobs that come by then.
#
# It starts from the event loop's state at time 0, and writes its counts where the event loop has
# them. Rounds depend on the model and the seed alone, so no choice of outputs changes a bit.

cdef enum:
    USUAL_ARRIVALS = 512
    FEWEST_ARRIVALS = 16
    MOST_ROUND_EVENTS = 1 << 17


cdef inline bint takes_blocks(Sim* sim) noexcept nogil:
    return sim.blocks != NULL and sim.blocks.is_running


cdef bint hand_to_loop(Sim* sim) noexcept nogil:
    """After an error, whether the replication is to be repeated on the event loop. That then
    gives the figures, or the error with its time and its node."""
    if not takes_blocks(sim):
        return False
    sim.blocks.is_running = sim.run.started = False
    if sim.error.code == OUT_OF_MEMORY:
        return False
    if sim.error.code == TOO_MANY_JOBS and sim.blocks.is_rationed:
        return False
    empty_all_columns(sim.blocks)
    sim.blocks.has_declined, sim.budget = True, max(sim.budget, 1)
    return True


cdef void empty_all_columns(Blocks* blocks) noexcept nogil:
    cdef Columns* rows = blocks.columns
    while rows != NULL:
        empty_columns(rows)
        rows = rows.older


cdef inline void start_replication(Sim* sim, uint64_t seed) noexcept nogil:
    cdef bint tries_blocks = sim.blocks != NULL and not sim.blocks.has_declined
    if sim.blocks != NULL:
        sim.blocks.has_declined = False
    start_run(sim, seed)
    if tries_blocks:
        start_blocks(sim)


cdef void start_blocks(Sim* sim) noexcept nogil:
    cdef Blocks* blocks = sim.blocks
    cdef Flow* flow
    cdef int32_t i
    blocks.is_running = True
    empty_all_columns(blocks)
    blocks.jobs = blocks.sweeps = blocks.swept = blocks.next_group = 0
    blocks.arrivals = max(round_events(sim) // sim.node_count, FEWEST_ARRIVALS)
    for i in range(sim.node_count):
        flow = &blocks.flows[i]
        flow.times.cursor = flow.times.end = flow.chances.cursor = flow.chances.end = NULL
        flow.ready, flow.known, flow.tiny_spans, flow.was_ready = 0, -1, 0, 0
        flow.waiting = flow.working = flow.present = Level(0, 0, 0, 0)
        if flow.desk != NULL:
            start_desk(flow)
        elif flow.machine != NULL:
            start_machine(sim, flow)
        elif flow.node.features & MAKES_JOBS:
            start_arrivals(sim, flow)


cdef inline int64_t round_events(Sim* sim) noexcept nogil:
    """The events to aim for: enough to pay for calling on every node, yet within the cache."""
    cdef int64_t nodes = sim.node_count
    return max(min(USUAL_ARRIVALS * nodes, MOST_ROUND_EVENTS), 2 * FEWEST_ARRIVALS * nodes)


cdef bint run_rounds(Sim* sim) noexcept nogil:
    """Go on while the budget lasts, and return whether the run has reached its end."""
    cdef Blocks* blocks = sim.blocks
    cdef int64_t events
    while sim.budget > 0:
        if blocks.next_group == 0:
            begin_round(sim)
        events = sim.run.events
        run_group(sim, &blocks.groups[blocks.next_group])
        sim.budget -= 1 + (sim.run.events - events) // 2
        blocks.next_group += 1
        sim.now = blocks.began
        if blocks.next_group == blocks.group_count and end_round(sim):
            finish_blocks(sim)
            return True
    return False


cdef void begin_round(Sim* sim) noexcept nogil:
    cdef Blocks* blocks = sim.blocks
    cdef double horizon = min(sim.run.horizon, INFINITY if sim.warm else sim.run.warmup)
    cdef int32_t i
    blocks.began, blocks.events_before = sim.now, sim.run.events
    for i in range(blocks.source_count):
        horizon = list_arrivals(sim, blocks.sources[i], horizon)
    blocks.horizon, blocks.first_point = horizon, sim.rows.sampled
    while next_sample_time(sim) <= horizon and next_sample_time(sim) < INFINITY:
        take_sample(sim)


cdef inline void run_group(Sim* sim, FlowGroup* group) noexcept nogil:
    cdef Flow* flow = group.flows[0]
    if group.kind == GROUP_LINE:
        run_line(sim, group)
    elif group.kind == GROUP_CYCLE:
        run_cycle(sim, group)
    elif flow.node.features & MAKES_JOBS:
        run_source(sim, flow)
    elif flow.inbox.rows.tail == 0 and flow.node.present == 0:
        return
    elif flow.node.type == SERVER:
        run_server(sim, flow)
    elif flow.node.type == SINK:
        run_sink(sim, flow)
    elif flow.node.type == DELAY:
        run_delay(sim, flow)
    else:
        pass_junction_rows(sim, flow, INFINITY)


cdef bint end_round(Sim* sim) noexcept nogil:
    """Returns whether the run is over."""
    cdef Blocks* blocks = sim.blocks
    cdef Run* run = &sim.run
    cdef Times entries = take_times(sim, &blocks.wip.ups)
    cdef int32_t i
    track(sim, &sim.wip, blocks.wip.probe, entries, take_times(sim, &blocks.wip.downs))
    for i in range(sim.gauge_count):
        follow_gauge(sim, &sim.gauges[i], &blocks.gauges[i])
    blocks.next_group = 0
    size_next_round(sim, run.events - blocks.events_before)
    check_events(sim)
    if run.ending == UNTIL_EMPTY and sim.wip.value == 0 and have_sources_ended(blocks):
        run.ending, run.horizon = UNTIL_HORIZON, max(run.last_move, run.latest_stop)
    sim.now = min(blocks.horizon, run.horizon)
    if sim.now == INFINITY:
        decline(sim)
    if not sim.warm and sim.now == run.warmup:
        close_windows(sim)
        sim.warm = True
        clear_figures(sim)
    return sim.now == run.horizon


cdef inline void size_next_round(Sim* sim, int64_t events) noexcept nogil:
    """A delay looks at all its jobs in each round, so rounds also grow with the jobs inside."""
    cdef int64_t wanted = max(round_events(sim), <int64_t>sim.wip.value // 2)
    if 4 * events < wanted:
        sim.blocks.arrivals = min(2 * sim.blocks.arrivals, MOST_ROUND_EVENTS)
    elif events > 2 * wanted:
        sim.blocks.arrivals = max(sim.blocks.arrivals // 2, FEWEST_ARRIVALS)


cdef inline void check_events(Sim* sim) noexcept nogil:
    if sim.run.rule != UNTIL_HORIZON and sim.run.events >= sim.run.max_events:
        decline(sim)


cdef bint have_sources_ended(const Blocks* blocks) noexcept nogil:
    cdef const Flow* flow
    cdef int32_t i
    for i in range(blocks.source_count):
        flow = blocks.sources[i]
        if flow.ready < INFINITY or flow.pending.next < flow.pending.tail:
            return False
    return True


cdef void close_windows(Sim* sim) noexcept nogil:
    cdef int32_t i
    for i in range(sim.node_count):
        if sim.nodes[i].type == SERVER:
            close_window(sim, &sim.blocks.flows[i])


cdef void finish_blocks(Sim* sim) noexcept nogil:
    cdef Blocks* blocks = sim.blocks
    cdef int64_t i, point
    cdef Node* node
    close_windows(sim)
    check_events(sim)
    for i in range(sim.node_count):
        node = sim.nodes[i]
        if blocks.flows[i].tiny_spans:  # the clock may be too coarse
            if not sim.warm or 2 * blocks.flows[i].tiny_spans >= node.completed + node.present:
                decline(sim)
    for point in range(blocks.first_point, sim.rows.sampled):
        for i in range(sim.plan.probe_count if sim.plan.grid[point] > sim.now else 0):
            row_of_series(sim)[i * sim.plan.point_count + point] = NAN
    blocks.runs += 1


cdef int64_t count_new_inside(Sim* sim) noexcept nogil:
    """Of a model that needs no jobs: those inside that were born in this window."""
    cdef double start = sim.window_start if sim.run.warmup else -1
    cdef int64_t inside = 0, i, k
    cdef Flow* flow
    if start < 0:
        return <int64_t>sim.wip.value
    for i in range(sim.node_count):
        flow = &sim.blocks.flows[i]
        if flow.machine != NULL:
            inside += born_after(&flow.machine.leaves, flow.node.present, start)
        elif not flow.node.features & MAKES_JOBS:
            inside += born_after(&flow.ends, flow.ends.tail - flow.ends.head, start)
            inside += born_after(&flow.pending, flow.pending.tail, start)
        for k in range(flow.desk.ends.used if flow.desk != NULL else 0):
            if heap_time(&flow.desk.ends, k) < UNSET:
                inside += (<Seat*>flow.desk.seats.items)[k].job > start
    return inside


cdef int64_t born_after(const Columns* rows, int64_t count, double time) noexcept nogil:
    cdef int64_t found = 0, i
    for i in range(rows.head, rows.head + count):
        found += rows.job[i] > time
    return found

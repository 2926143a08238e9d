# The server: a job enters, waits, is served on a unit and leaves.

# Time integrals of a server's counts. Those after `working` stay 0 while nothing stalls, so a
# server gives the same bits whichever of its inlined copies runs.
cdef struct Books:
    double since
    double waiting
    double working
    int64_t most_waiting
    int64_t most_present
    double stalled   # jobs present that neither wait nor are being served
    double blocked
    double down
    double added     # units beyond the model's own number
    double off_duty

cdef struct ServerCounts:
    int64_t arrived
    int64_t reneged
    int64_t balked
    int64_t overflowed
    int64_t preemptions
    int64_t setups

cdef struct Server:
    Node node
    JobList line
    Feed service
    Unit* freed_last
    Intake waits
    Intake services
    Intake responses
    Books books
    int64_t count[UNIT_STATES]
    ServerCounts counts
    Bitmap taken
    Unit** units
    int64_t in_play

    int64_t base_staff   # `units` in the model, or the top of its schedule
    int64_t staff        # the same, as a stepped simulation has set it
    int64_t size         # the most it has been
    int64_t on_duty
    int64_t room_for
    int64_t initial
    bint by_shift        # its timetable says on or off, not how many
    Interruption on_close
    Ordered started      # units with unfinished jobs, if a drop may interrupt them
    Ordered parked
    Breakdown* breakdown

    Discipline discipline
    Ordered ranked_line
    Value* ordering      # the attribute of `lowest`, or the exponential clock of `random`
    double clock         # of `random`, or the service that each job has had under `sharing`
    Claimant* claimant
    Entry* last_claiming  # the jobs of the line up to this one have claims
    int64_t claiming
    Interruption preempt
    Ordered victims
    Value* setup
    Value* own_service   # the attribute `service`
    Value* patience
    Value* renege_route
    Value* balk_chance
    Value* balk_draw
    Value* balk_route
    Value* overflow
    Jockeying* jockeying
    NodeSet leaves
    int32_t timer        # of `sharing`
    double shared_since
    int64_t sharing


cdef inline bint is_server(const Node* node) noexcept nogil:
    return node.type == SERVER or node.type == SHARER


cdef void reset_server(Sim* sim, Server* server) noexcept nogil:
    cdef int64_t i
    for i in range(server.in_play if server.node.features & NUMBERED else 0):
        clear_bit(&server.taken, i)
    server.in_play = server.claiming = server.sharing = 0
    connect(&server.service, server.service.value)
    server.staff = server.size = server.base_staff
    make_room_for_units(sim, server, server.size if server.node.type == SERVER else 0)
    memset(server.count, 0, sizeof(server.count))
    server.count[<int>FREE] = server.size
    server.line.first, server.freed_last, server.last_claiming, server.clock = NULL, NULL, NULL, 0
    ordered_clear(&server.ranked_line)
    ordered_clear(&server.started)
    ordered_clear(&server.parked)
    ordered_clear(&server.victims)
    server.on_duty = on_duty_at(
        server, <int64_t>start_timetable(sim, &server.node, server.base_staff)
    )
    if server.node.type == SHARER:
        server.timer = new_timer(sim, WORK_ENDS, SHARE_ENDS, server)
        server.shared_since = 0
    age_all_units(sim, server)


cdef void admit_initial(Sim* sim, Server* server) noexcept nogil:
    cdef Job* job
    cdef int64_t _
    for _ in range(server.initial):
        job = new_job(sim, sim.default_kind, 0)
        job.born = 0
        assign(sim, sim.kinds[job.kind].defaults, &server.node, job)
        enter_model(sim, job)
        deliver_anywhere(sim, &server.node, job)


cdef inline void note_arrival(Sim* sim, Server* server, Job* job, int features) noexcept nogil:
    touch(sim, server, features)
    server.counts.arrived += 1
    count_in(sim, &server.node, job, features)
    if features & JOCKEYS and job == sim.jockey.job:
        job.entered = sim.jockey.entered


cdef inline void enter_server(Sim* sim, Server* server, Job* job, int features) noexcept nogil:
    note_arrival(sim, server, job, features)
    cdef double deadline = draw_on_entry(sim, server, job, features) if features & RANKED else 0
    if not features & NEEDS and startable(server, features) > 0:
        start(sim, server, take_free_unit(sim, server, features), job, features)
    elif features & RANKED:
        wait_in_rank(sim, server, job, deadline)
    else:
        append(&server.line, job)
        count_waiting(sim, &server.node, job, 1, features)


cdef bint starts_at_once(Sim* sim, Server* server, Job* job) noexcept nogil:
    cdef int features = server.node.features
    cdef double rank = INFINITY if job == NULL else job.rank
    if startable(server, features) > server.claiming:
        return not features & NEEDS or fits(sim, server.claimant, rank, INT64_MAX)
    if not features & PREEMPTS or server.claiming:
        return False
    if victim_for(sim, server, server.node.top_refused if job == NULL else job.priority) == NULL:
        return False
    return not features & NEEDS or inherits_needs(server.claimant, rank)


cdef inline Job* next_in_line(Sim* sim, Server* server, int features) noexcept nogil:
    cdef Job* job
    if features & RANKED:
        return leave_line(sim, server, <Job*>server.ranked_line.first.item, True)
    job = pop_first(&server.line)
    count_waiting(sim, &server.node, job, -1, features)
    return job


cdef inline bint has_line(const Server* server, int features) noexcept nogil:
    return server.ranked_line.first != NULL if features & RANKED else server.line.first != NULL


cdef inline void serve(Sim* sim, Server* server, int features) noexcept nogil:
    """Start whatever can start. With needs that only makes claims, for the caller to meet."""
    cdef Job* job
    if features & PAUSES:
        resume_parked(sim, server)
    if features & NEEDS:
        match_claims_to_units(sim, server)
        return
    while has_line(server, features) and startable(server, features) > 0:
        job = next_in_line(sim, server, features)
        start(sim, server, take_free_unit(sim, server, features), job, features)


cdef void serve_any(Sim* sim, Server* server) noexcept nogil:
    touch(sim, server, server.node.features)
    serve(sim, server, server.node.features)


cdef inline double draw_service(Sim* sim, Server* server, Job* job, int features) noexcept nogil:
    if features & OWN_SERVICE:
        if job.step != NULL and job.step.node == &server.node and job.step.service != NULL:
            return evaluate(sim, job.step.service, &server.node, job)
        if not isnan(read_key(sim, server.own_service.key, job)):
            return work_out(sim, server.own_service, &server.node, job)
        if server.service.value == NULL:
            fail(sim, NO_SERVICE, &server.node, sim.kinds[job.kind].label)
    return take(sim, &server.service, &server.node, job)


cdef inline void note_start(Sim* sim, Server* server, Job* job, int features) noexcept nogil:
    observe(sim, &server.waits, sim.now - job.entered)
    if features & WATCHED:
        watch_start(sim, &server.node, job)
    if features & LEAVES:
        drop_holds(sim, job, &server.leaves)


cdef inline void start(Sim* sim, Server* server, Unit* unit, Job* job, int features) noexcept nogil:
    cdef double span
    unit.job = job
    if features & STALLS:
        unit.done = False
    if features & VICTIMS and not isnan(job.left):
        span = work_after_preemption(sim, server, job)
    else:
        note_start(sim, server, job, features)
        if not (features & RANKED and server.discipline == SHORTEST):
            job.service = draw_service(sim, server, job, features)
        span = job.service
    if features & WATCHED:
        job.unit = unit.index
    if features & (PAUSES | VICTIMS):
        unit.work = span
        list_service(sim, server, unit)
    if features & SETUPS:
        span += setup_time(sim, server, unit)
    run_unit(sim, server, unit, span, server.service.value, features)


cdef void start_any(Sim* sim, Server* server, Job* job) noexcept nogil:
    cdef int features = server.node.features
    start(sim, server, take_free_unit(sim, server, features), job, features)


cdef double setup_time(Sim* sim, Server* server, Unit* unit) noexcept nogil:
    cdef double span = unit.setup_left
    if unit.last_kind >= 0 and unit.last_kind != unit.job.kind:
        server.counts.setups += 1
        sim.previous_kind = unit.last_kind
        span = evaluate(sim, server.setup, &server.node, unit.job)
        sim.previous_kind = -1
    unit.last_kind, unit.setup_left = unit.job.kind, 0
    return span


cdef inline void run_unit(
    Sim* sim, Server* server, Unit* unit, double span, Value* origin, int features
) noexcept nogil:
    unit.due = after(sim, span, &server.node, origin)
    set_timer(sim, WORK_ENDS, unit.timer, unit.due, WORK_END)
    if features & BREAKS:
        start_wearing(sim, server.breakdown, unit, span)
    if features & PREEMPTS:
        enlist(&server.victims, &unit.as_victim, unit.job.priority, -unit.started, unit)


cdef inline void end_service(Sim* sim, Server* server, Unit* unit, int features) noexcept nogil:
    cdef Job* job = unit.job
    cdef Node* destination
    touch(sim, server, features)
    note_end(sim, server, job, features)
    if features & STALLS:
        unit.done = True
    if features & BREAKS:
        stop_wearing(sim, server.breakdown, unit)
    if features & PREEMPTS:
        delist(&server.victims, &unit.as_victim)
    if features & (PAUSES | VICTIMS):
        unlist_service(server, unit)
    if features & NEEDS:
        use_needs(sim, server.claimant, -1)
        keep_for_next_job(sim, server, unit)
        meet_claims(sim)
    destination = place(sim, &server.node, job)
    if destination == NULL:
        block(sim, server, unit)
    else:
        vacate(sim, server, unit, destination, features)
    # The timer that fired is still in the calendar: setting it again saves a walk to the root.
    if unit.state != WORKING:
        heap_cancel(&sim.lanes[<int>WORK_ENDS], unit.timer)


cdef inline void note_end(Sim* sim, Server* server, Job* job, int features) noexcept nogil:
    count_completed(sim, &server.node)
    observe(sim, &server.services, job.service)
    observe(sim, &server.responses, sim.now - job.entered)
    if features & WATCHED:
        watch_end(sim, &server.node, job)


cdef void block(Sim* sim, Server* server, Unit* unit) noexcept nogil:
    if not server.node.features & STALLS:
        server.node.features |= STALLS
        choose_path(&server.node)
    unit.done = True
    set_state(server, unit, FAILED_HOLDING if unit.failed else BLOCKED)
    await_room(sim, unit)
    if server.node.features & NEEDS:
        set_floor(sim, server.claimant, -INFINITY)
        meet_claims(sim)


cdef inline void vacate(
    Sim* sim, Server* server, Unit* unit, Node* destination, int features
) noexcept nogil:
    """The unit is freed, the next job starts, the job enters, and refused senders try again."""
    cdef Job* job = unit.job
    cdef bint job_claims_first = (
        features & NEEDS and destination.features & NEEDS and destination != &server.node
    )
    count_out(sim, &server.node, job, COMPLETED, features)
    if features & LIMITED:
        offer_room(sim, &server.node)
    # A job that was let in without a waiting place must be able to start.
    if job_claims_first and others_at(destination, WAITING, NULL) < destination.places:
        keep_for_next_job(sim, server, unit)
    if not features & ~LINE_FEATURES and server.line.first != NULL and (
        not features & BREAKS or not unit.failed
    ):
        # With jobs waiting no other unit is free, so this one is the lowest.
        if features & STALLS:
            set_state(server, unit, WORKING)
        start(sim, server, unit, next_in_line(sim, server, features), features)
    else:
        empty_unit(server, unit, features)
    if job_claims_first:
        deliver_anywhere(sim, destination, job)
    if features & ~LINE_FEATURES:
        serve(sim, server, features)
    if features & NEEDS:
        set_floor(sim, server.claimant, -INFINITY)
        meet_claims(sim)
    if not job_claims_first:
        deliver(sim, destination, job)
    if features & JOCKEYS:
        invite_jockey(sim, server)


cdef void vacate_any(Sim* sim, Server* server, Unit* unit, Node* destination) noexcept nogil:
    vacate(sim, server, unit, destination, server.node.features)


cdef void end_line_service(Sim* sim, Server* server, Unit* unit) noexcept nogil:
    end_service(sim, server, unit, server.node.features & LINE_FEATURES)


cdef void end_desk_service(Sim* sim, Server* server, Unit* unit) noexcept nogil:
    end_service(sim, server, unit, server.node.features & DESK_FEATURES)


cdef void enter_line_server(Sim* sim, Server* server, Job* job) noexcept nogil:
    enter_server(sim, server, job, server.node.features & LINE_FEATURES)


cdef void enter_desk_server(Sim* sim, Server* server, Job* job) noexcept nogil:
    enter_server(sim, server, job, server.node.features & DESK_FEATURES)


cdef void end_any_service(Sim* sim, Server* server, Unit* unit) noexcept nogil:
    end_service(sim, server, unit, server.node.features)

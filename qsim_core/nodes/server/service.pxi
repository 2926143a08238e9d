# A job's way through a server: it enters, waits, is served on a unit and leaves.
#
# The inline functions take the node's features as an argument: see nodes/dispatch.pxi.

cdef inline void count_arrival(Sim* sim, Server* server, Job* job, int features) noexcept nogil:
    update_stats(sim, server, features)
    server.queue.arrived += 1
    count_in(sim, &server.node, job, features)
    if features & JOCKEYS and job == sim.jockey.job:
        job.entered = sim.jockey.entered


cdef inline void enter_server(Sim* sim, Server* server, Job* job, int features) noexcept nogil:
    cdef double deadline = 0
    count_arrival(sim, server, job, features)
    if features & RANKED:
        deadline = draw_deadline(sim, &server.node, job, features)
        if server.queue.discipline == BY_SHORTEST:
            job.service = draw_service(sim, server, job, features)
    if not features & (NEEDS | BATCHES) and startable(server, features) > 0:
        start_service(sim, server, take_free_unit(sim, server, features), job, features)
    elif features & NEEDS and starts_with_free_needs(sim, server, job):
        return
    elif features & RANKED:
        wait_in_rank(sim, server, job, deadline)
    else:
        append(&server.queue.fifo, job)
        count_waiting(sim, &server.node, job, 1, features)


cdef bint server_has_room(Sim* sim, Node* node, Job* job) noexcept nogil:
    """A job that can start at once needs no waiting place."""
    cdef Server* server = <Server*>node
    if node.waiting < node.places:
        return True
    if job_to_push_out(server, node.top_refused if job == NULL else job.priority) != NULL:
        return True
    if node.features & BATCHES:
        return False
    if node.features & NEEDS and node.demand.chooses:
        return startable(server, node.features) > 0 and would_fit(sim, node.demand, job)
    if startable(server, node.features) > server.requesting:
        return not node.features & NEEDS or would_fit(sim, node.demand, job)
    if not node.features & PREEMPTS or server.requesting:
        return False
    cdef Unit* victim = victim_for(sim, server, node.top_refused if job == NULL else job.priority)
    return victim != NULL and (not node.features & NEEDS or inherits_needs(victim, job))


cdef inline Job* next_in_line(Sim* sim, Server* server, int features) noexcept nogil:
    if features & READS_UNIT:
        consider_next_unit(sim, server)
    cdef Job* job = first_in_queue(sim, &server.node, features)
    if features & RANKED:
        leave_line(sim, server, job, True)
    else:
        leave_queue(sim, &server.node, job, True, features)
        count_waiting(sim, &server.node, job, -1, features)
    return job


cdef inline void serve(Sim* sim, Server* server, int features) noexcept nogil:
    """Start whatever can start. With needs that only makes requests, for the caller to grant."""
    cdef Job* job
    if features & PAUSES and server.duty.paused.first != NULL:
        resume_paused(sim, server)
    if features & (NEEDS | BATCHES):
        offer_jobs(sim, server)
        return
    while has_jobs(&server.queue, features) and startable(server, features) > 0:
        job = next_in_line(sim, server, features)
        start_service(sim, server, take_free_unit(sim, server, features), job, features)


cdef inline double draw_service(Sim* sim, Server* server, Job* job, int features) noexcept nogil:
    """The time of the job's step, or else its attribute `service`, or else the server's own."""
    cdef Step* step
    if features & JOB_SERVICE:
        step = full(job).step
        if step != NULL and step.node == &server.node and step.service != NULL:
            return evaluate(sim, step.service, &server.node, job)
        if not isnan(read_attribute(sim, server.job_service.attribute, job)):
            return evaluate_tree(sim, server.job_service, &server.node, job)
        if server.service.value == NULL:
            abort_run(sim, NO_SERVICE, &server.node, sim.kinds[job.kind].label)
    return next_draw(sim, &server.service, &server.node, job)


cdef inline void count_start(Sim* sim, Server* server, Job* job, int features) noexcept nogil:
    observe(sim, &server.queue.waits, sim.now - job.entered)
    if features & OBSERVED:
        observe_start(sim, &server.node, job)
    if features & LEAVES:
        drop_holds(sim, job, &server.leaves)
    if features & ACTS and server.on_start != NULL:
        run_action(sim, server.on_start, &server.node, job)


cdef inline void start_service(
    Sim* sim, Server* server, Unit* unit, Job* job, int features
) noexcept nogil:
    cdef double span
    unit.job = job
    if features & UNITS_CAN_BLOCK:
        unit.done = False
    if features & READS_UNIT:
        sim.unit, sim.previous_kind = unit.index, unit.last_kind
    if features & PREEMPTABLE and not isnan(full(job).left):
        span = work_after_preemption(sim, server, job)
    else:
        count_start(sim, server, job, features)
        if features & BATCHES:
            count_load_in(sim, server, unit)
        if not (features & RANKED and server.queue.discipline == BY_SHORTEST):
            job.service = draw_service(sim, server, job, features)
        span = job.service
    if features & OBSERVED:
        full(job).unit = unit.index
    if features & (PAUSES | PREEMPTABLE | SETUPS):
        unit.work = span
    if features & (PAUSES | PREEMPTABLE):
        list_service(sim, unit, features)
    if features & SETUPS:
        span += setup_time(sim, server, unit)
    if features & READS_UNIT:
        sim.unit, sim.previous_kind, unit.last_kind = -1, -1, job.kind
    run_unit(sim, server, unit, span, server.service.value, features)


cdef double setup_time(Sim* sim, Server* server, Unit* unit) noexcept nogil:
    cdef double span = unit.setup_left
    if unit.last_kind >= 0 and unit.last_kind != unit.job.kind:
        server.setups += 1
        sim.previous_kind = unit.last_kind
        span = evaluate(sim, server.setup, &server.node, unit.job)
        sim.previous_kind = -1
    unit.last_kind, unit.setup_left = unit.job.kind, 0
    return span


cdef inline void run_unit(
    Sim* sim, Server* server, Unit* unit, double span, Value* origin, int features
) noexcept nogil:
    unit.due = after(sim, span, &server.node, origin)
    set_timer(sim, WORK_ENDS, unit.timer, unit.due, EARLY)
    if features & SETUPS:
        count_setup(sim, server, unit, span)
    if features & BREAKS:
        start_wearing(sim, unit, span)
    if features & PREEMPTS:
        enlist(&server.preemption.victims, &unit.as_victim, unit.job.priority, -unit.started, unit)


cdef inline void end_service(Sim* sim, Server* server, Unit* unit, int features) noexcept nogil:
    cdef Job* job = unit.job
    cdef Node* destination
    update_stats(sim, server, features)
    if features & READS_UNIT:
        sim.unit = unit.index
    observe(sim, &server.services, job.service)
    count_end(sim, server, job, features)
    if features & BATCHES:
        count_load_out(sim, server, unit)
    if features & READS_UNIT:
        sim.unit = -1
    if features & UNITS_CAN_BLOCK:
        unit.done = True
    if features & BREAKS:
        stop_wearing(sim, unit)
    if features & PREEMPTS:
        delist(&server.preemption.victims, &unit.as_victim)
    if features & (PAUSES | PREEMPTABLE):
        unlist_service(server, unit, features)
    if features & STOPS_AFTER_JOBS:
        stop_after_job(sim, server, unit)
    if features & NEEDS:
        return_needs(sim, unit.granted)
        reserve_for_next_job(sim, server, unit)
        grant_requests(sim)
    destination = find_destination(sim, &server.node, job)
    if destination == NULL:
        block(sim, server, unit)
    else:
        vacate(sim, server, unit, destination, features)
    # The timer that fired is still in the calendar: setting it again saves a walk to the root.
    if unit.state != WORKING:
        heap_cancel(heap_of(sim, WORK_ENDS), unit.timer)


cdef inline void count_end(Sim* sim, Server* server, Job* job, int features) noexcept nogil:
    count_completed(sim, &server.node)
    observe(sim, &server.responses, sim.now - job.entered)
    if features & OBSERVED:
        observe_end(sim, &server.node, job)
    if features & ACTS and server.on_finish != NULL:
        run_action(sim, server.on_finish, &server.node, job)


cdef void block(Sim* sim, Server* server, Unit* unit) noexcept nogil:
    """A server takes on the feature of blocking when it first needs it."""
    if not server.node.features & UNITS_CAN_BLOCK:
        server.node.features |= UNITS_CAN_BLOCK
        choose_path(&server.node)
    unit.done = True
    set_state(server, unit, FAILED_HOLDING if unit.failed else BLOCKED)
    await_room(sim, sim.refusal, unit)
    if server.node.features & NEEDS:
        reserve_for_rank(sim, server.node.demand, -INFINITY)
        grant_requests(sim)


cdef inline void vacate(
    Sim* sim, Server* server, Unit* unit, Node* destination, int features
) noexcept nogil:
    """The unit is freed, the next job starts, the job enters, and refused senders try again."""
    cdef Job* job = unit.job
    cdef bint job_requests_first = (
        features & NEEDS and destination.features & NEEDS and destination != &server.node
    )
    if features & BATCHES and unit.rest_of_load != NULL:
        pass_to_next_of_load(sim, server, unit, destination)
        return
    count_out(sim, &server.node, job, COMPLETED, features)
    if features & LIMITED:
        offer_room(sim, &server.node)
    # A job that was let in without a waiting place must be able to start.
    if job_requests_first and others_at(destination, COUNTS_WAITING, NULL) < destination.places:
        reserve_for_next_job(sim, server, unit)
    if not features & ~FIFO_FEATURES and has_jobs(&server.queue, features) and (
        not features & BREAKS or not unit.failed
    ):
        # With jobs waiting no other unit is free, so this one is the lowest.
        if features & UNITS_CAN_BLOCK:
            set_state(server, unit, WORKING)
        start_service(
            sim, server, unit, next_in_line(sim, server, features & OBSERVED),
            features & FIFO_FEATURES,
        )
    else:
        empty_unit(server, unit, features)
    if job_requests_first:
        enter_node(sim, destination, job)
    if features & ~FIFO_FEATURES:
        serve(sim, server, features)
    if features & NEEDS:
        reserve_for_rank(sim, server.node.demand, -INFINITY)
        grant_requests(sim)
    if not job_requests_first:
        deliver(sim, destination, job)
    if features & JOCKEYS:
        invite_jockey(sim, &server.node)

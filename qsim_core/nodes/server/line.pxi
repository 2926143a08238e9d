# A server's ranked queue, and the requests of the jobs at its front: there is one for each job
# that a free unit could start. At a server that chooses among needs, there is one for every job.

cdef void wait_in_rank(Sim* sim, Server* server, Job* job, double deadline) noexcept nogil:
    cdef Node* node = &server.node
    cdef int features = node.features
    cdef Unit* victim
    cdef double key = key_in_queue(sim, node, job), priority = job.priority
    join_line(sim, server, job, key, next_sequence(sim))
    count_waiting(sim, node, job, 1, features)
    if features & RENEGES:
        start_patience(sim, node, job, deadline)
    if features & (NEEDS | BATCHES):
        offer_jobs(sim, server)
    if features & PREEMPTS and full(job).request == NULL:
        victim = victim_for(sim, server, job.priority)
        if victim != NULL:
            server.preemption.count += 1
            evict(sim, server, victim, server.preemption.rule)
            start_any_work(sim, node)
    if features & NEEDS:
        grant_requests(sim)
    if node.waiting > node.places and server.pushed_out.route != NULL:
        push_out_for(sim, server, priority)


cdef bint starts_with_free_needs(Sim* sim, Server* server, Job* job) noexcept nogil:
    """A short cut past the line and its requests. While no resource has changed, no waiting
    request fits, so a job that finds a unit and its needs free has no rival."""
    cdef int features = server.node.features
    cdef Demand* demand = server.node.demand
    if not demand.chooses or features & BATCHES or startable(server, features) <= 0:
        return False
    if demand.is_held or pending_count(sim, GRANT_REQUESTS) or pending_count(sim, START_WORK):
        return False
    cdef RequestQueue* queue = choose_alternative(sim, full(job).needs, job, NULL)
    if queue == NULL:
        return False
    full(job).age = next_sequence(sim)
    start_with_needs(sim, server, job, queue)
    grant_requests(sim)
    return True


cdef void offer_jobs(Sim* sim, Server* server) noexcept nogil:
    """The line or the units have changed, at a server whose jobs do not start at once. With needs,
    the caller has the requests granted."""
    if server.node.features & NEEDS:
        match_requests_to_units(sim, server)
    elif server.batch.ready.first != NULL and startable(server, server.node.features) > 0:
        wake_at_end_of_instant(sim, &server.node)


cdef void join_line(Sim* sim, Server* server, Job* job, double key, int64_t order) noexcept nogil:
    cdef Entry* last = server.last_requesting
    full(job).place = add_entry(sim, &server.queue.ranked, key, order, job)
    if server.node.features & BATCHES:
        join_group(sim, server, job)
    elif server.node.features & NEEDS and server.node.demand.chooses:
        request_for(sim, server, job, 0)
    if last == NULL or not precedes(full(job).place, last):
        return
    # It goes before a job that has a request. If no unit is left for both, it takes that one's age.
    if isnan(full(job).left) and server.requesting >= startable(server, server.node.features):
        request_for(sim, server, job, full(<Job*>last.item).age)
    else:
        request_for(sim, server, job, 0)


cdef void leave_line(Sim* sim, Server* server, Job* job, bint has_turn) noexcept nogil:
    """A job that was pre-empted is in the line, but does not count as waiting."""
    if server.node.features & BATCHES:
        leave_group(sim, server, job)
    if full(job).request != NULL:
        drop_request(sim, server, job)
    if isnan(full(job).left):
        count_waiting(sim, &server.node, job, -1, server.node.features)
    leave_queue(sim, &server.node, job, has_turn, RANKED | RENEGES)


cdef void give_up_at_server(Sim* sim, Node* node, Job* job, Outcome outcome) noexcept nogil:
    cdef Server* server = <Server*>node
    update_stats(sim, server, node.features)
    leave_line(sim, server, job, False)
    count_out(sim, node, job, outcome, node.features)
    offer_room(sim, node)
    if node.features & NEEDS:
        match_requests_to_units(sim, server)
        grant_requests(sim)


cdef void request_for(Sim* sim, Server* server, Job* job, int64_t age) noexcept nogil:
    """With no `age` the request is new, but a pre-empted job's keeps the age that it had."""
    cdef FullJob* waiter = full(job)
    if isnan(waiter.left):
        waiter.age = age if age else next_sequence(sim)
    waiter.request = make_request(sim, waiter.needs, waiter.rank, waiter.age, job)
    server.requesting += 1


cdef void drop_request(Sim* sim, Server* server, Job* job) noexcept nogil:
    if full(job).place == server.last_requesting:
        server.last_requesting = full(job).place.previous
    withdraw_request(sim, full(job).request)
    full(job).request = NULL
    server.requesting -= 1


cdef inline Entry* first_without_request(Server* server) noexcept nogil:
    cdef Entry* last = server.last_requesting
    return server.queue.ranked.first if last == NULL else last.next


cdef void match_requests_to_units(Sim* sim, Server* server) noexcept nogil:
    cdef int64_t wanted = max(startable(server, server.node.features), 0)
    if server.node.demand.chooses:
        hold_requests(sim, server.node.demand, wanted == 0 or server.batch.kept != NULL)
        return
    while server.requesting > wanted:
        drop_request(sim, server, <Job*>server.last_requesting.item)
    while server.requesting < wanted and first_without_request(server) != NULL:
        server.last_requesting = first_without_request(server)
        request_for(sim, server, <Job*>server.last_requesting.item, 0)


cdef void reserve_for_next_job(Sim* sim, Server* server, Unit* unit) noexcept nogil:
    """Let no request of lower priority go before the job that this unit is about to take."""
    cdef Entry* place = first_without_request(server)
    if place == NULL or unit.failed or units_that_are(server, PAUSED):
        return
    if server.node.demand.chooses:
        if server.node.demand.is_held and occupied(server) <= server.duty.on_duty:
            reserve_for_rank(sim, server.node.demand, highest_rank_waiting(server.node.demand))
    elif occupied(server) + server.requesting <= server.duty.on_duty:
        reserve_for_rank(sim, server.node.demand, full(<Job*>place.item).rank)


cdef void grant_service(Sim* sim, RequestQueue* queue) noexcept nogil:
    """Among equal requests the discipline says who starts."""
    cdef Server* server = <Server*>queue.demand.node
    cdef int features = server.node.features
    cdef Job* job = <Job*>queue.requests.first.item
    cdef Job* first = <Job*>server.queue.ranked.first.item
    update_stats(sim, server, features)
    if features & RESCANS:
        job = pick_for_request(sim, server, job)
    elif first != job and not queue.demand.chooses and have_equal_requests(first, job):
        trade_requests(first, job)
        job = first
    leave_line(sim, server, job, True)
    start_with_needs(sim, server, job, queue)


cdef void start_with_needs(Sim* sim, Server* server, Job* job, RequestQueue* queue) noexcept nogil:
    cdef int features = server.node.features
    take_needs(sim, queue)
    take_choice(sim, queue, job)
    cdef Unit* unit = take_free_unit(sim, server, features)
    unit.granted = queue
    start_service(sim, server, unit, job, features)
    if features & RESCANS or queue.demand.chooses:
        match_requests_to_units(sim, server)
    offer_room(sim, &server.node)


cdef Job* pick_for_request(Sim* sim, Server* server, Job* granted) noexcept nogil:
    """The job to start under a key that changes. If it has no request, the last one lapses."""
    if server.node.features & READS_UNIT:
        consider_next_unit(sim, server)
    cdef Job* best = best_in_queue(sim, &server.node, NULL, granted)
    cdef Job* other = best if full(best).request != NULL else <Job*>server.last_requesting.item
    if other != granted and have_equal_requests(other, granted):
        trade_requests(other, granted)
    return best

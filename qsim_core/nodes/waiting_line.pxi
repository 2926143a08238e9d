# A server's ranked waiting line: its disciplines, and the claims of the jobs at its front.

cdef enum Discipline:
    FIFO
    LIFO
    BY_PRIORITY
    RANDOM
    SHORTEST
    LOWEST


cdef inline double draw_on_entry(Sim* sim, Server* server, Job* job, int features) noexcept nogil:
    """Returns when the job's patience ends. That is drawn even for a job that will not wait, so
    that scenarios stay aligned job by job."""
    cdef double deadline = sim.jockey.deadline
    job.timer, job.left, job.claim = -1, NAN, NULL
    if features & RENEGES and not (features & JOCKEYS and job == sim.jockey.job and deadline >= 0):
        deadline = sim.now + evaluate(sim, server.patience, &server.node, job)
    if server.discipline == SHORTEST:
        job.service = draw_service(sim, server, job, features)
    return deadline


cdef void wait_in_rank(Sim* sim, Server* server, Job* job, double deadline) noexcept nogil:
    cdef int features = server.node.features
    cdef Unit* victim
    join_line(sim, server, job, line_key(sim, server, job), take_number(sim))
    count_waiting(sim, &server.node, job, 1, features)
    if features & RENEGES:
        if not deadline > sim.now:
            no_time_passes(sim, deadline - sim.now, &server.node, NULL)
        start_patience(sim, job, deadline)
    if features & NEEDS:
        match_claims_to_units(sim, server)
    if features & PREEMPTS and job.claim == NULL:
        victim = victim_for(sim, server, job.priority)
        if victim != NULL:
            server.counts.preemptions += 1
            evict(sim, server, victim, server.preempt)
            serve_any(sim, server)
    if features & NEEDS:
        meet_claims(sim)


cdef inline double line_key(Sim* sim, Server* server, Job* job) noexcept nogil:
    if server.discipline == BY_PRIORITY:
        return -job.priority
    if server.discipline == SHORTEST:
        return job.service
    if server.discipline == LOWEST:
        return number(sim, server.ordering, &server.node, job)
    if server.discipline == RANDOM:
        # Exponential clocks have no memory, so each waiting job is as likely to ring next.
        return server.clock + evaluate(sim, server.ordering, &server.node, job)
    return -<double>sim.sequence if server.discipline == LIFO else 0


cdef void join_line(Sim* sim, Server* server, Job* job, double key, int64_t order) noexcept nogil:
    cdef Entry* last = server.last_claiming
    job.place = add_entry(sim, &server.ranked_line, key, order, job)
    if last == NULL or not precedes(job.place, last):
        return
    # It goes before a job that has a claim. If no unit is left for both, it takes that one's age.
    if isnan(job.left) and server.claiming >= startable(server, server.node.features):
        claim_for(sim, server, job, (<Job*>last.item).age)
    else:
        claim_for(sim, server, job, 0)


cdef void claim_for(Sim* sim, Server* server, Job* job, int64_t age) noexcept nogil:
    """With no `age` the claim is new, but a pre-empted job's keeps the age that it had."""
    if isnan(job.left):
        job.age = age if age else take_number(sim)
    job.claim = make_claim(sim, server.claimant, job.rank, job.age, job)
    server.claiming += 1


cdef void drop_claim(Sim* sim, Server* server, Job* job) noexcept nogil:
    if job.place == server.last_claiming:
        server.last_claiming = job.place.previous
    withdraw_claim(sim, server.claimant, job.claim)
    job.claim = NULL
    server.claiming -= 1


cdef inline Entry* first_without_claim(Server* server) noexcept nogil:
    return server.ranked_line.first if server.last_claiming == NULL else server.last_claiming.next


cdef void match_claims_to_units(Sim* sim, Server* server) noexcept nogil:
    """There is a claim for each waiting job that a free unit could start."""
    cdef int64_t wanted = max(startable(server, server.node.features), 0)
    while server.claiming > wanted:
        drop_claim(sim, server, <Job*>server.last_claiming.item)
    while server.claiming < wanted and first_without_claim(server) != NULL:
        server.last_claiming = first_without_claim(server)
        claim_for(sim, server, <Job*>server.last_claiming.item, 0)


cdef void keep_for_next_job(Sim* sim, Server* server, Unit* unit) noexcept nogil:
    """No claim of lower priority goes before the job that this unit is about to take."""
    cdef Entry* place = first_without_claim(server)
    if place == NULL or unit.failed or server.count[<int>PARKED]:
        return
    if occupied(server) + server.claiming <= server.on_duty:
        set_floor(sim, server.claimant, (<Job*>place.item).rank)


cdef void grant_service(Sim* sim, Server* server) noexcept nogil:
    cdef Job* job = <Job*>server.claimant.claims.first.item
    cdef Job* first = <Job*>server.ranked_line.first.item
    touch(sim, server, server.node.features)
    if first != job and first.rank == job.rank:
        # Among equal claims the discipline says who starts: the two trade theirs.
        job.claim, first.claim = first.claim, job.claim
        job.age, first.age = first.age, job.age
        job.claim.item, first.claim.item = job, first
        job = first
    leave_line(sim, server, job, True)
    take_needs(sim, server.claimant)
    start_any(sim, server, job)
    offer_room(sim, &server.node)


cdef Job* leave_line(Sim* sim, Server* server, Job* job, bint to_start) noexcept nogil:
    if job.claim != NULL:
        drop_claim(sim, server, job)
    if job.timer >= 0:
        cancel(sim, WORK_ENDS, job.timer)
        heap_release(&sim.lanes[<int>WORK_ENDS], job.timer)
        job.timer = -1
    if isnan(job.left):
        count_waiting(sim, &server.node, job, -1, server.node.features)
        if to_start and server.discipline == RANDOM:
            server.clock = job.place.key
    remove_entry(sim, &server.ranked_line, job.place)
    return job

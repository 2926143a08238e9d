# Pre-emption: a service gives up its unit and its resources to a higher priority.

cdef struct Preemption:
    Interruption rule
    Ordered victims  # the working units, the first to be taken first
    int64_t count


cdef Unit* victim_for(Sim* sim, Server* server, double priority) noexcept nogil:
    """The working unit that an arrival of this priority would take, if any."""
    cdef Entry* entry = server.preemption.victims.first
    if units_that_are(server, PAUSED) or occupied(server) > server.duty.on_duty:
        return NULL  # nothing could start in the victim's place
    while entry != NULL and entry.key < priority:
        if not is_due(sim, <Unit*>entry.item):
            return <Unit*>entry.item
        entry = entry.next
    return NULL


cdef bint inherits_needs(Unit* victim, Job* job) noexcept nogil:
    """Whether the job, or with none the best of jobs, would get what a victim returns."""
    cdef RequestQueue* queue = victim.node.demand.cases[0] if job == NULL else full(job).needs
    cdef double rank = INFINITY if job == NULL else full(job).rank
    cdef Resource* resource
    cdef int64_t more
    cdef int32_t i
    for i in range(queue.count):
        resource, more = queue.needs[i].resource, queue.needs[i].amount
        more -= victim.granted.needs[i].amount
        if resource.in_use + more > resource.capacity or rank < resource.lowest_rank:
            return False
        if resource.queues.first != NULL and -resource.queues.first.key >= rank:
            return False
    return True


cdef bint can_free(Sim* sim, Resource* resource, int64_t amount, double rank) noexcept nogil:
    """Whether services of lower rank hold this much of the resource."""
    cdef Entry* entry = resource.holders.first
    cdef Unit* unit
    while entry != NULL and entry.key < rank and amount > 0:
        unit = <Unit*>entry.item
        if not is_due(sim, unit):
            amount -= unit.granted.needs[entry - unit.holdings].amount
        entry = entry.next
    return amount <= 0


cdef void preempt_holder(Sim* sim, Resource* resource) noexcept nogil:
    cdef Entry* entry = resource.holders.first
    while is_due(sim, <Unit*>entry.item):
        entry = entry.next
    cdef Unit* unit = <Unit*>entry.item
    resource.preemptions += 1
    evict(sim, <Server*>unit.node, unit, resource.preempt)
    wake(sim, &unit.node.waiter, START_WORK)


cdef void evict(Sim* sim, Server* server, Unit* unit, Interruption rule) noexcept nogil:
    """The job goes back to the line, first among its equals, unless it is ejected."""
    cdef Job* job = unit.job
    update_stats(sim, server, server.node.features)
    unlist_service(server, unit, server.node.features)
    suspend(sim, server, unit, BLOCKED)
    empty_unit(server, unit, server.node.features)
    if server.node.features & NEEDS:
        return_needs(sim, unit.granted)
    unit.setup_left = max(unit.left - unit.work, 0)
    if server.node.features & STOPS_AFTER_JOBS:
        lose_job(sim, unit)
    if server.ejected.route != NULL:
        eject(sim, server, job)
        return
    if rule == RESUME:
        full(job).left = min(unit.left, unit.work)
    else:
        full(job).left = job.service if rule == RESTART else -1  # -1: to be drawn again
    cdef double key = -job.priority if server.queue.discipline == BY_PRIORITY else -INFINITY
    join_line(sim, server, job, key, -next_sequence(sim))


cdef double work_after_preemption(Sim* sim, Server* server, Job* job) noexcept nogil:
    if full(job).left < 0:
        full(job).left = job.service = draw_service(sim, server, job, server.node.features)
    return full(job).left

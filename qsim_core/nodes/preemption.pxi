# Pre-emption: a service gives up its unit and its resources to a higher priority.

cdef Unit* victim_for(Sim* sim, Server* server, double priority) noexcept nogil:
    """The working unit that an arrival of this priority would take, if any."""
    cdef Entry* entry = server.victims.first
    if server.count[<int>PARKED] or occupied(server) > server.on_duty:
        return NULL  # nothing could start in the victim's place
    while entry != NULL and entry.key < priority:
        if not is_due(sim, <Unit*>entry.item):
            return <Unit*>entry.item
        entry = entry.next
    return NULL


cdef bint inherits_needs(Claimant* claimant, double rank) noexcept nogil:
    """Whether a claim of this rank would get the resources that a victim returns."""
    cdef Resource* resource
    cdef int32_t i
    for i in range(claimant.count):
        resource = claimant.needs[i].resource
        if resource.in_use > resource.capacity or rank < resource.floor:
            return False
        if resource.claimants.first != NULL and -resource.claimants.first.key >= rank:
            return False
    return True


cdef bint can_free(Sim* sim, Resource* resource, int64_t amount, double rank) noexcept nogil:
    """Whether services of lower rank hold this much of the resource."""
    cdef Entry* entry = resource.holders.first
    cdef Unit* unit
    while entry != NULL and entry.key < rank and amount > 0:
        unit = <Unit*>entry.item
        if not is_due(sim, unit):
            amount -= (<Server*>unit.node).claimant.needs[entry - unit.holdings].amount
        entry = entry.next
    return amount <= 0


cdef void preempt_holder(Sim* sim, Resource* resource) noexcept nogil:
    cdef Entry* entry = resource.holders.first
    while is_due(sim, <Unit*>entry.item):
        entry = entry.next
    cdef Unit* unit = <Unit*>entry.item
    resource.preemptions += 1
    evict(sim, <Server*>unit.node, unit, resource.preempt)
    stir(sim, unit.node)


cdef void evict(Sim* sim, Server* server, Unit* unit, Interruption interruption) noexcept nogil:
    """The job goes back to the line, first among its equals."""
    cdef Job* job = unit.job
    touch(sim, server, server.node.features)
    unlist_service(server, unit)
    suspend(sim, server, unit, BLOCKED)
    empty_unit(server, unit, server.node.features)
    if server.node.features & NEEDS:
        use_needs(sim, server.claimant, -1)
    unit.setup_left = max(unit.left - unit.work, 0)
    if interruption == RESUME:
        job.left = min(unit.left, unit.work)
    else:
        job.left = job.service if interruption == RESTART else -1
    join_line(
        sim, server, job, -job.priority if server.discipline == BY_PRIORITY else -INFINITY,
        -take_number(sim),
    )


cdef double work_after_preemption(Sim* sim, Server* server, Job* job) noexcept nogil:
    if job.left < 0:
        job.left = job.service = draw_service(sim, server, job, server.node.features)
    return job.left

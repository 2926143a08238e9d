# Granting requests: the stage GRANT_REQUESTS.

cdef bint fits(Sim* sim, RequestQueue* queue, double rank, int64_t age) noexcept nogil:
    """Whether a request of this rank and age could have all the queue's needs now."""
    cdef Resource* resource
    cdef Entry* best
    cdef int64_t lacking
    cdef int32_t i
    for i in range(queue.count):
        resource = queue.needs[i].resource
        best = resource.queues.first
        if rank < resource.lowest_rank:
            return False
        if not resource.overtake and best != NULL and best.order >> PREFERENCE_BITS != age:
            if -best.key > rank or (-best.key == rank and best.order >> PREFERENCE_BITS < age):
                return False
        lacking = resource.in_use + queue.needs[i].amount - resource.capacity
        if lacking > 0 and not can_free(sim, resource, lacking, rank):
            return False
    return True


cdef bint would_fit(Sim* sim, Demand* demand, Job* job) noexcept nogil:
    """Whether a new request would be granted at once: that of a prepared job, or with no job the
    best that there could be."""
    if not demand.chooses:
        if job == NULL:
            return fits(sim, demand.cases[0], INFINITY, INT64_MAX)
        return fits(sim, full(job).needs, full(job).rank, INT64_MAX)
    cdef RequestQueue* queue = NULL if job == NULL else full(job).needs
    while queue != NULL and not fits(sim, queue, rank_at(queue, job), INT64_MAX):
        queue = queue.alternative
    return job == NULL or queue != NULL


cdef inline bint first_has_choice(Resource* resource) noexcept nogil:
    return (<RequestQueue*>resource.queues.first.item).demand.chooses


cdef inline RequestQueue* best_that_fits(Sim* sim) noexcept nogil:
    """Only a resource that has changed can have a request that now fits."""
    cdef Resource* resource
    cdef Entry* best = NULL
    cdef Entry* entry
    cdef int64_t i
    for i in range(pending_count(sim, GRANT_REQUESTS)):
        resource = <Resource*>pending_at(sim, GRANT_REQUESTS)[i]
        entry = resource.queues.first
        while entry != NULL and (best == NULL or precedes(entry, best)):
            if resource.in_use >= resource.capacity and not resource.has_empty_needs:
                if not can_free(sim, resource, 1, -entry.key):
                    break
            if fits(sim, <RequestQueue*>entry.item, -entry.key, entry.order >> PREFERENCE_BITS):
                best = entry
            # Where nobody may overtake, only the first request's own alternatives can follow it.
            entry = entry.next if resource.overtake or first_has_choice(resource) else NULL
    return NULL if best == NULL else <RequestQueue*>best.item


cdef void grant_requests(Sim* sim) noexcept nogil:
    """Grant whatever has become possible, best first."""
    cdef RequestQueue* queue
    while True:
        queue = best_that_fits(sim)
        if queue == NULL:
            break
        if queue.demand.chooses:
            queue = choose_job(sim, queue)
            queue = choose_alternative(sim, queue.first, queue.requests.first.item, queue)
        queue.demand.grant(sim, queue)
        start_work(sim)
    cdef int64_t low = pending_count(sim, MOVE_JOBS)
    cdef Resource* resource
    while pending_count(sim, GRANT_REQUESTS):
        resource = <Resource*>pop_pending(sim, GRANT_REQUESTS)
        if resource.has_spare.first != NULL:
            if resource.in_use < resource.capacity or resource.preempt != NEVER:
                notify(sim, &resource.has_spare)
    if pending_count(sim, MOVE_JOBS) > low:
        order_by_refusal(sim, low)


cdef void order_by_refusal(Sim* sim, int64_t low) noexcept nogil:
    """Spare resources may let a job start at once where it was refused. Of the nodes woken for
    that, keep those that have refused a job, and let the one that did so first go first."""
    cdef Node** nodes = <Node**>pending_at(sim, MOVE_JOBS)
    cdef int64_t i, place, kept = low
    cdef Node* node
    for i in range(low, pending_count(sim, MOVE_JOBS)):
        node, place = nodes[i], kept
        if node.first_refused != NULL:
            while place > low and refused_since(node) > refused_since(nodes[place - 1]):
                nodes[place], place = nodes[place - 1], place - 1
            nodes[place], kept = node, kept + 1
    sim.pending[<int>MOVE_JOBS].size = kept


cdef inline int64_t refused_since(Node* node) noexcept nogil:
    return node.first_refused.move.order


cdef void take_needs(Sim* sim, RequestQueue* queue) noexcept nogil:
    """Take the resources for a request that fits, pre-empting their holders if need be."""
    cdef Need* need
    cdef int32_t i
    for i in range(queue.count):
        need = &queue.needs[i]
        while need.resource.in_use + need.amount > need.resource.capacity:
            preempt_holder(sim, need.resource)
        return_resource(sim, &need.resource.node, -need.amount)


cdef void return_needs(Sim* sim, RequestQueue* queue) noexcept nogil:
    cdef int32_t i
    for i in range(queue.count):
        return_resource(sim, &queue.needs[i].resource.node, queue.needs[i].amount)


cdef void reserve_for_rank(Sim* sim, Demand* demand, double rank) noexcept nogil:
    """Keep the demand's resources from requests below a rank; -inf frees them again."""
    cdef RequestQueue* queue = demand.queues if demand.chooses else demand.cases[0]
    cdef int32_t i
    if demand.chooses and rank == -INFINITY and not demand.is_reserved:
        return
    demand.is_reserved = rank > -INFINITY
    while queue != NULL:
        for i in range(queue.count):
            queue.needs[i].resource.lowest_rank = rank
            wake(sim, &queue.needs[i].resource.node.waiter, GRANT_REQUESTS)
        queue = queue.sibling

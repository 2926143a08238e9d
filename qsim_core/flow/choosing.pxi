# Needs that differ from job to job or have alternatives, as in a centre with skills.
#
# Every waiting job has a request, so one whose needs cannot be met holds up no other. When the
# best request that fits is such a node's, the node chooses who starts and with what. Only the
# first request of each queue is ever looked at, so the length of the line does not matter.

cdef int let_choose(Reader reader, Demand* demand) except -1:
    """An alternative whose rank varies keeps it in a slot of the job, after the attributes."""
    cdef RequestQueue* queue = demand.queues
    cdef bint varies
    cdef int32_t i
    demand.chooses = True
    demand.by_line = not demand.is_for_repair and demand.node.features & RANKED
    while queue != NULL:
        queue.rank, varies = -INFINITY, False
        for i in range(queue.count):
            queue.rank = max(queue.rank, queue.needs[i].priority.constant)
            varies |= queue.needs[i].priority.form != CONSTANT
        if varies and demand.is_for_repair:
            queue.rank_slot = 0  # there is no job, and the rank is used at once
        elif varies:
            if queue.preference not in reader.rank_slots:
                reader.rank_slots[queue.preference] = reader.sim.attribute_count
                reader.sim.attribute_count += 1
            queue.rank_slot = reader.rank_slots[queue.preference]
        queue = queue.sibling
    return 0


cdef inline double rank_at(RequestQueue* queue, void* item) noexcept nogil:
    if queue.rank_slot < 0 or queue.demand.is_for_repair:
        return queue.rank
    return attributes_of(<Job*>item)[queue.rank_slot]


cdef void copy_ranks(Job* job, Job* preview) noexcept nogil:
    cdef RequestQueue* queue = full(job).needs
    while queue != NULL:
        if queue.rank_slot >= 0:
            attributes_of(job)[queue.rank_slot] = attributes_of(preview)[queue.rank_slot]
        queue = queue.alternative


cdef inline bint is_ahead(Demand* demand, Entry* one, Entry* other) noexcept nogil:
    """Of two requests, whatever their ranks."""
    if demand.by_line:
        return precedes(full(<Job*>one.item).place, full(<Job*>other.item).place)
    return one.order < other.order


cdef inline bint goes_before(Demand* demand, Entry* one, Entry* other) noexcept nogil:
    return one.key < other.key or (one.key == other.key and is_ahead(demand, one, other))


cdef void enlist_by_line(
    RequestQueue* queue, Entry* entry, double key, int64_t age, void* job
) noexcept nogil:
    cdef Entry* parent = queue.requests.last
    cdef Entry* below = queue.requests.root
    cdef int side = 1
    entry.key, entry.order, entry.item = key, age, job
    if parent != NULL and goes_before(queue.demand, entry, parent):
        while below != NULL:
            parent, side = below, not goes_before(queue.demand, entry, below)
            below = parent.children[side]
    ordered_attach(&queue.requests, entry, parent, side)


cdef void hold_requests(Sim* sim, Demand* demand, bint is_held) noexcept nogil:
    cdef RequestQueue* queue = demand.queues if demand.is_held != is_held else NULL
    demand.is_held = is_held
    while queue != NULL:
        if queue.requests.first != NULL:
            relist(sim, queue)
        queue = queue.sibling


cdef double highest_rank_waiting(Demand* demand) noexcept nogil:
    cdef RequestQueue* queue = demand.queues
    cdef double rank = -INFINITY
    while queue != NULL:
        if queue.requests.first != NULL:
            rank = max(rank, -queue.requests.first.key)
        queue = queue.sibling
    return rank


cdef bint is_open_to_first(Sim* sim, RequestQueue* queue) noexcept nogil:
    """Whether the queue's first request fits, and no other that fits has a better right to one of
    its resources: a higher rank or, from another node, the same rank and a greater age."""
    cdef Entry* own = queue.requests.first
    cdef RequestQueue* rival
    cdef Entry* entry
    cdef int32_t i
    if not fits(sim, queue, -own.key, own.order):
        return False
    for i in range(queue.count):
        entry = queue.needs[i].resource.queues.first
        while entry != &queue.needs[i].listing:
            rival = <RequestQueue*>entry.item
            if rival.demand != queue.demand or (
                entry.key < own.key and rival.requests.first.item != own.item
            ):
                if fits(sim, rival, -entry.key, entry.order >> PREFERENCE_BITS):
                    return False
            entry = entry.next
    return True


cdef RequestQueue* choose_job(Sim* sim, RequestQueue* best) noexcept nogil:
    """A queue that is open to the job foremost in line, of those to whom one is open."""
    cdef RequestQueue* queue
    cdef Resource* resource
    cdef Entry* entry
    cdef int64_t i
    for i in range(pending_count(sim, GRANT_REQUESTS)):
        resource = <Resource*>pending_at(sim, GRANT_REQUESTS)[i]
        entry = resource.queues.first
        if resource.in_use >= resource.capacity and not resource.has_empty_needs:
            entry = NULL if resource.preempt == NEVER else entry
        while entry != NULL:
            queue, entry = <RequestQueue*>entry.item, entry.next
            if queue.demand == best.demand and is_ahead(
                best.demand, queue.requests.first, best.requests.first
            ) and is_open_to_first(sim, queue):
                best = queue
    return best


cdef inline RequestQueue* choose_alternative(
    Sim* sim, RequestQueue* queue, void* item, RequestQueue* found
) noexcept nogil:
    """Of the alternatives that are open, those that pre-empt nobody come first, then the lowest
    tier; within that, each free member has the same chance. `found` is one that is open. A job
    with none has made no request: it gets only what is free, and otherwise NULL."""
    cdef RequestQueue* chosen = NULL
    cdef int64_t tier, lowest = INT64_MAX
    cdef double weight, total = 0
    cdef bint is_open
    while queue != NULL and queue.tier <= lowest:
        weight = free_members(queue)
        if found == NULL:
            is_open = weight > 0 and fits(sim, queue, rank_at(queue, item), INT64_MAX)
        else:
            is_open = queue.requests.first.item == item
            is_open = queue == found or (is_open and is_open_to_first(sim, queue))
        if is_open:
            tier = queue.tier + (0 if weight else 1 << PREFERENCE_BITS)
            weight = max(weight, 1)
            if tier < lowest:
                chosen, lowest, total = queue, tier, weight
            elif tier == lowest:
                total += weight
                if total * evaluate(sim, queue.demand.draw, queue.demand.node, NULL) < weight:
                    chosen = queue
        queue = queue.alternative
    return chosen


cdef inline double free_members(RequestQueue* queue) noexcept nogil:
    """In how many ways members can be picked for its `any`; 0 if it would have to pre-empt."""
    cdef double ways = 1
    cdef int64_t free
    cdef int32_t i
    for i in range(queue.count):
        free = queue.needs[i].resource.capacity - queue.needs[i].resource.in_use
        if free < queue.needs[i].amount:
            return 0
        ways *= max(free, 1) if queue.needs[i].is_drawn else 1
    return ways


cdef inline void take_choice(Sim* sim, RequestQueue* queue, Job* job) noexcept nogil:
    """Tell a job what it has been granted."""
    if queue.demand.chooses:
        full(job).rank = rank_at(queue, job)
        if queue.changes != NULL:
            assign(sim, queue.changes, queue.demand.node, job)

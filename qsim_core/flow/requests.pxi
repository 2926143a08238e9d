# Requests for resources, made by services, repairs and seize nodes.
#
# Requests of one node for the same amounts wait in one RequestQueue, so only its best can be the
# next to be granted. A resource therefore ranks queues, not requests, and passing over those that
# do not fit costs nothing per waiting job. A request with alternatives waits in a queue for each.

cdef enum:
    PREFERENCE_BITS = 10  # of a listing's order, below the age of its request

# One resource of a RequestQueue.
cdef struct Need:
    Entry listing  # among the resource's queues
    Resource* resource
    RequestQueue* queue
    int64_t amount
    Value* amount_value
    Value* priority
    bint is_drawn    # it is one of an `any`
    int64_t wanted  # by the job whose queue is being looked for
    Need* next      # of the same resource
    int64_t vertex

cdef struct RequestQueue:
    Ordered requests  # by rank, the highest first, then by age or by the node's line
    Demand* demand
    int32_t count
    Need* needs
    bint is_listed    # at its resources
    int32_t preference  # 0 for the first alternative
    int32_t tier        # the same, but shared by those that are picked among at random
    double rank         # where the node chooses, with the next two
    int32_t rank_slot   # -1 if that rank holds for every job
    Assignment* changes  # `as`
    RequestQueue* first  # alternative
    RequestQueue* alternative
    RequestQueue* sibling
    RequestQueue* other_amounts
    RequestQueue* older  # chains every queue of the model
    int64_t vertex
    int64_t choice_vertex  # of a first alternative: it can move if any of them can

cdef struct Request:
    Entry entry  # its item is a job, or the countdown of a repair
    RequestQueue* queue
    Request* alternative


cdef void register_queue(Sim* sim, RequestQueue* queue) noexcept nogil:
    cdef Need* need
    cdef int32_t i
    queue.older, sim.request_queues = sim.request_queues, queue
    queue.sibling, queue.demand.queues = queue.demand.queues, queue
    for i in range(queue.count):
        need = &queue.needs[i]
        need.queue, need.next, need.resource.needs = queue, need.resource.needs, need


cdef void clear_requests(Sim* sim) noexcept nogil:
    cdef RequestQueue* queue = sim.request_queues
    sim.requesting = 0
    while queue != NULL:
        ordered_clear(&queue.requests)
        if queue.needs[0].resource.node.index < 0:
            reset_resource(sim, &queue.needs[0].resource.node)
        queue.demand.is_held = queue.demand.is_reserved = False
        queue.is_listed, queue = False, queue.older


cdef Request* make_request(
    Sim* sim, RequestQueue* queue, double rank, int64_t age, void* item
) noexcept nogil:
    """It is granted, at the earliest, by the next call of `grant_requests`."""
    cdef Request* request = <Request*>pool_take(sim, &sim.requests)
    request.queue, request.alternative = queue, NULL
    if queue.demand.chooses:
        rank = rank_at(queue, item)
    if queue.demand.by_line:
        enlist_by_line(queue, &request.entry, -rank, age, item)
    else:
        enlist(&queue.requests, &request.entry, -rank, age, item)
    sim.requesting += 1
    if request.entry.previous == NULL:
        relist(sim, queue)
    if queue.alternative != NULL:
        request.alternative = make_request(sim, queue.alternative, rank, age, item)
    return request


cdef void withdraw_request(Sim* sim, Request* request) noexcept nogil:
    cdef bint was_best = request.entry.previous == NULL
    delist(&request.queue.requests, &request.entry)
    sim.requesting -= 1
    if was_best:
        relist(sim, request.queue)
    if request.alternative != NULL:
        withdraw_request(sim, request.alternative)
    pool_return(&sim.requests, request)


cdef inline bint have_equal_requests(Job* one, Job* other) noexcept nogil:
    return full(one).rank == full(other).rank and full(one).needs == full(other).needs


cdef void trade_requests(Job* one, Job* other) noexcept nogil:
    """Two jobs with equal requests swap their turns."""
    cdef Request* request = full(one).request
    cdef Request* others = full(other).request
    full(one).request, full(other).request = others, request
    full(one).age, full(other).age = full(other).age, full(one).age
    request.entry.item, others.entry.item = other, one


cdef void relist(Sim* sim, RequestQueue* queue) noexcept nogil:
    """List a queue at each of its resources, under its best request."""
    cdef Entry* best = NULL if queue.demand.is_held else queue.requests.first
    cdef Need* need
    cdef int32_t i
    for i in range(queue.count):
        need = &queue.needs[i]
        if queue.is_listed:
            delist(&need.resource.queues, &need.listing)
        if best != NULL:
            enlist(
                &need.resource.queues, &need.listing, best.key,
                best.order << PREFERENCE_BITS | queue.preference, queue,
            )
        wake(sim, &need.resource.node.waiter, GRANT_REQUESTS)
    queue.is_listed = best != NULL

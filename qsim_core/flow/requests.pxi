# Requests for resources, made by services, repairs and seize nodes.
#
# Requests of one node for the same amounts wait in one RequestQueue, so only its best can be the
# next to be granted. A resource therefore ranks queues, not requests, and passing over those that
# do not fit costs nothing per waiting job. A request with alternatives waits in a queue for each.

cdef enum:
    PREFERENCE_BITS = 10  # of a listing's order, below the age of its request

# What a node, or its repairs, ask for: a row's `needs` and `alternatives`.
cdef struct Demand:
    Node* node
    void (*grant)(Sim* sim, RequestQueue* queue) noexcept nogil  # to the queue's best request
    bint is_for_repair    # its requests are for units, not jobs
    bint may_be_preempted
    bint amounts_vary     # from job to job
    int32_t most_needs    # of any alternative
    RequestQueue* queue   # an amount that varies is 0 here

# One resource of a RequestQueue.
cdef struct Need:
    Entry listing  # among the resource's queues
    Resource* resource
    RequestQueue* queue
    int64_t amount
    Value* amount_value
    Value* priority
    int64_t wanted  # by the job whose queue is being looked for
    Need* next      # of the same resource
    int64_t vertex

cdef struct RequestQueue:
    Ordered requests  # by rank, the highest first, then by age
    Demand* demand
    int32_t count
    Need* needs
    bint is_listed    # at its resources
    int32_t preference  # 0 for the first alternative
    RequestQueue* alternative
    RequestQueue* other_amounts
    RequestQueue* older  # chains every queue of the model
    int64_t vertex

cdef struct Request:
    Entry entry  # its item is a job, or a unit to repair
    RequestQueue* queue
    Request* alternative


cdef Demand* read_demand(Reader reader, Node* node, dict row, bint is_for_repair) except NULL:
    cdef Demand* demand = <Demand*>reserve(reader, 1, sizeof(Demand))
    cdef RequestQueue** link = &demand.queue
    cdef RequestQueue* queue
    cdef int32_t i
    demand.node, demand.is_for_repair = node, is_for_repair
    for preference, needs in enumerate((row.pop("needs"), *row.pop("alternatives", ()))):
        needs = tuple(needs)
        queue = link[0] = <RequestQueue*>reserve(reader, 1, sizeof(RequestQueue))
        queue.demand, queue.preference = demand, whole(preference, 0, (1 << PREFERENCE_BITS) - 1)
        queue.needs = <Need*>reserve(reader, length(needs, 1), sizeof(Need))
        for i in range(len(needs)):
            read_need(reader, queue, fields_of(needs[i]))
        register_queue(reader.sim, queue)
        demand.most_needs, link = max(demand.most_needs, queue.count), &queue.alternative
    return demand


cdef int read_need(Reader reader, RequestQueue* queue, dict row) except -1:
    cdef Need* need = &queue.needs[queue.count]
    cdef Demand* demand = queue.demand
    cdef int32_t i
    need.resource = <Resource*>node_of_type(reader, row.pop("resource"), RESOURCE)
    for i in range(queue.count):
        require(queue.needs[i].resource != need.resource, "a need repeats")
    need.amount_value = number_at(reader, row.pop("n"))
    need.priority = number_at(reader, row.pop("priority"))
    if need.amount_value.form == CONSTANT:
        require(0 <= need.amount_value.constant <= MOST_ITEMS, "a need is out of range")
        need.amount = <int64_t>need.amount_value.constant
    demand.amounts_vary |= need.amount_value.form != CONSTANT
    demand.may_be_preempted |= need.resource.preempt != NEVER
    need.resource.has_empty_needs |= need.amount == 0
    if demand.node.features & LIMITED and not demand.is_for_repair:
        subscribe(reader, &need.resource.has_spare, &demand.node.waiter, MOVE_JOBS)
    queue.count += 1
    return require_all_read(row)


cdef void register_queue(Sim* sim, RequestQueue* queue) noexcept nogil:
    cdef Need* need
    cdef int32_t i
    queue.older, sim.request_queues = sim.request_queues, queue
    for i in range(queue.count):
        need = &queue.needs[i]
        need.queue, need.next, need.resource.needs = queue, need.resource.needs, need


cdef void clear_requests(Sim* sim) noexcept nogil:
    cdef RequestQueue* queue = sim.request_queues
    sim.requesting = 0
    while queue != NULL:
        ordered_clear(&queue.requests)
        queue.is_listed, queue = False, queue.older


cdef inline RequestQueue* queue_for(Sim* sim, Demand* demand, Job* job) noexcept nogil:
    """The queue for the amounts that a job needs, with its alternatives."""
    return queue_for_amounts(sim, demand, job) if demand.amounts_vary else demand.queue


cdef RequestQueue* queue_for_amounts(Sim* sim, Demand* demand, Job* job) noexcept nogil:
    cdef RequestQueue* queue = demand.queue
    cdef Need* need
    cdef int32_t i
    while queue != NULL:
        for i in range(queue.count):
            need = &queue.needs[i]
            need.wanted = evaluate_count(sim, need.amount_value, demand.node, job)
        queue = queue.alternative
    queue = demand.queue
    while not has_wanted_amounts(queue, demand.queue):
        if queue.other_amounts == NULL:
            queue.other_amounts = new_queue_like(sim, demand.queue)
        queue = queue.other_amounts
    return queue


cdef bint has_wanted_amounts(RequestQueue* queue, RequestQueue* model) noexcept nogil:
    cdef int32_t i
    for i in range(queue.count):
        if queue.needs[i].amount != model.needs[i].wanted:
            return False
    return queue.alternative == NULL or has_wanted_amounts(queue.alternative, model.alternative)


cdef RequestQueue* new_queue_like(Sim* sim, RequestQueue* model) noexcept nogil:
    cdef RequestQueue* queue = <RequestQueue*>allocate(sim, sizeof(RequestQueue))
    cdef int32_t i
    queue.demand, queue.count, queue.preference = model.demand, model.count, model.preference
    queue.needs = <Need*>allocate(sim, model.count * sizeof(Need))
    for i in range(model.count):
        queue.needs[i] = model.needs[i]
        queue.needs[i].amount = model.needs[i].wanted
    register_queue(sim, queue)
    if model.alternative != NULL:
        queue.alternative = new_queue_like(sim, model.alternative)
    return queue


cdef double rank_for(Sim* sim, Demand* demand, Job* job) noexcept nogil:
    """The highest priority among the needs."""
    cdef RequestQueue* queue = demand.queue
    cdef double priority, rank = -INFINITY
    cdef int32_t i
    while queue != NULL:
        for i in range(queue.count):
            priority = evaluate_number(sim, queue.needs[i].priority, demand.node, job)
            rank = max(rank, priority)
        queue = queue.alternative
    return rank


cdef Request* make_request(
    Sim* sim, RequestQueue* queue, double rank, int64_t age, void* item
) noexcept nogil:
    """It is granted, at the earliest, by the next call of `grant_requests`."""
    cdef Request* request = <Request*>pool_take(sim, &sim.requests)
    request.queue, request.alternative = queue, NULL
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
    while request != NULL:
        request.entry.item, others.entry.item = other, one
        request, others = request.alternative, others.alternative


cdef void relist(Sim* sim, RequestQueue* queue) noexcept nogil:
    """List a queue at each of its resources, under its best request."""
    cdef Entry* best = queue.requests.first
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

# What a node, or its repairs, ask of resources.
#
# Needs may have cases, of which a job gets one as it enters, and a case may have alternatives, of
# which one is granted. Each alternative has a RequestQueue for each set of amounts asked of it.

cdef struct Demand:
    Node* node
    void (*grant)(Sim* sim, RequestQueue* queue) noexcept nogil  # to the queue's best request
    bint is_for_repair    # its requests are for countdowns, not jobs
    bint may_be_preempted
    bint amounts_vary     # from job to job
    bint chooses          # among its jobs and their alternatives: see choosing.pxi
    bint by_line          # its requests of one rank are in the order of the node's line
    bint reads_batch_size  # so a job's needs are settled only once it is first in a load
    bint is_held          # its requests are not listed, because the node could start none
    bint is_reserved      # some of its resources have a lowest rank
    int32_t most_needs    # of any alternative
    Value* case           # the position in `cases`; NULL if there is only one
    int32_t case_count
    RequestQueue** cases  # the first alternative of each. An amount that varies is 0 here.
    Value* draw           # uniforms, for `any`
    RequestQueue* queues  # all of them, chained through `sibling`


cdef Demand* read_demand(Reader reader, Node* node, dict row, bint is_for_repair) except NULL:
    """`needs` is a list of needs, or {case, draw, cases}. Each of `cases` lists alternatives."""
    cdef Demand* demand = <Demand*>reserve(reader, 1, sizeof(Demand))
    cdef int32_t i
    needs = row.pop("needs")
    chooses = isinstance(needs, dict)
    choice = fields_of(needs) if chooses else {"cases": [[{"needs": needs}]]}
    cases = tuple(choice.pop("cases"))
    demand.node, demand.is_for_repair, demand.case_count = node, is_for_repair, length(cases, 1)
    demand.case = number_if_any(reader, choice.pop("case", None))
    demand.draw = number_if_any(reader, choice.pop("draw", None))
    demand.cases = <RequestQueue**>reserve(reader, demand.case_count, sizeof(RequestQueue*))
    for i in range(demand.case_count):
        read_alternatives(reader, demand, &demand.cases[i], tuple(cases[i]))
    if chooses:
        let_choose(reader, demand)
    require_all_read(choice)
    return demand


cdef int read_alternatives(
    Reader reader, Demand* demand, RequestQueue** first, tuple rows
) except -1:
    """Each is {needs, tier, set}. Of those that are free, one of the lowest tier is taken."""
    cdef RequestQueue** link = first
    cdef RequestQueue* queue
    cdef int32_t i, preference
    for preference in range(whole(len(rows), 1, 1 << PREFERENCE_BITS)):
        row = fields_of(rows[preference])
        needs = tuple(row.pop("needs"))
        queue = link[0] = <RequestQueue*>reserve(reader, 1, sizeof(RequestQueue))
        queue.demand, queue.preference, queue.rank_slot = demand, preference, -1
        queue.first, queue.tier = first[0], whole(row.pop("tier", preference), 0, preference)
        require(queue.tier == preference or demand.draw != NULL, "a choice has no draw")
        queue.changes = read_assignments(reader, row.pop("set", ()), True)
        queue.needs = <Need*>reserve(reader, length(needs, 1), sizeof(Need))
        for i in range(len(needs)):
            read_need(reader, queue, fields_of(needs[i]))
        register_queue(reader.sim, queue)
        demand.most_needs, link = max(demand.most_needs, queue.count), &queue.alternative
        require_all_read(row)
    return 0


cdef int read_need(Reader reader, RequestQueue* queue, dict row) except -1:
    cdef Need* need = &queue.needs[queue.count]
    cdef Demand* demand = queue.demand
    cdef int32_t i
    if "resource" in row:
        need.resource = <Resource*>node_of_type(reader, row.pop("resource"), RESOURCE)
    else:
        need.resource = empty_resource(reader)
    for i in range(queue.count):
        require(queue.needs[i].resource != need.resource, "a need repeats")
    need.amount_value = number_at(reader, row.pop("n"))
    need.priority, need.is_drawn = number_at(reader, row.pop("priority")), row.pop("drawn", False)
    if need.amount_value.form == CONSTANT:
        require(0 <= need.amount_value.constant <= MOST_ITEMS, "a need is out of range")
        need.amount = <int64_t>need.amount_value.constant
    require(need.resource.node.index >= 0 or need.amount_value.form == CONSTANT, "a bad need")
    require(need.resource.node.index >= 0 or need.amount == 0, "a need has no resource")
    demand.amounts_vary |= need.amount_value.form != CONSTANT
    demand.may_be_preempted |= need.resource.preempt != NEVER
    need.resource.has_empty_needs |= need.amount == 0
    if demand.node.features & LIMITED and not demand.is_for_repair:
        if need.resource.last_subscriber != demand.node:
            subscribe(reader, &need.resource.has_spare, &demand.node.waiter, MOVE_JOBS)
        need.resource.last_subscriber = demand.node
    queue.count += 1
    return require_all_read(row)


cdef inline RequestQueue* queue_for(Sim* sim, Demand* demand, Job* job) noexcept nogil:
    """The queue for the case and the amounts that a job needs, with its alternatives."""
    cdef RequestQueue* queue = demand.cases[0] if demand.case == NULL else case_of(sim, demand, job)
    return queue_for_amounts(sim, queue, job) if demand.amounts_vary else queue


cdef RequestQueue* case_of(Sim* sim, Demand* demand, Job* job) noexcept nogil:
    cdef double position = evaluate(sim, demand.case, demand.node, job)
    if not 0 <= position < demand.case_count:
        abort_at(sim, NOT_A_COUNT, demand.node, position, demand.case)
    return demand.cases[<int32_t>position]


cdef RequestQueue* queue_for_amounts(Sim* sim, RequestQueue* model, Job* job) noexcept nogil:
    cdef RequestQueue* queue = model
    cdef Need* need
    cdef int32_t i
    while queue != NULL:
        for i in range(queue.count):
            need = &queue.needs[i]
            need.wanted = evaluate_count(sim, need.amount_value, model.demand.node, job)
        queue = queue.alternative
    queue = model
    while not has_wanted_amounts(queue, model):
        if queue.other_amounts == NULL:
            queue.other_amounts = new_queue_like(sim, model, NULL)
        queue = queue.other_amounts
    return queue


cdef bint has_wanted_amounts(RequestQueue* queue, RequestQueue* model) noexcept nogil:
    cdef int32_t i
    for i in range(queue.count):
        if queue.needs[i].amount != model.needs[i].wanted:
            return False
    return queue.alternative == NULL or has_wanted_amounts(queue.alternative, model.alternative)


cdef RequestQueue* new_queue_like(
    Sim* sim, RequestQueue* model, RequestQueue* first
) noexcept nogil:
    cdef RequestQueue* queue = <RequestQueue*>allocate(sim, sizeof(RequestQueue))
    cdef int32_t i
    queue[0] = model[0]
    ordered_clear(&queue.requests)
    queue.first, queue.other_amounts = queue if first == NULL else first, NULL
    queue.needs, queue.is_listed = <Need*>allocate(sim, model.count * sizeof(Need)), False
    for i in range(model.count):
        queue.needs[i] = model.needs[i]
        queue.needs[i].amount = model.needs[i].wanted
    register_queue(sim, queue)
    if model.alternative != NULL:
        queue.alternative = new_queue_like(sim, model.alternative, queue.first)
    return queue


cdef double highest_priority(Sim* sim, RequestQueue* queue, Job* job) noexcept nogil:
    cdef double priority, rank = -INFINITY
    cdef int32_t i
    for i in range(queue.count):
        priority = evaluate_number(sim, queue.needs[i].priority, queue.demand.node, job)
        rank = max(rank, priority)
    return rank


cdef double rank_for(Sim* sim, RequestQueue* queue, Job* job) noexcept nogil:
    """The highest priority among the needs. With a choice, each alternative's own is noted."""
    cdef double rank = -INFINITY
    if not queue.demand.chooses:
        return highest_priority(sim, queue, job)
    while queue != NULL:
        if queue.rank_slot >= 0:
            queue.rank = highest_priority(sim, queue, job)
            if job != NULL:
                attributes_of(job)[queue.rank_slot] = queue.rank
        rank, queue = max(rank, queue.rank), queue.alternative
    return rank


cdef void settle_needs(Sim* sim, Node* node, Job* job) noexcept nogil:
    full(job).needs = queue_for(sim, node.demand, job)
    full(job).rank = rank_for(sim, full(job).needs, job)

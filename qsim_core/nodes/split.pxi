# Split and join. The original waits nowhere while its copies travel, and alone counts in `wip`.
# Its `entered` is when the number of its travelling copies last changed.

cdef struct Split:
    Node node
    int32_t count
    Value** routes


cdef int read_split(Reader reader, Node* node, dict row) except -1:
    cdef Split* split = <Split*>node
    cdef int32_t i
    routes = tuple(row.pop("into"))
    split.count = length(routes, 1)
    split.routes = <Value**>reserve(reader, split.count, sizeof(Value*))
    for i in range(split.count):
        split.routes[i] = route_at(reader, routes[i])
    return 0


cdef void enter_split(Sim* sim, Node* node, Job* job) noexcept nogil:
    cdef Split* split = <Split*>node
    cdef Links* links = links_of(sim, job)
    cdef Job* copy
    cdef int32_t i
    links.copies_out, links.copies_in, links.copy_lost = split.count, 0, False
    links.split_at, job.entered = full(job).step, sim.now
    for i in range(split.count):
        copy = clone(sim, &sim.jobs, job)
        links = links_of(sim, copy)
        links.original, links.route = job, split.routes[i]
        links.first_step, links.first_kind = full(job).step, job.kind
        pass_through(sim, node, copy)


cdef bint send_copy(Sim* sim, Node* node) noexcept nogil:
    if node.outbox.first == NULL:
        return False
    cdef Job* copy = pop_first(&node.outbox)
    send_or_hold(sim, node, copy, leave_by(sim, node, copy, copy.links.route))
    return True


cdef void enter_join(Sim* sim, Node* node, Job* job) noexcept nogil:
    """A copy hands its resources to the original. A job that was never split just passes."""
    cdef Job* original = job.links.original if job.links != NULL else NULL
    cdef Hold* hold
    if original == NULL:
        let_out(sim, node, job)
        return
    hold = job.links.holds
    while hold != NULL:
        if hold.node.type == RESOURCE:
            hold_on(sim, original, hold.node).amount += hold.amount
            hold.amount = 0
        hold = hold.next
    follow_steps(sim, original, original.links.split_at, job)
    free_linked_job(sim, job)
    grant_requests(sim)
    original.links.copies_out -= 1
    original.links.copies_in += 1
    original.entered = sim.now
    if original.links.copies_out == 0 and not original.links.copy_lost:
        let_out(sim, node, original)


cdef NodeType* SPLIT = node_type("split", NULL, sizeof(Split), FULL_JOBS)
SPLIT.has_route, SPLIT.read = False, read_split
SPLIT.enter, SPLIT.send_next = enter_split, send_copy

cdef NodeType* JOIN = node_type("join", NULL, sizeof(Node), FULL_JOBS)
JOIN.sets_on_exit, JOIN.enter = True, enter_join
